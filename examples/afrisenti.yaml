# AfriSenti (SemEval-2023 Task 12), four of its languages: a test set and a board for each.
#   politicit import --train pcm=pcm_train.tsv pt=pt_train.tsv ts=ts_train.tsv twi=twi_train.tsv \
#     --dev pcm=pcm_dev.tsv pt=pt_dev.tsv ts=ts_dev.tsv twi=twi_dev.tsv \
#     --test pcm=pcm_test.tsv pt=pt_test.tsv ts=ts_test.tsv twi=twi_test.tsv \
#     --new-ids --drop-repeats --out data

title: AfriSenti
description: Sentiment of tweets in Nigerian Pidgin, Mozambican Portuguese, Xitsonga and Twi.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: tweet
  id_column: ID
  text_column: tweet
  test_sets: {column: language, names: [pcm, pt, ts, twi]}   # NAME=FILE fills this column
  partial_entries: true   # teams choose their languages
  subtasks:
    label:
      title: Sentiment
      labels: [negative, neutral, positive]
      metric: weighted_f1

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2023-01-10, end: 2023-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2023-04-01, end: 2023-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2023-04-15}
