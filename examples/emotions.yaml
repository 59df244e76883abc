# SemEval-2025 Task 11, Track A, in English: several labels for each text.
#   politicit import --train train.csv --dev dev.csv --out data
#   politicit import --test test.csv --out data      (later, once it is labelled)

title: Emotions in text
description: Which emotions a reader perceives in a short text.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: snippet
  id_column: id
  text_column: text
  subtasks:
    emotions:
      title: Emotions
      columns: [anger, fear, joy, sadness, surprise]   # 0 or 1 in each; macro-F1 of the 1s

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2025-01-10, end: 2025-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2025-04-01, end: 2025-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2025-04-15}
