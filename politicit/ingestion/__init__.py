"""Running submitted code, and handing submissions on to the scorer."""
