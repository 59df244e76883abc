"""The metrics for numbers and for ordered labels. Each is a function of totals over the items."""

import numpy as np

from politicit.kinds.codes import Floats
from politicit.kinds.counts import ratio
from politicit.kinds.label import Label
from politicit.metrics.ranks import RankCorrelation, Ranks
from politicit.metrics.scale_metric import Correlation, ScaleMetric

LEAST_VARIANCE = 1e-12  # As a share of the sum of squares. Less is the noise of arithmetic.


def errors(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    return [np.ones_like(gold), np.abs(said - gold), (said - gold) ** 2]


def mae(totals: Floats) -> Floats:
    items, distances, _ = totals
    return ratio(distances, items)


def rmse(totals: Floats) -> Floats:
    items, _, squares = totals
    return np.sqrt(ratio(np.maximum(squares, 0), items))


def errors_by_class(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    members = [(gold == label).astype(np.float64) for label in np.unique(gold)]
    return members + [is_member * np.abs(said - gold) for is_member in members]


def macro_mae(totals: Floats) -> Floats:
    items, distances = np.split(totals, 2)
    return ratio(ratio(distances, items).sum(axis=0), (items > 0).sum(axis=0))


def moments(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    return [np.ones_like(gold), gold, said, gold**2, said**2, gold * said]


def quadratic_kappa(totals: Floats) -> Floats:
    items, gold, said, gold_squares, said_squares, products = totals
    squares = gold_squares + said_squares
    observed, by_chance = squares - 2 * products, squares - 2 * gold * said / items
    return np.where(by_chance > LEAST_VARIANCE * squares, 1 - ratio(observed, by_chance), 0.0)


def central_moments(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    """Around the medians, so that one huge prediction does not drown the others' differences."""
    return moments(_around(gold, np.median(gold)), _around(said, np.median(said)), sizes)


def standard_moments(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    """On one scale for all runs, so that the paired test can swap their answers."""
    return moments(_standardized(gold, sizes), _standardized(said, sizes), sizes)


def pearson(totals: Floats) -> Floats:
    items, gold, said, gold_squares, said_squares, products = totals
    gold_spread, said_spread = gold_squares - gold**2 / items, said_squares - said**2 / items
    varies = (gold_spread > LEAST_VARIANCE * gold_squares) & (
        said_spread > LEAST_VARIANCE * said_squares
    )
    spread = np.sqrt(np.abs(gold_spread * said_spread))
    return np.where(varies, np.clip(ratio(products - gold * said / items, spread), -1, 1), 0.0)


def rank_moments(gold: Floats, said: Floats, sizes: Floats) -> list[Floats]:
    gold_ranks, said_ranks = (Ranks(row).under(sizes[:, None])[:, 0] for row in (gold, said))
    return standard_moments(gold_ranks, said_ranks, sizes)


def spearman(totals: Floats) -> Floats:
    return pearson(totals)


def _standardized(numbers: Floats, sizes: Floats) -> Floats:
    if numbers.min() == numbers.max():
        return np.zeros_like(numbers)
    centred = _around(numbers, np.average(numbers, weights=sizes))
    return np.asarray(centred / np.sqrt(np.average(centred**2, weights=sizes)))


def _around(numbers: Floats, centre: float | np.float64) -> Floats:
    """The distances from a centre, with the largest as 1. The squares of tiny ones would be 0."""
    distances = numbers - centre
    return np.asarray(distances / (np.abs(distances).max() or 1))


SCALE_METRICS = (
    Correlation(
        pearson,
        central_moments,
        "Pearson correlation",
        "how closely gold and predictions follow a rising straight line, from -1 to 1",
        for_swaps=standard_moments,
    ),
    RankCorrelation(
        spearman,
        rank_moments,
        "Spearman correlation",
        "the correlation of the gold's ranks with the predictions', where ties share a mean rank",
    ),
    ScaleMetric(rmse, errors, "RMSE", "the square root of the mean squared error"),
    ScaleMetric(mae, errors, "MAE", "the mean distance between gold and prediction"),
    ScaleMetric(
        macro_mae,
        errors_by_class,
        "macro MAE",
        "the mean error in each gold class that occurs, in steps along the labels, averaged",
        takes=Label,
        averages_classes=True,
    ),
    Correlation(
        quadratic_kappa,
        moments,
        "quadratic kappa",
        "Cohen's kappa, where an error weighs the square of its steps along the labels, up to 1",
        takes=Label,
    ),
)
