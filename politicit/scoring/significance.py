"""Paired tests by approximate randomization.

If two runs are equally good, it makes no difference which of them gave which answer to an item.
So each item's two answers are swapped at random, and p is the share of such swaps that leave the
runs at least as far apart as they really are. Where too few do for that share to be exact, p is
the tail of a normal curve with the swaps' spread, so that it has no floor.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Cell, mean_of
from politicit.kinds.codes import Floats
from politicit.scoring.figures import LEAST_USABLE, Figure, Prepared, Progress, cells_of
from politicit.scoring.scores import DECIMALS
from politicit.version import SEED

ALPHA = 0.05
RESAMPLES, OWN_RESAMPLES = 10_000, 1_000
SWAPS, OWN_SWAPS = 2_000, 200
# Each pair calls an own metric in each test set. So only so many lines, divided by the number of
# test sets, all meet each other. Later lines meet the first one only.
MOST_OWN_LINES, LEAST_OWN_LINES = 30, 5
LEAST_COUNT = 10  # Of swaps that are as far apart, for their share to be taken as it is.
ROUNDING = 5e-7  # Swapped counts are in single precision.


class PairedTests:
    """The tests between the figures of one board, which come with the best one first."""

    def __init__(
        self, prepared: Prepared, figures: Sequence[Figure], scores: Sequence[float]
    ) -> None:
        self._size, self._scores = len(figures), np.array(scores)
        self.cells = cells_of(figures[0]) if figures else []
        is_slow = prepared.is_slow(self.cells)
        first, second = np.triu_indices(len(figures), 1)
        lines = max(MOST_OWN_LINES // len(prepared.sets), LEAST_OWN_LINES)
        tested = (first == 0) | (second < lines) | (not is_slow)
        self._first, self._second = first[tested], second[tested]
        self.swaps = 0
        if len(self._first):
            self.swaps = OWN_SWAPS if is_slow else SWAPS
        self.pairs: dict[Cell, NDArray[np.intp]] = {}
        """For each cell, the two runs of each pair as one number."""
        for place, cell in enumerate(self.cells):
            runs = np.array([prepared.runs[figure[place][0]] for figure in figures])
            self.pairs[cell] = runs[self._first] * len(prepared.runs) + runs[self._second]
        self._observed = np.abs(self._scores[self._first] - self._scores[self._second])
        self._usable, self._as_far, self._squares = np.zeros((3, len(self._first)))

    def add(self, gaps: Floats) -> None:
        """Take some swaps' gaps, shaped (pair, swap). NaN is where an own metric failed."""
        self._usable += (~np.isnan(gaps)).sum(axis=1)
        self._as_far += (np.abs(gaps) >= self._observed[:, None] - ROUNDING).sum(axis=1)
        self._squares += np.nansum(gaps**2, axis=1)

    def p_values(self) -> tuple[Floats, Floats]:
        """Square tables of p, as it is and with Holm's correction. NaN is a pair not tested."""
        usable = np.maximum(self._usable, 1)
        p = (self._as_far + 1) / (usable + 1)
        spread = np.sqrt(self._squares / usable)
        few = (self._as_far < LEAST_COUNT) & (spread > ROUNDING)
        tails = _two_tails(self._observed[few] / spread[few], usable[few])
        p[few] = np.maximum(tails, self._as_far[few] / usable[few])
        rounded = self._scores.round(DECIMALS)
        p[(spread <= ROUNDING) | (rounded[self._first] == rounded[self._second])] = 1
        failed = self._usable < LEAST_USABLE * self.swaps
        p[failed] = 1
        values = np.stack([p, holm(p, self._size * (self._size - 1) // 2)])
        values[:, failed] = np.nan
        tables = np.full((2, self._size, self._size), np.nan)
        tables[:, self._first, self._second] = tables[:, self._second, self._first] = values
        return tables[0], tables[1]


def run_tests(
    prepared: Prepared, boards: Sequence[PairedTests], progress: Progress = lambda done, total: None
) -> None:
    """Fill the tests of all boards from the same swaps. A pair of runs is scored once in a cell."""
    boards = [board for board in boards if board.swaps]
    pairs: dict[Cell, NDArray[np.intp]] = {}
    swaps: dict[Cell, int] = {}
    for board in boards:
        for cell, wanted in board.pairs.items():
            pairs[cell] = np.union1d(pairs.get(cell, wanted), wanted)
            swaps[cell] = max(swaps.get(cell, 0), board.swaps)
    random = np.random.default_rng(SEED)
    total, step = max(swaps.values(), default=0), prepared.step(sum(map(len, pairs.values())))
    for done in range(0, total, step):
        size, gaps = min(step, total - done), {}
        for test_set, patterns in prepared.sets.items():
            draws = random.binomial(patterns.sizes, 0.5, (size, len(patterns.sizes)))
            swapped = patterns.as_weights(draws)
            for subtask, scorer in enumerate(patterns.scorers):
                cell = Cell(subtask, test_set)
                if swaps.get(cell, 0) > done:
                    first, second = np.divmod(pairs[cell], len(prepared.runs))
                    gaps[cell] = scorer.gaps(swapped[:, : swaps[cell] - done], first, second)
        for board in boards:
            if board.swaps > done:
                by_cell = {}
                for cell, wanted in board.pairs.items():
                    by_cell[cell] = gaps[cell][
                        pairs[cell].searchsorted(wanted), : board.swaps - done
                    ]
                board.add(mean_of(by_cell))
        progress(done + size, total)


def holm(p: Floats, family: int) -> Floats:
    """Holm's correction within a family of so many tests, of which any others have a p of 1."""
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * (family - np.arange(len(p))))
    return np.minimum(corrected, 1)


def _two_tails(distances: Floats, swaps: Floats) -> Floats:
    """The normal curve's tails, widened as Student's are for a spread that is only estimated.

    This is a close normal approximation. Importing scipy would take longer than all the tests.
    """
    normal = np.sqrt((swaps - 0.5) * np.log1p(distances**2 / swaps))
    return np.array([math.erfc(distance / math.sqrt(2)) for distance in normal])
