"""Rehearsing a built zip as its platform would treat it."""
