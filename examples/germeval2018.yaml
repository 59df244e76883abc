# GermEval 2018, Task 1: files with no header and no ids, and F1 of the macro means.
#   politicit import --train train.txt --test test.txt --columns text,coarse,fine --out data

title: GermEval 2018
description: Offensive language in German tweets.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: tweet
  id_column: id   # the files have none, so `import` gives random ones
  text_column: text
  subtasks:
    coarse: {title: Offensive or not, labels: [OFFENSE, OTHER], metric: f1_of_means}

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2018-01-10, end: 2018-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2018-04-01, end: 2018-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2018-04-15}
