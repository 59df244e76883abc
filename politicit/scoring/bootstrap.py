"""Intervals of scores and of ranks, from resampling whole items within each test set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.subtask import Subtask
from politicit.config.task import Cell, mean_of
from politicit.kinds.codes import Floats
from politicit.scoring.figures import LEAST_USABLE, Figure, Prepared, Progress, cells_of
from politicit.scoring.scores import DECIMALS
from politicit.version import SEED

MOST_OWN_ROWS = 2_000_000  # Resampled rows that the organizer's function gets for one run.
MOST_PATTERNS = 100_000  # With more, the resamples are fewer in proportion.
LEAST_RESAMPLES = 100
# With fewer classes, losing one makes a score jump, and the median of such resamples is no centre.
MANY_CLASSES = 20


class Bootstrap:
    """Some figures under the same resamples. One with an own metric gets only the first ones."""

    def __init__(
        self,
        prepared: Prepared,
        figures: Sequence[Figure],
        resamples: int,
        own_resamples: int,
        progress: Progress = lambda done, total: None,
    ) -> None:
        self._prepared = prepared
        patterns = sum(len(test_set.sizes) for test_set in prepared.sets.values())
        self._resamples = _fewer(resamples, resamples * MOST_PATTERNS // patterns)
        self._own_resamples = _fewer(own_resamples, MOST_OWN_ROWS // len(prepared.gold))
        self._samples = {figure: np.empty(self._planned(cells_of(figure))) for figure in figures}
        cells = {cell for figure in figures for cell in cells_of(figure)}
        total = max(map(len, self._samples.values()), default=0)
        random, step = np.random.default_rng(SEED), prepared.step()
        for done in range(0, total, step):
            size = min(step, total - done)
            self._keep(self._score_resamples(random, cells, done, size), done, size)
            progress(done + size, total)

    def interval(self, figure: Figure, score: float) -> list[float] | None:
        """The central 95%, widened to hold the score. None if an own metric failed too often.

        Each resample lacks some rare classes. With many of those, their mean is mostly too high or
        too low, so the interval is moved to where it has the score at its median.
        """
        samples = self._usable([figure])
        if samples is None:
            return None
        ends, ordered = central(samples)[0], np.sort(samples[:, 0])
        third, middle, two_thirds = (ordered[len(ordered) * n // 6] for n in (2, 3, 4))
        subtasks = [self._prepared.gold.task.subtasks[cell.subtask] for cell in cells_of(figure)]
        if third <= score <= two_thirds or not any(map(_averages_many_classes, subtasks)):
            return [min(float(ends[0]), score), max(float(ends[1]), score)]
        # Where a scale may end and no resample crosses, the interval does not cross.
        lowest, highest = min(ordered[0], score), max(ordered[-1], score)
        floor = max(end for end in (-np.inf, -1, 0) if end <= lowest)
        ceiling = np.inf
        if subtasks[0].metric.higher_is_better:
            ceiling = min(end for end in (1, 100, np.inf) if end >= highest)
        return list(np.clip(ends + score - middle, floor, ceiling).tolist())

    def rank_intervals(self, figures: Sequence[Figure]) -> list[list[int]] | None:
        """For the figures of one board, the central 95% of each one's ranks."""
        samples = self._usable(figures)
        if samples is None:
            return None
        ranks = shared_ranks(self._prepared.gold.task.merit(samples))
        return list(central(ranks).tolist())

    def resamples(self, figures: Sequence[Figure]) -> int:
        """How many resamples the intervals of these figures rest on."""
        samples = self._usable(figures)
        return 0 if samples is None else len(samples)

    def _usable(self, figures: Sequence[Figure]) -> Floats | None:
        """Shaped (resample, figure), without the resamples in which a figure has no value."""
        samples = np.column_stack([self._samples[figure] for figure in figures])
        usable = samples[~np.isnan(samples).any(axis=1)]
        return usable if len(usable) >= LEAST_USABLE * len(samples) else None

    def _planned(self, cells: Sequence[Cell]) -> int:
        return self._own_resamples if self._prepared.is_slow(cells) else self._resamples

    def _score_resamples(
        self, random: "np.random.Generator", cells: set[Cell], done: int, size: int
    ) -> dict[Cell, Floats]:
        """The scores of the cells that still want any, each shaped (run, resample)."""
        scores = {}
        for test_set, patterns in self._prepared.sets.items():
            weights = patterns.as_weights(_draw(random, patterns.sizes, size))
            for subtask, scorer in enumerate(patterns.scorers):
                cell = Cell(subtask, test_set)
                wanted = self._planned([cell]) - done
                if cell in cells and wanted > 0:
                    scores[cell] = scorer.scores(weights[:, :wanted])
        return scores

    def _keep(self, scores: dict[Cell, Floats], done: int, size: int) -> None:
        runs = self._prepared.runs
        for figure, samples in self._samples.items():
            wanted = min(size, len(samples) - done)
            if wanted > 0:
                by_cell = {cell: scores[cell][runs[run], :wanted] for run, cell in figure}
                samples[done : done + wanted] = mean_of(by_cell)


def shared_ranks(scores: Floats) -> NDArray[np.intp]:
    """1, 2, 2, 4 along the last axis, from the highest down, at the leaderboard's precision."""
    rounded = scores.round(DECIMALS)
    order = np.argsort(-rounded, axis=-1)
    ordered = np.take_along_axis(rounded, order, axis=-1)
    starts_a_rank = np.diff(ordered, axis=-1, prepend=np.inf) != 0
    places = np.where(starts_a_rank, np.arange(1, scores.shape[-1] + 1), 0)
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=-1), axis=-1)
    return ranks


def central(samples: NDArray[Any]) -> NDArray[Any]:
    """The ends of each column's central 95%, shaped (column, 2)."""
    # numpy.percentile would import numpy.ma, a tenth of the scorer's whole run.
    ordered = np.sort(samples, axis=0)
    tail = round(0.025 * (len(ordered) - 1))
    return np.column_stack([ordered[tail], ordered[-1 - tail]])


def _averages_many_classes(subtask: Subtask) -> bool:
    return subtask.metric.averages_classes and len(subtask.kind.classes) >= MANY_CLASSES


def _fewer(wanted: int, affordable: int) -> int:
    return min(wanted, max(LEAST_RESAMPLES, affordable))


def _draw(random: "np.random.Generator", sizes: NDArray[np.intp], resamples: int) -> NDArray[Any]:
    """How often each pattern occurs in each resample."""
    items, patterns = int(sizes.sum()), len(sizes)
    if items > 8 * patterns:
        return random.multinomial(items, sizes / items, resamples)
    # A multinomial draw costs about eight plain picks for each pattern.
    picks = random.integers(items, size=(resamples, items))
    if patterns < items:
        picks = np.repeat(np.arange(patterns), sizes)[picks]
    picks += np.arange(resamples)[:, None] * patterns
    return np.bincount(picks.ravel(), minlength=resamples * patterns).reshape(resamples, patterns)
