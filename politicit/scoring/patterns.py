"""Runs prepared for being scored many times: on resamples, and with their answers swapped.

Items with the same gold labels and the same predictions in every run share a pattern, and are
counted once. A resample, or a choice of items to swap, is then a weight for each pattern.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Subtask, Task
from politicit.metrics import Counts, Floats, Metric
from politicit.scoring.own_metric import MetricError, OwnScorer, Rows
from politicit.scoring.scores import scored
from politicit.tables.labels import NOT_ENTERED, Codes, Labels

MOST_COUNTS = 1 << 16  # At a time, so that a metric works within the cache.
MOST_CLASSES_AS_MATRIX = 32  # With more, a sparse matrix is faster and far smaller.

Weights = NDArray[Any]
"""Shaped (pattern, resample)."""


@dataclass(frozen=True)
class Patterns:
    """One test set: how many items have each pattern, and a scorer for each subtask."""

    sizes: NDArray[np.intp]
    scorers: list["CountedRuns | OwnRuns"]

    def as_weights(self, draws: NDArray[Any]) -> Weights:
        """From draws shaped (resample, pattern), in a type that holds their sums exactly."""
        exact = np.float32 if self.sizes.sum() < 1 << 23 else np.float64
        return draws.T.astype(exact, order="C")


def find_patterns(gold: Labels, runs: Sequence[Labels]) -> dict[int, Patterns]:
    """By the position of each test set that has items."""
    task, found = gold.task, {}
    for test_set, rows in enumerate(gold.set_rows):
        codes = np.hstack([labels.codes[rows] for labels in (gold, *runs)])
        if not len(codes):
            continue
        distinct, sizes = _distinct_rows(codes)
        distinct = distinct.reshape(len(distinct), 1 + len(runs), -1)
        scorers: list[CountedRuns | OwnRuns] = []
        for subtask in task.subtasks:
            prepare = CountedRuns if isinstance(subtask.metric, Metric) else OwnRuns
            scorers.append(prepare(task, subtask, distinct, sizes))
        found[test_set] = Patterns(sizes, scorers)
    return found


class CountedRuns:
    """The runs under a built-in metric. The counts of many resamples are one matrix product."""

    failure = ""

    def __init__(
        self, task: Task, subtask: Subtask, patterns: Codes, sizes: NDArray[np.intp]
    ) -> None:
        """`patterns` is shaped (pattern, gold and runs, column)."""
        assert isinstance(subtask.metric, Metric)
        self._subtask, self._metric = subtask, subtask.metric
        self._runs, self._sizes = patterns.shape[1] - 1, sizes
        codes, no_class = patterns[:, :, task.span(subtask)], len(subtask.classes)
        if subtask.columns:
            classes = np.where(codes == 1, np.arange(no_class, dtype=np.int16), no_class)
        else:
            uncounted = (codes == NOT_ENTERED) | (codes[:, :1] == no_class)
            classes = np.where(uncounted, no_class, codes)
        hits = np.where(classes[:, 1:] == classes[:, :1], classes[:, 1:], no_class)
        self._add_up = _adder(np.concatenate([classes, hits], axis=1).astype(np.int16), no_class)

    def scores(self, weights: Weights) -> Floats:
        """Shaped (run, resample)."""
        step = max(1, MOST_COUNTS // (len(self._subtask.classes) * self._runs))
        blocks = [weights[:, start : start + step] for start in range(0, weights.shape[1], step)]
        return np.hstack([self._metric.of_counts(self._counts(block)) for block in blocks])

    def gaps(self, swapped: Weights, first: Rows, second: Rows) -> Floats:
        """Each first run's score minus the second's, once the two have swapped these items.

        Shaped (pair, swap). A run's counts lose its own on those items, and gain the other's.
        """
        whole = self._counts(self._sizes[:, None].astype(swapped.dtype))
        part = self._counts(swapped)
        kept_hits, kept_predicted = whole.hits - part.hits, whole.predicted - part.predicted

        def mixed(keeping: Rows, giving: Rows) -> Floats:
            hits = kept_hits[:, keeping] + part.hits[:, giving]
            predicted = kept_predicted[:, keeping] + part.predicted[:, giving]
            counts = Counts(hits, whole.gold, predicted, whole.absent_classes_count)
            return self._metric.of_counts(counts)

        gaps = np.empty((len(first), swapped.shape[1]))
        step = max(1, MOST_COUNTS // (len(part.hits) * swapped.shape[1]))
        for start in range(0, len(first), step):
            block = slice(start, start + step)
            gaps[block] = mixed(first[block], second[block]) - mixed(second[block], first[block])
        return gaps

    def _counts(self, weights: Weights) -> Counts:
        gold, predicted, hits = np.split(self._add_up(weights), [1, 1 + self._runs], axis=1)
        return scored(self._subtask, Counts(hits, gold, predicted))


class OwnRuns:
    """The runs under the organizer's function, which is called for each score."""

    def __init__(
        self, task: Task, subtask: Subtask, patterns: Codes, sizes: NDArray[np.intp]
    ) -> None:
        self.failure = ""
        """How the function first failed. A resample may lack a class that it needs."""
        self._sizes, by_run = sizes, patterns[:, 1:].swapaxes(0, 1)
        self._entered = by_run[:, 0, task.span(subtask).start] != NOT_ENTERED
        self._scorer = OwnScorer(task, subtask, patterns[:, 0], np.concatenate(by_run))

    def scores(self, weights: Weights) -> Floats:
        """Shaped (run, resample), with NaN where the function failed."""
        scores = np.full((len(self._entered), weights.shape[1]), np.nan)
        for resample, times in enumerate(weights.T.astype(np.intp)):
            rows = np.repeat(np.arange(len(times)), times)
            for run in np.flatnonzero(self._entered):
                scores[run, resample] = self._score(rows, np.full(len(rows), run))
        return scores

    def gaps(self, swapped: Weights, first: Rows, second: Rows) -> Floats:
        """Each first run's score minus the second's, once the two have swapped these items."""
        rows = np.repeat(np.arange(len(self._sizes)), self._sizes)
        place_in_pattern = np.arange(len(rows)) - (self._sizes.cumsum() - self._sizes)[rows]
        gaps = np.empty((len(first), swapped.shape[1]))
        for swap, times in enumerate(swapped.T):
            is_swapped = place_in_pattern < times[rows]
            for pair, (one, other) in enumerate(zip(first, second, strict=True)):
                ones_score = self._score(rows, np.where(is_swapped, other, one))
                gaps[pair, swap] = ones_score - self._score(rows, np.where(is_swapped, one, other))
        return gaps

    def _score(self, rows: Rows, runs: Rows) -> float:
        """Of these patterns, each with the answer of the run beside it."""
        try:
            return self._scorer.score(rows, runs * len(self._sizes) + rows)
        except MetricError as error:
            self.failure = self.failure or error.cause
            return np.nan


