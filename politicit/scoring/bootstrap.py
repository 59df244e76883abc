"""Resampling whole clusters. Clusters with the same labels and predictions are counted once."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.scoring.scores import Floats, macro_f1
from politicit.tables.labels import Codes, Labels
from politicit.version import SEED

STEP = 250  # Resamples at a time: enough for a fast matrix product, few enough for the cache.
MOST_WEIGHTS = 1 << 22  # At a time, which bounds the memory.


def resample(gold: Labels, runs: Sequence[Labels], resamples: int) -> Iterator[Floats]:
    """Scores under shared resamples, in chunks shaped (resample, run, mean and subtasks)."""
    kinds, counts = _distinct_rows(np.hstack([gold.codes, *(run.codes for run in runs)]))
    kinds = kinds.reshape(len(kinds), len(runs) + 1, -1)
    exact = np.float32 if len(gold) < 1 << 23 else np.float64  # Either holds the sums exactly.
    effects: list[NDArray[Any]] = []
    for at, subtask in enumerate(gold.task.subtasks):
        # Shaped (class, gold and runs, kind).
        is_class = np.arange(len(subtask.labels))[:, None, None] == kinds[:, :, at].T
        truth, said = is_class[:, :1], is_class[:, 1:]
        effects.append(np.stack([truth & said, truth + said.astype(exact)], dtype=exact))
    stacked = np.concatenate(effects, axis=1)
    bounds = np.cumsum([effect.shape[1] for effect in effects])[:-1]
    del effects

    random = np.random.default_rng(SEED)
    step = max(1, min(STEP, MOST_WEIGHTS // len(kinds)))
    for done in range(0, resamples, step):
        weights = _draw(random, counts, min(step, resamples - done)).astype(exact)
        totals = (stacked.reshape(-1, len(kinds)) @ weights.T).reshape(*stacked.shape[:3], -1)
        scores = [macro_f1(*part) for part in np.split(totals, bounds, axis=1)]
        yield np.stack([np.mean(scores, axis=0), *scores]).T


def interval(samples: Floats) -> Floats:
    """The central 95% along the first axis, which becomes a last axis of low and high."""
    # numpy.percentile would import numpy.ma, a tenth of the scorer's whole run.
    ordered = np.sort(samples, axis=0)
    tail = round(0.025 * (len(ordered) - 1))
    return np.stack([ordered[tail], ordered[-1 - tail]], axis=-1)


def _distinct_rows(codes: Codes) -> tuple[Codes, NDArray[np.intp]]:
    """Like numpy.unique along rows, which is far slower than sorting one packed key."""
    key = np.zeros(len(codes), np.int64)
    for column in codes.T:
        if key.max() >> 48:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max()) + 1) + column
    packed = key.astype(np.min_scalar_type(key.max()))
    _, first, counts = np.unique(packed, return_index=True, return_counts=True)
    return codes[first], counts


def _draw(random: "np.random.Generator", counts: NDArray[np.intp], size: int) -> NDArray[Any]:
    """How often each kind of cluster occurs in each of `size` resamples."""
    clusters, kinds = int(counts.sum()), len(counts)
    if clusters > 8 * kinds:
        return random.multinomial(clusters, counts / clusters, size)
    # A multinomial draw costs about eight plain picks for each kind.
    picks = random.choice(np.repeat(np.arange(kinds), counts), (size, clusters))
    picks += np.arange(size)[:, None] * kinds
    return np.bincount(picks.ravel(), minlength=size * kinds).reshape(size, kinds)
