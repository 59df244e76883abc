# EDOS (SemEval-2023 Task 10): a development set, and two subtasks that count the sexist posts only.
#   politicit import --train train.csv --dev dev.csv --test test.csv --out data

title: EDOS
description: Explainable detection of online sexism.
data: data   # made by `politicit import`, or by `politicit sample` for a synthetic trial

task:
  item: post
  id_column: rewire_id
  text_column: text
  partial_entries: true   # teams choose their subtasks
  subtasks:
    label_sexist:
      title: Sexist or not
      labels: [not sexist, sexist]
    label_category:
      title: Category
      unscored: none   # posts with this gold value do not count here
      labels:          # one to a line, as some hold commas
        - 1. threats, plans to harm and incitement
        - 2. derogation
        - 3. animosity
        - 4. prejudiced discussions
      implies:
        label_sexist:
          none: not sexist
          1. threats, plans to harm and incitement: sexist
          2. derogation: sexist
          3. animosity: sexist
          4. prejudiced discussions: sexist
    label_vector:
      title: Vector
      unscored: none
      labels:
        - 1.1 threats of harm
        - 1.2 incitement and encouragement of harm
        - 2.1 descriptive attacks
        - 2.2 aggressive and emotive attacks
        - 2.3 dehumanising attacks & overt sexual objectification
        - 3.1 casual use of gendered slurs, profanities, and insults
        - 3.2 immutable gender differences and gender stereotypes
        - 3.3 backhanded gendered compliments
        - 3.4 condescending explanations or unwelcome advice
        - 4.1 supporting mistreatment of individual women
        - 4.2 supporting systemic discrimination against women as a group

# These dates and quotas are examples.
timezone: AoE
phases:
  - {name: Practice, start: 2023-01-10, end: 2023-03-31, max_submissions_per_day: 10}
  - {name: Evaluation, start: 2023-04-01, end: 2023-04-14, max_submissions: 10}
  - {name: Post-evaluation, start: 2023-04-15}
