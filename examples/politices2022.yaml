# PoliticES 2022 (IberLEF): PoliticIT's sibling, with a fourth subtask.
#   politicit import --train development.csv --test development_test.csv --out data

title: PoliticES 2022
description: Gender, profession and political ideology from Spanish tweets.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  id_column: label
  id_aliases: [user]   # another name accepted for the id column
  subtasks:
    gender: {title: Gender, labels: [female, male]}
    profession: {title: Profession, labels: [journalist, politician]}   # 2023 adds celebrity
    ideology_binary: {title: Ideology (binary), labels: [left, right]}
    ideology_multiclass:
      title: Ideology (multiclass)
      labels: [left, moderate_left, moderate_right, right]
      implies:   # the gold must obey this; predictions only get a note
        ideology_binary: {left: left, moderate_left: left, moderate_right: right, right: right}

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2022-01-10, end: 2022-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2022-04-01, end: 2022-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2022-04-15}
