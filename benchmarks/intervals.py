"""`python intervals.py GOLD RUNS` prints the seconds that `rank` spends on its statistics."""

import sys
import time
from pathlib import Path

from politicit import load_task
from politicit.scoring.reference import load_gold
from politicit.scoring.scores import compare
from politicit.scoring.significance import PairedTests, measure
from politicit.scoring.submission import read_submission

if __name__ == "__main__":
    gold = load_gold(Path(sys.argv[1]), load_task())
    paths = Path(sys.argv[2]).glob("*.csv")
    runs = [read_submission(path, gold.task, gold).predictions for path in paths]
    start = time.perf_counter()
    figures, tests = [], []
    for own in gold.task.measures:
        figures += (board := [tuple((run, cell) for cell in own.cells) for run in runs])
        tests.append(PairedTests(board, [compare(gold, run).of(own) for run in runs]))
    measure(gold, figures, tests, lambda *_: None)
    print(time.perf_counter() - start)
