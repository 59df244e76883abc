# IronITA (EVALITA 2018): an optional second subtask with a metric of its own, and several runs.
#   politicit import --train train.xlsx --test test.xlsx --new-ids --out data

title: IronITA
description: Irony and sarcasm in Italian tweets.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

runs_per_team: 4   # two constrained and two unconstrained; `tag` in the teams table says which

task:
  item: tweet
  id_column: id
  id_aliases: [idtwitter]
  text_column: text
  partial_entries: true   # a run may leave `sarcasm` empty
  subtasks:
    irony: {title: Task A, labels: [0, 1]}
    sarcasm:
      title: Task B
      labels: [0, 1]
      metric: ironita_metrics.py:task_b   # it reads both columns
      implies: {irony: {1: 1}}            # sarcasm is a kind of irony

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2018-01-10, end: 2018-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2018-04-01, end: 2018-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2018-04-15}
