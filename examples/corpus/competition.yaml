# For a first run of `politicit corpus`, on the synthetic files beside this one.
task:
  id_column: label
  text_column: tweet
  subtasks:
    side: {labels: [blue, ochre]}

corpus:
  min_tweets: 5
  cluster_size: 6
  parties:
    Lista Blu: {side: blue, stems: [bluist]}
    Lista Ocra: {side: ochre}   # Without its stem, so that the review has something to find.
