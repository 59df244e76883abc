"""From an organizer's own files to a first competition.yaml.

`joining.py` and `survey.py` read the files without knowing the task, `roles.py` has the rules that
give each column its role, and `config_text.py` writes them down.
"""
