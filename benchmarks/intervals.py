"""`python intervals.py GOLD RUNS` prints the seconds that `rank` spends on its statistics."""

import sys
import time
from pathlib import Path

import numpy as np

from politicit import load_task
from politicit.ranking.significance import measure
from politicit.scoring.reference import load_gold
from politicit.scoring.scores import compare
from politicit.scoring.submission import read_submission

if __name__ == "__main__":
    gold = load_gold(Path(sys.argv[1]), load_task())
    paths = Path(sys.argv[2]).glob("*.csv")
    runs = [read_submission(path, gold.task, gold.ids).predictions for path in paths]
    start = time.perf_counter()
    measure(gold, runs, np.array([compare(gold, run).mean_f1 for run in runs]), lambda *_: None)
    print(time.perf_counter() - start)
