# The one file that an organizer edits. Every key is described in the toolkit's
# docs/configuration.md.

title: PoliticIT
description: >-
  Gender and political ideology of anonymous clusters of Italian tweets. Each cluster mixes
  several authors who share the same labels, so no prediction is about a person.
# contact_email: you@your-institution.org
docker_image: codalab/codalab-legacy:py312
registration_auto_approve: false   # false: you approve each participant

# A folder made by `politicit import` or `politicit corpus`. This one is a synthetic sample.
data: reference_data

# For other metrics, single texts, partial entries and more, see docs/configuration.md.
task:
  id_column: label      # the official files keep the cluster's id in a column of this name
  id_aliases: [user]    # other names accepted for that column
  text_column: tweet
  subtasks:             # column name: definition
    gender:
      title: Self-assigned gender
      labels: [female, male]
      aliases: {F: female, M: male}   # other spellings accepted
    ideology_binary:
      title: Ideology (binary)
      labels: [left, right]
    ideology_multiclass:
      title: Ideology (multiclass)
      labels: [left, moderate_left, moderate_right, right]
      implies:          # reference data must obey this; predictions only get a note
        ideology_binary: {left: left, moderate_left: left, moderate_right: right, right: right}

counted_run: last           # which of a team's valid runs is ranked: last or best
code_submissions: true      # false: prediction files only
execution_time_limit: 600   # seconds for one submission

# These dates and quotas are examples. A date without an offset is in this time zone,
# and an end without a time means the end of that day.
timezone: Europe/Rome
phases:
  - name: Practice
    description: Learn the format, and try your system.
    start: 2023-02-07
    end: 2023-05-01
    max_submissions: 100
    max_submissions_per_day: 10
  - name: Evaluation
    description: Predict the labels of the test set.
    start: 2023-05-02
    end: 2023-05-19
    max_submissions: 10
    max_submissions_per_day: 5
    blind: true             # false: a live leaderboard, and no code submissions in this phase
  - name: Post-evaluation
    description: The leaderboard stays open after the deadline.
    start: 2023-05-20
    max_submissions: unlimited
    max_submissions_per_day: unlimited

# Read by `politicit corpus` only. Delete this block if your data is already labelled.
corpus:
  language: it
  min_tweets: 25            # an author with fewer is dropped
  max_tweets: 500           # for each author, spread over topics
  test_share: 0.25          # of the authors
  cluster_size: 80
  min_authors: 3            # in each cluster
  max_author_share: 0.5     # of a cluster
  # topics: {scuola: [scuola, studenti], energia: [energia, bollette]}   # or let it propose some
  # keep: [Lega Calcio]     # never masked; see review.html in the data folder
  # mask: [dem, renzian*]   # always masked; * stands for any ending
  parties:
    # These three placements are the paper's.
    Movimento 5 Stelle:
      ideology_multiclass: left
      aliases: [M5S, Movimento Cinque Stelle, 5 Stelle, Cinque Stelle]
      stems: [grillin, pentastellat]
    Azione: {ideology_multiclass: moderate_left}
    Italia Viva: {ideology_multiclass: moderate_left, aliases: [IV]}
    # These are the usual placements in the XIX legislature. The paper's are not known.
    Alleanza Verdi e Sinistra: {ideology_multiclass: left, aliases: [AVS, Alleanza Verdi Sinistra]}
    Partito Democratico: {ideology_multiclass: moderate_left, aliases: [PD], stems: [piddin, pidiot]}
    +Europa: {ideology_multiclass: moderate_left, aliases: [Più Europa]}
    Forza Italia: {ideology_multiclass: moderate_right, aliases: [FI], stems: [forzist]}
    Noi Moderati: {ideology_multiclass: moderate_right}
    Fratelli d'Italia: {ideology_multiclass: right, aliases: [FdI]}
    Lega: {ideology_multiclass: right, aliases: [Lega Nord], stems: [leghist, leghism]}
