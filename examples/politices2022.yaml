# Another task with the same code: PoliticES 2022 (IberLEF), which adds a profession.
# This block is all that score, check, pack, baseline, import and rank need.
task:
  id_column: label
  id_aliases: [user]
  subtasks:
    gender: {title: Gender, labels: [female, male]}
    profession: {title: Profession, labels: [journalist, politician]}   # 2023 adds celebrity
    ideology_binary: {title: Ideology (binary), labels: [left, right]}
    ideology_multiclass:
      title: Ideology (multiclass)
      labels: [left, moderate_left, moderate_right, right]
      implies:
        ideology_binary: {left: left, moderate_left: left, moderate_right: right, right: right}
