"""What an answer is: one label, a set of labels, or numbers. `kind.py` has the interface.

A subtask has a `Kind`, which has one `AnswerColumn` or several. Code outside this package asks
those what it needs, and never which kind it has.
"""
