# Humicroedit (SemEval-2020 Task 7): two tracks, each with its own items.
#   politicit import --track task-1 --train task-1/train.csv --dev task-1/dev.csv \
#     --test task-1/test_with_label.csv --drop-repeats --out data
#   politicit import --track task-2 --train task-2/train.csv --dev task-2/dev.csv \
#     --test task-2/test_with_label.csv --drop-repeats --out data

title: Humor in edited headlines
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  id_column: id

tracks:
  task-1:
    title: Funniness
    description: How funny is a headline once one of its words is replaced?
    task:
      item: headline
      text_column: original
      context_columns: [edit]   # not `grades`, which gives the answer away
      subtasks:
        meanGrade:
          title: Funniness
          range: [0, 3]
          metric: rmse
          column_aliases: [pred]   # as the task's own runs have it
  task-2:
    title: The funnier of two
    description: Which of two edits of a headline is the funnier?
    task:
      item: pair
      text_column: original1
      context_columns: [edit1, original2, edit2]
      subtasks:
        label:
          title: The funnier
          labels: [1, 2]
          unscored: 0   # both are as funny
          metric: accuracy
          column_aliases: [pred]

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2020-01-10, end: 2020-02-18, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2020-02-19, end: 2020-03-11, max_submissions: 10}
  - {name: Post-evaluation, start: 2020-03-12}
