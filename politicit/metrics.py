"""The metrics. Each built-in one is a function of three counts for each class.

To add one, write its function and give it a line in METRICS. The score, the intervals, the
leaderboard and the pages follow. A ratio with nothing below the line is 0, as with
scikit-learn's `zero_division=0`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    """part / whole, and 0 where both are 0. Resampled counts stay in single precision."""
    return np.asarray(part / np.maximum(whole, 1e-30))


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
        counted = (self.gold + self.predicted > 0) | self.absent_classes_count
        return ratio(_total(by_class), _total(counted))


def _total(by_class: NDArray[Any]) -> Floats:
    return np.asarray(by_class.sum(axis=0), np.float64)


def macro_f1(counts: Counts) -> Floats:
    return counts.mean(counts.f1)


def macro_precision(counts: Counts) -> Floats:
    return counts.mean(counts.precision)


def macro_recall(counts: Counts) -> Floats:
    return counts.mean(counts.recall)


def micro_f1(counts: Counts) -> Floats:
    return 2 * ratio(_total(counts.hits), _total(counts.gold + counts.predicted))


def weighted_f1(counts: Counts) -> Floats:
    return ratio(_total(counts.f1 * counts.gold), _total(counts.gold))


def f1_of_means(counts: Counts) -> Floats:
    precision, recall = macro_precision(counts), macro_recall(counts)
    return 2 * ratio(precision * recall, precision + recall)


def accuracy(counts: Counts) -> Floats:
    return ratio(_total(counts.hits), _total(counts.gold))


def mcc(counts: Counts) -> Floats:
    gold, predicted = counts.gold.astype(np.float64), counts.predicted.astype(np.float64)
    items = _total(gold)
    spread = (items**2 - _total(gold**2)) * (items**2 - _total(predicted**2))
    return ratio(_total(counts.hits) * items - _total(gold * predicted), np.sqrt(spread))


@dataclass(frozen=True)
class Metric:
    """A built-in metric. Higher is better."""

    of_counts: Callable[[Counts], Floats]
    title: str
    """As it stands within a sentence."""
    meaning: str
    """For the Evaluation page: what the title stands for."""
    refuses: tuple[str, ...] = ()
    """Keys of a subtask with which it has no meaning."""
    worst: float = 0.0

    @property
    def name(self) -> str:
        return self.of_counts.__name__

    @property
    def is_f1(self) -> bool:
        return "f1" in self.name

    @property
    def in_key(self) -> str:
        return "f1" if self.is_f1 else self.name

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class OwnMetric:
    """The organizer's function of two DataFrames, the gold and the predictions."""

    file: Path
    name: str
    worst: float = 0.0
    is_f1 = False
    meaning = "the organizers' own function, which is in the starting kit's metrics folder"
    refuses = ("scored_labels",)

    @property
    def title(self) -> str:
        return self.name

    @property
    def in_key(self) -> str:
        return self.name

    @property
    def shipped_as(self) -> str:
        """The file's path in the programs and the kit."""
        return f"metrics/{self.file.name}"

    def __str__(self) -> str:
        return f"{self.shipped_as}:{self.name}"


METRICS = {
    metric.name: metric
    for metric in (
        Metric(macro_f1, "macro-F1", "the plain mean of the classes' F1"),
        Metric(micro_f1, "micro-F1", "F1 of the counts added up over the classes"),
        Metric(weighted_f1, "weighted F1", "the mean of the classes' F1, weighted by gold counts"),
        Metric(macro_precision, "macro precision", "the plain mean of the classes' precision"),
        Metric(macro_recall, "macro recall", "the plain mean of the classes' recall"),
        Metric(f1_of_means, "F1 of means", "the harmonic mean of macro precision and macro recall"),
        Metric(accuracy, "accuracy", "the share of right labels", ("scored_labels", "columns")),
        Metric(
            mcc,
            "MCC",
            "Matthews' correlation between gold labels and predictions, from -1 to 1",
            ("scored_labels", "columns", "unscored"),
            worst=-1.0,
        ),
    )
}
DEFAULT_METRIC = METRICS["macro_f1"]
