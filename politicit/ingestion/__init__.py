"""Running submitted code, and handing submissions on to the scorer.

Open `program.py` first, which is what the platform runs. `model.py` runs one model, through
`child.py`. On a participant's machine, `systems.py`, `crossval.py` and `packing.py` use the same.
"""
