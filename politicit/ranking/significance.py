"""Intervals and paired tests, all from one set of resamples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from politicit.scoring.bootstrap import interval, resample
from politicit.scoring.scores import DECIMALS, Floats
from politicit.tables.labels import Labels

RESAMPLES = 10_000
ALPHA = 0.05
RESAMPLES_FOR_EACH_PAIR = 25  # The smallest corrected p is then 0.04.
Progress = Callable[[int, int], object]


@dataclass(frozen=True, eq=False)
class Uncertainty:
    resamples: int
    intervals: Floats
    """Shaped (run, mean and subtasks, low and high)."""
    rank_intervals: Floats
    p: Floats
    p_holm: Floats


def shared_ranks(scores: Floats) -> NDArray[np.intp]:
    """1, 2, 2, 4 along the last axis, at the leaderboard's precision."""
    rounded = scores.round(DECIMALS)
    return np.asarray(1 + (rounded[..., None, :] > rounded[..., None]).sum(axis=-1))


def measure(gold: Labels, runs: Sequence[Labels], means: Floats, progress: Progress) -> Uncertainty:
    """`means` are those of the first runs, the ranked ones; any others get intervals only."""
    first, second = np.triu_indices(len(means), 1)
    resamples = max(RESAMPLES, RESAMPLES_FOR_EACH_PAIR * len(first))
    gaps = np.abs(means[first] - means[second]) - 1e-12  # Equal up to rounding is as extreme.
    extreme = np.zeros(len(first))
    kept, ranks, done = [], [], 0
    for scores in resample(gold, runs, resamples):
        ranked = scores[:, : len(means), 0]
        centred = (ranked - means).T
        extreme += (np.abs(centred[first] - centred[second]) >= gaps[:, None]).sum(axis=1)
        if done < RESAMPLES:
            kept.append(scores[: RESAMPLES - done])
            ranks.append(shared_ranks(ranked[: RESAMPLES - done]))
        done += len(scores)
        progress(done, resamples)

    tied = means[first].round(DECIMALS) == means[second].round(DECIMALS)
    p = np.where(tied, 1.0, (extreme + 1) / (resamples + 1))
    matrices = np.ones((2, len(means), len(means)))
    matrices[:, first, second] = matrices[:, second, first] = p, holm(p)
    intervals = interval(np.concatenate(kept)), interval(np.concatenate(ranks))
    return Uncertainty(resamples, *intervals, matrices[0], matrices[1])


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
