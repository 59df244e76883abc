"""`python frames.py ours|plain GOLD RESULTS` prints the seconds of scoring two DataFrames."""

import sys
from pathlib import Path
from timeit import repeat

import pandas as pd
from plain import score_frames

import politicit

if __name__ == "__main__":
    gold, results = map(pd.read_csv, sys.argv[2:])
    task = politicit.load_task(Path(__file__).parent.parent / "competition.yaml")
    sides = {
        "ours": lambda: politicit.score(gold, results, task).mean,
        "plain": lambda: score_frames(gold, results),
    }
    print(min(repeat(sides[sys.argv[1]], number=1, repeat=3)))
