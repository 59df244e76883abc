"""Building a corpus of labelled clusters from raw tweets, and the synthetic sample.

Open `pipeline.py` first: it calls the stages in order.
"""
