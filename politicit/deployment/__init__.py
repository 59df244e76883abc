"""Running a competition on a live Codabench server. `plan.py` lists every step of `deploy`."""
