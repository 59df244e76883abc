"""The scores that statistics are wanted for, with the runs behind them prepared once."""

from collections.abc import Callable, Iterable

from politicit.config.task import Cell
from politicit.scoring.patterns import find_patterns
from politicit.tables.labels import Labels

STEP = 250  # Draws at a time: enough for a fast matrix product, few enough for the cache.
MOST_AT_ONCE = 1 << 22  # Weights, or results, which bounds the memory.
LEAST_USABLE = 0.95  # Of the draws. If an own metric fails on more, the rest say too little.

Figure = tuple[tuple[Labels, Cell], ...]
"""A score on a board: the mean over some cells, each of some run."""
Progress = Callable[[int, int], object]
"""Is told how many draws are done, and of how many."""


class Prepared:
    """The gold, and every run that some figures draw on."""

    def __init__(self, gold: Labels, figures: Iterable[Figure]) -> None:
        self.gold = gold
        self.runs: dict[Labels, int] = {}
        """Each run's position in what the scorers return."""
        for figure in figures:
            for run, _ in figure:
                self.runs.setdefault(run, len(self.runs))
        self.sets = find_patterns(gold, list(self.runs))

    def is_slow(self, cells: Iterable[Cell]) -> bool:
        """Whether any of the cells has a metric that is called anew for every score."""
        subtasks = self.gold.task.subtasks
        return any(subtasks[cell.subtask].metric.is_slow for cell in cells)

    def failure(self, cells: Iterable[Cell]) -> str:
        """How an own metric of these cells has failed, if one has."""
        failures = (self.sets[test_set].scorers[subtask].failure for subtask, test_set in cells)
        return next(filter(None, failures), "")

    def step(self, results: int = 1) -> int:
        """How many draws to make at a time, if each gives so many results."""
        widest = max(results, *(len(patterns.sizes) for patterns in self.sets.values()))
        return max(1, min(STEP, MOST_AT_ONCE // widest))


def cells_of(figure: Figure) -> list[Cell]:
    return [cell for _, cell in figure]
