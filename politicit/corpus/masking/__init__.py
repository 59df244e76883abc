"""Finding names of people and parties in a text, and masking them. Open `masker.py` first."""