def _adder(classes: Codes, size: int) -> Callable[[Weights], NDArray[Any]]:
    """From weights to each class's total in each table, shaped (class, table, resample)."""
    if size <= MOST_CLASSES_AS_MATRIX or classes.shape[2] > 1:
        members = np.stack([(classes == code).any(axis=2).T for code in range(size)])
        matrix = members.reshape(-1, len(classes)).astype(np.float32)
        return lambda weights: (matrix @ weights).reshape(*members.shape[:2], -1)
    from scipy import sparse  # Only here, as the import takes longer than a small task's scoring.

    patterns, tables = np.nonzero(classes[:, :, 0] < size)
    rows = classes[patterns, tables, 0].astype(np.intp) * classes.shape[1] + tables
    shape = size * classes.shape[1], len(classes)
    ones = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, patterns)), shape)
    return lambda weights: (ones @ weights).reshape(size, classes.shape[1], -1)


def _distinct_rows(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """Like numpy.unique along rows, which is far slower than sorting one packed key."""
    key = np.zeros(len(codes), np.int64)
    for column in codes.T:
        if key.max() >> 48:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max()) + 2) + column + 1
    packed = key.astype(np.min_scalar_type(key.max()))
    _, first, sizes = np.unique(packed, return_index=True, return_counts=True)
    return codes[first], sizes
