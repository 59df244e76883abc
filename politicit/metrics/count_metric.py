"""A metric that is a function of three counts for each class, and how it is resampled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

import numpy as np

from politicit.kinds.classes import Classes
from politicit.kinds.codes import Codes, Floats
from politicit.kinds.counts import Counts
from politicit.kinds.kind import Kind
from politicit.metrics.metric import Answers, Metric, Question, Scorer, Weights
from politicit.metrics.totals import Totals, TotalsScorer

MOST_CLASSES_AS_MATRIX = 32  # With more, a sparse matrix is faster and far smaller.
BY_CLASS = ("Class", "Gold", "Predicted", "Correct", "Precision", "Recall", "F1")


@dataclass(frozen=True)
class CountMetric(Metric):
    """It is named after its function. Higher is better."""

    of_counts: Callable[[Counts], Floats]
    title: str
    meaning: str
    takes: type = Classes
    refuses: tuple[str, ...] = ()
    lowest: float = 0.0
    is_f1: bool = False
    averages_classes: bool = True

    @property
    def name(self) -> str:
        return self.of_counts.__name__

    def worst(self, kind: Kind) -> float:
        return self.lowest

    def score(self, question: Question, truth: Codes, said: Codes) -> float:
        kind = cast(Classes, question.kind)
        counts = kind.counts(truth[:, question.span], said[:, question.span])
        return float(self.of_counts(kind.scored(counts)))

    def scorer(self, question: Question, answers: Answers) -> Scorer:
        return CountScorer(self, question, answers)

    def remark(self, kind: Kind) -> str:
        if cast(Classes, kind).absent_classes_count or not self.averages_classes:
            return kind.remark
        return "A class counts if it occurs in the gold labels or in your predictions."

    def with_a_gap(self, kind: Kind) -> str:
        return "Where an absent class is averaged, it counts as 0."

    def workings(self, kind: Kind, truth: Codes, said: Codes) -> list[list[object]]:
        counts = kind.counts(truth, said)
        rows: list[list[object]] = [list(BY_CLASS)]
        for code in np.flatnonzero(counts.gold):
            sizes = [counts.gold[code], counts.predicted[code], counts.hits[code]]
            figures = [counts.precision[code], counts.recall[code], counts.f1[code]]
            rows.append([kind.classes[code], *sizes, *(f"{figure:.4f}" for figure in figures)])
        return rows


class CountScorer(TotalsScorer):
    """The totals are each class's gold labels, right predictions and predictions."""

    def __init__(self, metric: CountMetric, question: Question, answers: Answers) -> None:
        self._metric, self._kind = metric, cast(Classes, question.kind)
        no_class = len(self._kind.classes)
        classes = self._kind.classes_of(answers.codes[:, :, question.span])
        if no_class > MOST_CLASSES_AS_MATRIX and not self._kind.absent_classes_count:
            occurring = np.union1d(classes, [0, no_class])  # Of many classes, most may be absent.
            classes, no_class = occurring.searchsorted(classes), len(occurring) - 1
        super().__init__(answers, no_class)
        hits = np.where(classes[:, 1:] == classes[:, :1], classes[:, 1:], no_class)
        self._count = _counter(np.concatenate([classes, hits], axis=1).astype(np.int16), no_class)

    def add_up(self, weights: Weights) -> list[Totals]:
        gold, predicted, hits = np.split(self._count(weights), [1, 1 + self._runs], axis=1)
        counts = self._kind.scored(Counts(hits, gold, predicted))
        return [counts.gold, counts.hits, counts.predicted]

    def of_totals(self, gold: Totals, *runs: Totals) -> Floats:
        hits, predicted = runs
        counts = Counts(hits, gold, predicted, self._kind.absent_classes_count)
        return self._metric.of_counts(counts)


def _counter(classes: Codes, size: int) -> Callable[[Weights], Totals]:
    """A function from weights to each class's total in each table.

    `classes` is shaped (row, table, column), and has `size` where there is no class.
    """
    if size <= MOST_CLASSES_AS_MATRIX or classes.shape[2] > 1:
        members = np.stack([(classes == code).any(axis=2).T for code in range(size)])
        matrix = members.reshape(-1, len(classes)).astype(np.float32)
        return lambda weights: (matrix @ weights).reshape(*members.shape[:2], -1)
    from scipy import sparse  # Only here, as the import takes longer than a small task's scoring.

    rows, tables = np.nonzero(classes[:, :, 0] < size)
    places = classes[rows, tables, 0].astype(np.intp) * classes.shape[1] + tables
    shape = size * classes.shape[1], len(classes)
    ones = sparse.csr_matrix((np.ones(len(places), np.float32), (places, rows)), shape)
    return lambda weights: (ones @ weights).reshape(size, classes.shape[1], -1)
