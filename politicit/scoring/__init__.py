"""Scores, their intervals and tests, the report, and the scoring program. Start at program.py."""
