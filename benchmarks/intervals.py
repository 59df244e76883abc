"""`python intervals.py GOLD RUNS [CONFIG]` prints the seconds that `rank` spends on statistics."""

import sys
import time
from pathlib import Path

from politicit import load_task
from politicit.scoring.bootstrap import Bootstrap
from politicit.scoring.figures import Prepared
from politicit.scoring.reference import load_gold
from politicit.scoring.scores import compare
from politicit.scoring.significance import OWN_RESAMPLES, RESAMPLES, PairedTests, run_tests
from politicit.scoring.submission import read_submission

if __name__ == "__main__":
    gold = load_gold(Path(sys.argv[1]), load_task(*sys.argv[3:]))
    paths = Path(sys.argv[2]).glob("*.csv")
    runs = [read_submission(path, gold.task, gold).predictions for path in paths]
    start = time.perf_counter()
    boards = {
        measure: [tuple((run, cell) for cell in measure.cells) for run in runs]
        for measure in gold.task.shown_measures
    }
    figures = [figure for board in boards.values() for figure in board]
    prepared = Prepared(gold, figures)
    bootstrap = Bootstrap(prepared, figures, RESAMPLES, OWN_RESAMPLES)
    scores = [compare(gold, run) for run in runs]
    tests = [
        PairedTests(prepared, board, [run.of(measure) for run in scores])
        for measure, board in boards.items()
    ]
    run_tests(prepared, tests)
    for test, (measure, board) in zip(tests, boards.items(), strict=True):
        test.p_values()
        bootstrap.rank_intervals(board)
        for figure, run in zip(board, scores, strict=True):
            bootstrap.interval(figure, run.of(measure))
    print(time.perf_counter() - start)
