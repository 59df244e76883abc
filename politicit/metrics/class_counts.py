"""The metrics for labels. Each is a function of three counts for each class."""

import numpy as np

from politicit.kinds.codes import Floats
from politicit.kinds.counts import Counts, ratio, total
from politicit.kinds.label import Label
from politicit.metrics.count_metric import CountMetric


def macro_f1(counts: Counts) -> Floats:
    return counts.mean(counts.f1)


def macro_precision(counts: Counts) -> Floats:
    return counts.mean(counts.precision)


def macro_recall(counts: Counts) -> Floats:
    return counts.mean(counts.recall)


def micro_f1(counts: Counts) -> Floats:
    return 2 * ratio(total(counts.hits), total(counts.gold + counts.predicted))


def weighted_f1(counts: Counts) -> Floats:
    return ratio(total(counts.f1 * counts.gold), total(counts.gold))


def f1_of_means(counts: Counts) -> Floats:
    precision, recall = macro_precision(counts), macro_recall(counts)
    return 2 * ratio(precision * recall, precision + recall)


def accuracy(counts: Counts) -> Floats:
    return ratio(total(counts.hits), total(counts.gold))


def mcc(counts: Counts) -> Floats:
    gold, predicted = counts.gold.astype(np.float64), counts.predicted.astype(np.float64)
    items = total(gold)
    spread = (items**2 - total(gold**2)) * (items**2 - total(predicted**2))
    return ratio(total(counts.hits) * items - total(gold * predicted), np.sqrt(spread))


CLASS_METRICS = (
    CountMetric(macro_f1, "macro-F1", "the plain mean of the classes' F1", is_f1=True),
    CountMetric(
        micro_f1,
        "micro-F1",
        "F1 of the counts added up over the classes",
        is_f1=True,
        averages_classes=False,
    ),
    CountMetric(
        weighted_f1,
        "weighted F1",
        "the mean of the classes' F1, weighted by gold counts",
        is_f1=True,
    ),
    CountMetric(macro_precision, "macro precision", "the plain mean of the classes' precision"),
    CountMetric(macro_recall, "macro recall", "the plain mean of the classes' recall"),
    CountMetric(
        f1_of_means,
        "F1 of means",
        "the harmonic mean of macro precision and macro recall",
        is_f1=True,
    ),
    CountMetric(
        accuracy,
        "accuracy",
        "the share of right labels",
        takes=Label,
        averages_classes=False,
        refuses=("scored_labels",),
    ),
    CountMetric(
        mcc,
        "MCC",
        "Matthews' correlation between gold labels and predictions, from -1 to 1",
        takes=Label,
        averages_classes=False,
        refuses=("scored_labels", "unscored"),
        lowest=-1.0,
    ),
)
