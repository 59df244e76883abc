"""Runs prepared for being scored many times: on resamples, and with their answers swapped.

Items with the same gold answers and the same predictions in every run share a pattern, and are
counted once. A resample, or a choice of items to swap, is then a weight for each pattern.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.metrics.metric import Answers, Scorer, Weights
from politicit.tables.labels import Labels


@dataclass(frozen=True)
class Patterns:
    """One test set: how many items have each pattern, and a scorer for each subtask."""

    sizes: NDArray[np.intp]
    scorers: list[Scorer]

    def as_weights(self, draws: NDArray[Any]) -> Weights:
        """From draws shaped (resample, pattern), in a type that holds their sums exactly."""
        exact = np.float32 if self.sizes.sum() < 1 << 23 else np.float64
        return draws.T.astype(exact, order="C")


def find_patterns(gold: Labels, runs: Sequence[Labels]) -> dict[int, Patterns]:
    """By the position of each test set that has items."""
    found = {}
    for test_set, task in enumerate(gold.task.by_test_set):
        tables = [labels.in_set(test_set) for labels in (gold, *runs)]
        if len(tables[0]):
            answers = Answers.of(tables)
            scorers = [
                subtask.metric.scorer(task.question(subtask), answers) for subtask in task.subtasks
            ]
            found[test_set] = Patterns(answers.sizes, scorers)
    return found
