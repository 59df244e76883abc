"""Counts for each class, from which precision, recall and F1 follow.

A ratio with nothing below the line is 0, as with scikit-learn's `zero_division=0`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Floats


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """part / whole, and 0 where both are 0. Resampled counts stay in single precision."""
    return np.asarray(part / np.maximum(whole, 1e-30))


def total(by_class: NDArray[Any]) -> Floats:
    return np.asarray(by_class.sum(axis=0), np.float64)


@dataclass(frozen=True, eq=False)
class Counts:
    """For each class, along the first axis: right predictions, gold labels and predictions.

    Further axes, such as resamples, pass through every metric.
    """

    hits: NDArray[Any]
    gold: NDArray[Any]
    predicted: NDArray[Any]
    absent_classes_count: bool = False
    """Whether a class in neither the gold nor the predictions is averaged too, as 0."""

    @property
    def precision(self) -> Floats:
        return ratio(self.hits, self.predicted)

    @property
    def recall(self) -> Floats:
        return ratio(self.hits, self.gold)

    @property
    def f1(self) -> Floats:
        return 2 * ratio(self.hits, self.gold + self.predicted)

    def mean(self, by_class: Floats) -> Floats:
        """The plain mean of a figure over the classes that count."""
        counted = (self.gold + self.predicted > 0) | self.absent_classes_count
        return ratio(total(by_class), total(counted))
