"""Rehearsing a built zip as its platform would treat it.

Open `plan.py` first, which chooses what to submit. `rehearsal.py` carries that plan out.
"""
