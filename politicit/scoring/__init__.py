"""The task, its tables, their validation and their scores. Imports nothing from above."""
