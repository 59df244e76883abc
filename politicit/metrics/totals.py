"""Scoring from totals that add up over the items. A resample is then one product of matrices."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Floats, Positions
from politicit.metrics.metric import Answers, Scorer, Weights

MOST_TOTALS = 1 << 16  # At a time, so that a metric works within the cache.

Totals = NDArray[Any]
"""Shaped (statistic, run, resample). The gold's have one run."""


class TotalsScorer(Scorer):
    """A scorer for a metric that is a function of the gold's totals and of a run's."""

    def __init__(self, answers: Answers, statistics: int) -> None:
        """`statistics` is about how many totals there are for one run."""
        self._sizes, self._runs, self._statistics = answers.sizes, answers.runs, statistics

    @abstractmethod
    def add_up(self, weights: Weights) -> list[Totals]:
        """The gold's totals, and then each sort of totals that the runs have."""

    @abstractmethod
    def of_totals(self, gold: Totals, *runs: Totals) -> Floats:
        """The scores, shaped (run, resample)."""

    def scores(self, weights: Weights) -> Floats:
        step = max(1, MOST_TOTALS // (self._statistics * self._runs))
        blocks = [weights[:, start : start + step] for start in range(0, weights.shape[1], step)]
        return np.hstack([self.of_totals(*self.add_up(block)) for block in blocks])

    def gaps(self, swapped: Weights, first: Positions, second: Positions) -> Floats:
        gold, *wholes = self.add_up(self._sizes[:, None].astype(swapped.dtype))
        _, *parts = self.add_up(swapped)
        rests = [whole - part for whole, part in zip(wholes, parts, strict=True)]

        def mixed(keeping: Positions, giving: Positions) -> Floats:
            """The one run loses its own totals on the swapped items, and gains the other's."""
            pairs = zip(rests, parts, strict=True)
            return self.of_totals(
                gold, *(rest[:, keeping] + part[:, giving] for rest, part in pairs)
            )

        gaps = np.empty((len(first), swapped.shape[1]))
        step = max(1, MOST_TOTALS // (self._statistics * swapped.shape[1]))
        for start in range(0, len(first), step):
            block = slice(start, start + step)
            gaps[block] = mixed(first[block], second[block]) - mixed(second[block], first[block])
        return gaps
