# iSarcasmEval (SemEval-2022 Task 6): three tracks, of which one must open after the others.
# The released files need three things first: an id on each row, 0 in the blank cells of the six
# categories, and training pairs for c, made of each sarcastic text and its `rephrase`.
#   politicit import --track a --train en=train.En.csv ar=train.Ar.csv --rename tweet=text \
#     --test en=task_A_En_test.csv ar=task_A_Ar_test.csv --drop-repeats --out data
#   politicit import --track b --train train.En.csv --rename tweet=text \
#     --test task_B_En_test.csv --drop-repeats --out data
#   politicit import --track c --train en=pairs.En.csv ar=pairs.Ar.csv \
#     --test en=task_C_En_test.csv ar=task_C_Ar_test.csv --drop-repeats --out data

title: Intended sarcasm
description: Sarcasm in English and Arabic, as the texts' own writers labelled it.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:   # what the tracks share
  item: tweet
  id_column: id
  text_column: text
  test_sets: {column: language, names: [en, ar]}
  partial_entries: true

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2021-09-03, end: 2022-01-09, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2022-01-10, end: 2022-01-20, max_submissions: 10}
  - {name: Post-evaluation, start: 2022-02-01}

tracks:
  a:
    title: Detection
    task:
      subtasks:
        sarcastic: {title: Sarcasm, labels: [0, 1], scored_labels: [1]}
  b:
    title: Categories
    task:
      test_sets: null   # English only
      partial_entries: false
      subtasks:
        categories:
          title: Categories
          columns: [sarcasm, irony, satire, understatement, overstatement, rhetorical_question]
  c:
    title: Pairs
    task:
      item: pair
      text_column: text_0
      context_columns: [text_1]
      subtasks:
        sarcastic_id: {title: The sarcastic text, labels: [0, 1], metric: accuracy}
    # Many of its texts are test texts of a and b, and half of those are sarcastic.
    phases:
      - {name: Practice, start: 2021-09-03, end: 2022-01-20, max_submissions_per_day: 10}
      - {name: Evaluation, start: 2022-01-21, end: 2022-01-31, max_submissions: 10}
      - {name: Post-evaluation, start: 2022-02-01}
