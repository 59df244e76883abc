"""The ranking as text, tables, a page and figures.

Open `files.py` first: it lists every file. `rows.py` has the rows that most of them render.
"""
