# SemEval-2018 Task 3A: F1 of the ironic class. Both files count their ids from 1.
#   politicit import --train train.txt --test test.txt --new-ids --out data

title: Irony in English tweets
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: tweet
  id_column: Tweet index
  text_column: Tweet text
  subtasks:
    label: {title: Irony, labels: [0, 1], scored_labels: [1]}

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2018-01-10, end: 2018-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2018-04-01, end: 2018-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2018-04-15}
