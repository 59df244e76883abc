"""Macro-F1 from counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import MEAN_KEY, Subtask
from politicit.tables.labels import Labels

DECIMALS = 6  # The leaderboard's precision, at which ties are judged.
Floats = NDArray[np.float64]


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """part / whole, and 0 where both are 0."""
    return np.asarray(np.divide(part, np.maximum(whole, 1), dtype=np.float64))


def macro_f1(hits: NDArray[Any], mentions: NDArray[Any]) -> Floats:
    """The mean F1 over the classes that occur; classes run along the first axis.

    A class's `mentions` are its gold count plus its predicted count, so F1 = 2 hits / mentions.
    """
    mean: Floats = 2 * ratio(hits, mentions).sum(axis=0) / np.count_nonzero(mentions, axis=0)
    return mean


@dataclass(frozen=True, eq=False)
class Confusion:
    subtask: Subtask
    matrix: NDArray[np.intp]
    """Gold labels down, predictions across."""

    @property
    def support(self) -> NDArray[np.intp]:
        return np.asarray(self.matrix.sum(axis=1))

    @property
    def mentions(self) -> NDArray[np.intp]:
        return np.asarray(self.support + self.matrix.sum(axis=0))

    @property
    def precision(self) -> Floats:
        return ratio(self.matrix.diagonal(), self.matrix.sum(axis=0))

    @property
    def recall(self) -> Floats:
        return ratio(self.matrix.diagonal(), self.support)

    @property
    def f1(self) -> Floats:
        return 2 * ratio(self.matrix.diagonal(), self.mentions)

    @property
    def macro_f1(self) -> float:
        return float(macro_f1(self.matrix.diagonal(), self.mentions))


@dataclass(frozen=True)
class Scores:
    confusions: tuple[Confusion, ...]
    notes: tuple[str, ...] = ()

    @property
    def mean_f1(self) -> float:
        return sum(confusion.macro_f1 for confusion in self.confusions) / len(self.confusions)

    def as_dict(self) -> dict[str, float]:
        """The contents of scores.json: `mean_f1`, then `<column>_f1` for each subtask."""
        return {MEAN_KEY: self.mean_f1} | {c.subtask.key: c.macro_f1 for c in self.confusions}


def compare(gold: Labels, predictions: Labels) -> Scores:
    """Score predictions that were read for the gold's ids."""
    confusions = []
    for subtask in gold.task.subtasks:
        size = len(subtask.labels)
        cells = gold.column(subtask.column).astype(np.intp) * size
        counts = np.bincount(cells + predictions.column(subtask.column), minlength=size * size)
        confusions.append(Confusion(subtask, counts.reshape(size, size)))
    return Scores(tuple(confusions), predictions.notes)
