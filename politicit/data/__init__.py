"""The data folder: its files, how it is made, and its audit.

Open `folder.py` first: it says what the folder holds. `importing.py` makes one from a task's
released files. `audit.py` checks one, with `repeats.py` and the `*_clues.py` modules, which each
look for one way in which the test labels could be guessed. `tracks.py` audits several together.
"""
