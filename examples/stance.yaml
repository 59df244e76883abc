# TweetEval's stance task (SemEval-2016 Task 6): a further input, and two of three classes scored.
#   politicit import --train stance_train.csv --test stance_test.csv --new-ids --out data

title: Stance in tweets
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: tweet
  id_column: id
  text_column: text
  context_columns: [target]   # reaches participants and models
  subtasks:
    stance:
      title: Stance
      labels: [none, against, favor]
      aliases: {0: none, 1: against, 2: favor}   # as the released files have them
      scored_labels: [against, favor]

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2016-01-10, end: 2016-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2016-04-01, end: 2016-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2016-04-15}
