# Humicroedit (SemEval-2020 Task 7, subtask 1): a number for each headline, where lower is better.
#   politicit import --train train.csv --dev dev.csv --test test_with_label.csv \
#     --drop-repeats --out data

title: Humor in edited headlines
description: How funny is a headline once one of its words is replaced?
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: headline
  id_column: id
  text_column: original
  context_columns: [edit]   # not `grades`, which gives the answer away
  subtasks:
    meanGrade:
      title: Funniness
      range: [0, 3]
      metric: rmse
      column_aliases: [pred]   # as the task's own runs have it

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2020-01-10, end: 2020-02-18, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2020-02-19, end: 2020-03-11, max_submissions: 10}
  - {name: Post-evaluation, start: 2020-03-12}
