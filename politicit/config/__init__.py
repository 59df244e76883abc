"""competition.yaml as types: the task, the competition and its phases."""
