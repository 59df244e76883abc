"""Reading tables: a file goes in, and its labels or all of its problems come out.

Start with `reader.py`, through which every table passes. `locate.py` finds the table among
someone's files, and `validate.py` checks its rows as predictions.
"""
