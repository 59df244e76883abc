"""Intervals and paired tests for every board, all from one set of resamples."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Cell
from politicit.metrics import Floats, OwnMetric
from politicit.scoring.bootstrap import affordable, interval, resample
from politicit.scoring.scores import DECIMALS
from politicit.tables.labels import Labels

RESAMPLES = 10_000
ALPHA = 0.05
RESAMPLES_FOR_EACH_PAIR = 25  # The smallest corrected p is then 0.04.
OWN_RESAMPLES, MOST_OWN_RESAMPLES = 1_000, 5_000  # Each calls the organizer's function.

Progress = Callable[[int, int], object]
Figure = tuple[tuple[Labels, Cell], ...]
"""A score on a board: the mean over some cells, each of some run."""


def shared_ranks(scores: Floats) -> NDArray[np.intp]:
    """1, 2, 2, 4 along the last axis, at the leaderboard's precision."""
    rounded = scores.round(DECIMALS)
    return np.asarray(1 + (rounded[..., None, :] > rounded[..., None]).sum(axis=-1))


class PairedTests:
    """Compares the ranked figures of one board over resamples, which come in chunks."""

    def __init__(self, figures: Sequence[Figure], observed: Sequence[float]) -> None:
        self.figures, self._observed = figures, np.array(observed)
        self.resamples = 0
        self._first, self._second = np.triu_indices(len(figures), 1)
        self._extreme = np.zeros(len(self._first))
        self._ranks = [np.zeros((0, len(figures)), np.int16)]

    @property
    def needed(self) -> int:
        return RESAMPLES_FOR_EACH_PAIR * len(self._first)

    def add(self, scores: Floats) -> None:
        """Shaped (resample, figure). A resample in which a figure has no value is passed over."""
        scores = scores[~np.isnan(scores).any(axis=1)]
        centred, first, second = (scores - self._observed).T, self._first, self._second
        gaps = np.abs(self._observed[first] - self._observed[second]) - 1e-12  # For rounding.
        self._extreme += (np.abs(centred[first] - centred[second]) >= gaps[:, None]).sum(axis=1)
        if self.resamples < RESAMPLES:
            self._ranks.append(shared_ranks(scores[: RESAMPLES - self.resamples]).astype(np.int16))
        self.resamples += len(scores)

    def rank_intervals(self) -> list[list[int]]:
        ranks = np.concatenate(self._ranks)
        return interval(ranks).tolist() if ranks.size else [[] for _ in self.figures]

    def p_values(self) -> tuple[Floats, Floats]:
        """Square tables of p, as it is and with Holm's correction."""
        rounded, first, second = self._observed.round(DECIMALS), self._first, self._second
        p = np.where(
            rounded[first] == rounded[second], 1, (self._extreme + 1) / (self.resamples + 1)
        )
        tables = np.ones((2, len(rounded), len(rounded)))
        tables[:, first, second] = tables[:, second, first] = p, holm(p)
        return tables[0], tables[1]


def measure(
    gold: Labels, figures: Iterable[Figure], tests: Sequence[PairedTests], progress: Progress
) -> Mapping[Figure, list[float]]:
    """Each figure's interval. The tests, whose figures must be among them, are filled too."""
    places = {figure: at for at, figure in enumerate(dict.fromkeys(figures))}
    runs = {run: at for at, run in enumerate(dict.fromkeys(r for f in places for r, _ in f))}
    indexes = [np.transpose([(runs[run], *cell) for run, cell in figure]) for figure in places]
    own = {at for at, s in enumerate(gold.task.subtasks) if isinstance(s.metric, OwnMetric)}
    slow = [t.needed for t in tests if any(c[0] in own for f in t.figures for _, c in f)]
    own_resamples = max(affordable(OWN_RESAMPLES, gold), min(max([0, *slow]), MOST_OWN_RESAMPLES))
    resamples = max([RESAMPLES, *(test.needed for test in tests)])

    kept, done = [], 0
    for cells in resample(gold, list(runs), resamples, own_resamples):
        scores = np.stack([cells[:, *index].mean(axis=1) for index in indexes], axis=1)
        for test in tests:
            test.add(scores[:, [places[figure] for figure in test.figures]])
        if done < RESAMPLES:
            kept.append(scores[: RESAMPLES - done])
        done += len(scores)
        progress(done, resamples)
    return dict(zip(places, interval(np.concatenate(kept)).tolist(), strict=True))


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
