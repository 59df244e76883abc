# SemRel (SemEval-2024 Task 1), three of its languages: a number for each pair of sentences.
# Punjabi has no training data. The development labels stay on the server until the test set is out.
#   politicit import --train "amh=Track A/amh/amh_train.csv" "arq=Track A/arq/arq_train.csv" \
#     --dev "amh=Track A/amh/amh_dev_with_labels.csv" "arq=Track A/arq/arq_dev_with_labels.csv" \
#     "pan=Track B/pan/pan_dev.csv" \
#     --test "amh=Track A/amh/amh_test_with_labels.csv" "arq=Track A/arq/arq_test_with_labels.csv" \
#     "pan=Track B/pan/pan_test_with_labels.csv" --drop-repeats --out data

title: Semantic relatedness
description: How related are two sentences in Amharic, Algerian Arabic or Punjabi?
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: pair
  id_column: PairID
  text_column: Text   # both sentences, each on a line
  test_sets: {column: language, names: [amh, arq, pan]}   # NAME=FILE fills this column
  partial_entries: true
  subtasks:
    Score:
      title: Relatedness
      range: [0, 1]
      metric: spearman
      column_aliases: [Pred_Score]

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2023-09-04, end: 2024-01-19, private_labels: true}
  - {name: Evaluation, start: 2024-01-20, end: 2024-01-31, max_submissions: 10}
  - {name: Post-evaluation, start: 2024-02-01}
