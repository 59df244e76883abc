"""Running a competition on a live Codabench server: deploy, fetch and submit."""
