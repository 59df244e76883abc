"""From the platforms' exports to the official results.

Open `result.py` first: its `rank` runs the steps in order. `exports.py` finds the entries,
`teams.py` says whose they are, `runs.py` judges each, `selection.py` picks those that count, and
`board.py` ranks them. `outputs/` renders the result.
"""
