"""A permutation test of whether an order of items gives their labels away."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Codes, Floats
from politicit.version import SEED

SHUFFLES = 100_000  # An honest order is the most extreme of these once in 100,000 builds.
MOST_WORK = 30_000_000  # Rows shuffled in all. LEAST_Z keeps large tables as safe with fewer.
LEAST_Z = 4.0
LEAST_Z_WITH_FEWER = 6.0
PILOT = 200  # Shuffles from which each statistic's mean and spread are taken.


def telling_orders(codes: Codes, orders: Mapping[str, NDArray[np.intp]]) -> list[str]:
    """The names of the orders that are further from chance than every shuffle is."""
    # Each label column is tested, and so is the combination of them all.
    combinations = np.unique(codes, axis=0, return_inverse=True)[1].reshape(-1, 1)
    labellings = np.hstack([codes, combinations.astype(np.int16)]).T
    size = len(codes)
    random = np.random.default_rng(SEED)

    def shuffled(times: int) -> Floats:
        rows = random.permuted(np.tile(np.arange(size, dtype=np.int32), (times, 1)), axis=1)
        return _statistics(labellings, rows)

    batch = max(10, min(5_000, 1_000_000 // size))
    pilot = np.vstack([shuffled(min(batch, PILOT)) for _ in range(0, PILOT, batch)])
    centre, spread = pilot.mean(axis=0), pilot.std(axis=0)

    def distance(statistics: Floats) -> Floats:
        """The largest z over all statistics, so that one test covers them all."""
        return np.asarray((np.abs(statistics - centre) / np.maximum(spread, 0.5)).max(axis=1))

    observed = distance(_statistics(labellings, np.array(list(orders.values()))))
    shuffles = min(SHUFFLES, MOST_WORK // size)
    bar = LEAST_Z if shuffles == SHUFFLES else LEAST_Z_WITH_FEWER
    for _ in range(0, shuffles, batch):
        if observed.max() <= bar:
            break
        bar = max(bar, distance(shuffled(batch)).max())
    return [name for name, value in zip(orders, observed, strict=True) if value > bar]


def _statistics(labellings: Codes, orders: NDArray[np.integer]) -> Floats:
    """For each order: how many neighbours agree, and how far labels drift along it."""
    positions = np.linspace(-1, 1, orders.shape[1], dtype=np.float32)
    columns = []
    for labels in labellings:
        ordered = labels[orders]
        columns += [(ordered[:, 1:] == ordered[:, :-1]).sum(axis=1), ordered @ positions]
    return np.stack(columns, axis=1, dtype=np.float64)
