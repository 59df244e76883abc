"""Spearman's correlation under weights. A resample changes the ranks, but needs no new sort."""

from dataclasses import dataclass

import numpy as np

from politicit.kinds.codes import Codes, Floats
from politicit.kinds.counts import ratio
from politicit.metrics.metric import Answers, Question, Scorer, Weights
from politicit.metrics.scale_metric import Correlation, ScaleMetric, ScaleScorer

MOST_WEIGHTS = 1 << 16  # At a time, so that the work stays within the cache.


class Ranks:
    """The order of some numbers, from which their ranks follow under any weights."""

    def __init__(self, numbers: Floats | Codes) -> None:
        _, self._places, ties = np.unique(numbers, return_inverse=True, return_counts=True)
        self._order, self._ends = np.argsort(self._places, kind="stable"), ties.cumsum() - 1

    def under(self, weights: Floats) -> Floats:
        """For each row and resample, the weight below it minus the weight above it.

        That is twice the distance of its rank from the mean rank.
        """
        up_to = weights.take(self._order, axis=0).cumsum(axis=0).take(self._ends, axis=0)
        ranks = up_to - up_to[-1]
        ranks[1:] += up_to[:-1]
        return np.asarray(ranks.take(self._places, axis=0))


@dataclass(frozen=True)
class RankCorrelation(Correlation):
    """Its statistics are those of the ranks in the whole test set, which the paired test swaps."""

    def scorer(self, question: Question, answers: Answers) -> Scorer:
        return RankScorer(self, question, answers)


class RankScorer(ScaleScorer):
    """Ranks each resample anew."""

    def __init__(self, metric: ScaleMetric, question: Question, answers: Answers) -> None:
        super().__init__(metric, question, answers)
        self._ranks = [[Ranks(numbers) for numbers in column] for column in self.numbers]

    def scores(self, weights: Weights) -> Floats:
        step = max(1, MOST_WEIGHTS // len(weights))
        blocks = []
        for start in range(0, weights.shape[1], step):
            block = np.ascontiguousarray(weights[:, start : start + step], np.float64)
            blocks.append(np.mean([_spearman(column, block) for column in self._ranks], axis=0))
        return np.hstack(blocks)


def _spearman(column: list[Ranks], weights: Floats) -> list[Floats]:
    """Each run's correlation with the gold, which comes first."""
    gold = column[0].under(weights)
    weighted_gold = weights * gold
    gold_squares = np.einsum("ij,ij->j", weighted_gold, gold)
    scores = []
    for run in column[1:]:
        said = run.under(weights)
        squares = np.einsum("ij,ij,ij->j", weights, said, said)
        products = np.einsum("ij,ij->j", weighted_gold, said)
        scores.append(ratio(products, np.sqrt(gold_squares * squares)))
    return scores
