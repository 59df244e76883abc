"""Resampling whole items, within each test set.

Items with the same labels and predictions are of one kind, and are counted once. A resample is
then a weight for each kind, and its counts are one product of matrices.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Subtask, Task
from politicit.errors import PoliticitError
from politicit.metrics import Counts, Floats, Metric
from politicit.scoring.own_metric import OwnScorer
from politicit.scoring.scores import scored
from politicit.tables.labels import NOT_ENTERED, Codes, Labels
from politicit.version import SEED

STEP = 250  # Resamples at a time: enough for a fast matrix product, few enough for the cache.
MOST_WEIGHTS = 1 << 22  # At a time, which bounds the memory.
MOST_COUNTS = 1 << 17  # At a time, so that a metric works within the cache.
MOST_CLASSES_AS_MATRIX = 32  # With more, a sparse matrix is faster and far smaller.
MOST_OWN_ROWS = 2_000_000  # Resampled rows that the organizer's function gets for one run.

Weights = NDArray[Any]
"""Shaped (kind, resample)."""


def affordable(resamples: int, gold: Labels) -> int:
    """For the organizer's own function, which is called for each: fewer on a large test set."""
    return min(resamples, max(100, MOST_OWN_ROWS // len(gold)))


def resample(
    gold: Labels, runs: Sequence[Labels], resamples: int, own_resamples: int
) -> Iterator[Floats]:
    """Scores under shared resamples, in chunks shaped (resample, run, subtask, test set).

    What a run did not enter has no meaning there. An own metric is NaN after `own_resamples`.
    """
    task, sets = gold.task, {}
    for at, rows in enumerate(gold.set_rows):
        if len(codes := np.hstack([labels.codes[rows] for labels in (gold, *runs)])):
            kinds, counts = _distinct_rows(codes)
            kinds = kinds.reshape(len(kinds), len(runs) + 1, -1)
            sets[at] = (
                counts,
                [
                    _scorer(task, subtask, kinds)
                    if isinstance(subtask.metric, Metric)
                    else _own_scorer(task, subtask, kinds, own_resamples)
                    for subtask in task.subtasks
                ],
            )

    random = np.random.default_rng(SEED)
    exact = np.float32 if len(gold) < 1 << 23 else np.float64  # Either holds the sums exactly.
    step = max(1, min(STEP, MOST_WEIGHTS // max(len(counts) for counts, _ in sets.values())))
    for done in range(0, resamples, step):
        size = min(step, resamples - done)
        scores = np.zeros((size, len(runs), len(task.subtasks), len(task.set_names)))
        for at, (counts, scorers) in sets.items():
            weights = _draw(random, counts, size).T.astype(exact, order="C")
            scores[..., at] = np.transpose([scorer(weights) for scorer in scorers])
        yield scores


def interval(samples: NDArray[Any]) -> Floats:
    """The central 95% along the first axis, which becomes a last axis of low and high."""
    # numpy.percentile would import numpy.ma, a tenth of the scorer's whole run.
    ordered = np.sort(samples, axis=0)
    last = np.maximum((samples == samples).sum(axis=0) - 1, 0)  # NaN sorts to the end.
    tail = np.rint(0.025 * last).astype(np.intp)
    return np.moveaxis(np.take_along_axis(ordered, np.stack([tail, last - tail]), 0), 0, -1)


def _scorer(task: Task, subtask: Subtask, kinds: Codes) -> Callable[[Weights], Floats]:
    """From weights to scores shaped (run, resample). `kinds` is (kind, gold and runs, column)."""
    metric, codes = subtask.metric, kinds[:, :, task.span(subtask)]
    assert isinstance(metric, Metric)
    size, runs = len(subtask.classes), kinds.shape[1] - 1
    # Each cell becomes the class that it stands for, or `size` for none.
    if subtask.columns:
        classes = np.where(codes == 1, np.arange(size, dtype=np.int16), size)
    else:
        classes = np.where((codes == NOT_ENTERED) | (codes[:, :1] == size), size, codes)
    hits = np.where(classes[:, 1:] == classes[:, :1], classes[:, 1:], size)
    add_up = _adder(np.concatenate([classes, hits], axis=1).astype(np.int16), size)

    def score(weights: Weights) -> Floats:
        gold, predicted, right = np.split(add_up(weights), [1, 1 + runs], axis=1)
        return metric.of_counts(scored(subtask, Counts(right, gold, predicted)))

    step = max(1, MOST_COUNTS // (size * runs))
    return lambda weights: np.hstack(
        [score(weights[:, at : at + step]) for at in range(0, weights.shape[1], step)]
    )


def _adder(classes: Codes, size: int) -> Callable[[Weights], NDArray[Any]]:
    """From weights to each class's total in each table, shaped (class, table, resample)."""
    if size <= MOST_CLASSES_AS_MATRIX or classes.shape[2] > 1:
        members = np.stack([(classes == code).any(axis=2).T for code in range(size)])
        matrix = members.reshape(-1, len(classes)).astype(np.float32)
        return lambda weights: (matrix @ weights).reshape(*members.shape[:2], -1)

    from scipy import sparse  # Only here, as the import takes longer than a small task's scoring.

    kinds, tables = np.nonzero(classes[:, :, 0] < size)
    rows = classes[kinds, tables, 0].astype(np.intp) * classes.shape[1] + tables
    shape = size * classes.shape[1], len(classes)
    ones = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, kinds)), shape)
    return lambda weights: (ones @ weights).reshape(size, classes.shape[1], -1)


def _own_scorer(
    task: Task, subtask: Subtask, kinds: Codes, resamples: int
) -> Callable[[Weights], Floats]:
    scorers = {
        run: OwnScorer(task, subtask, kinds[:, 0], said)
        for run, said in enumerate(kinds[:, 1:].swapaxes(0, 1))
        if said[0, task.span(subtask).start] != NOT_ENTERED
    }

    left = iter(range(resamples))

    def score(weights: Weights) -> Floats:
        scores = np.full((kinds.shape[1] - 1, weights.shape[1]), np.nan)
        for at, _ in zip(range(weights.shape[1]), left, strict=False):
            rows = np.repeat(np.arange(len(kinds)), weights[:, at].astype(np.intp))
            for run, scorer in scorers.items():
                # A resample may lack a class that the function needs. That is no run's fault.
                with suppress(PoliticitError):
                    scores[run, at] = scorer.score(rows)
        return scores

    return score


def _distinct_rows(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """Like numpy.unique along rows, which is far slower than sorting one packed key."""
    key = np.zeros(len(codes), np.int64)
    for column in codes.T:
        if key.max() >> 48:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max()) + 2) + column + 1
    packed = key.astype(np.min_scalar_type(key.max()))
    _, first, counts = np.unique(packed, return_index=True, return_counts=True)
    return codes[first], counts


def _draw(random: "np.random.Generator", counts: NDArray[np.intp], size: int) -> NDArray[Any]:
    """How often each kind of item occurs in each of `size` resamples."""
    items, kinds = int(counts.sum()), len(counts)
    if items > 8 * kinds:
        return random.multinomial(items, counts / items, size)
    # A multinomial draw costs about eight plain picks for each kind.
    picks = random.choice(np.repeat(np.arange(kinds), counts), (size, items))
    picks += np.arange(size)[:, None] * kinds
    return np.bincount(picks.ravel(), minlength=size * kinds).reshape(size, kinds)
