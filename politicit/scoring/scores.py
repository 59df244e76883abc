"""A run's scores: each subtask in each test set, and the means of those."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.config.subtask import Subtask
from politicit.config.task import Cell, Measure, Task, mean_of
from politicit.kinds.codes import Codes
from politicit.kinds.counts import Counts
from politicit.kinds.kind import Grid, Matrix
from politicit.metrics.class_counts import macro_f1
from politicit.tables.labels import Labels

DECIMALS = 6  # The leaderboard's precision, at which ties are judged.


@dataclass(frozen=True, eq=False)
class Confusion:
    """How one subtask's gold answers were predicted."""

    subtask: Subtask
    truth: Codes
    said: Codes
    test_set: str = ""

    @cached_property
    def matrix(self) -> Matrix:
        """`grid` names its rows and columns."""
        return self.subtask.kind.matrix(self.truth, self.said)

    @property
    def grid(self) -> Grid:
        return self.subtask.kind.grid

    @cached_property
    def counts(self) -> Counts:
        """Of every row, scored or not."""
        return self.subtask.kind.counts(self.truth, self.said)

    @property
    def support(self) -> NDArray[np.intp]:
        return self.counts.gold

    @property
    def precision(self) -> NDArray[np.float64]:
        return self.counts.precision

    @property
    def recall(self) -> NDArray[np.float64]:
        return self.counts.recall

    @property
    def f1(self) -> NDArray[np.float64]:
        return self.counts.f1

    @property
    def macro_f1(self) -> float:
        return float(macro_f1(self.counts))


@dataclass(frozen=True)
class Scores:
    """A run's scores. What it did not enter counts as the metric's worst value.

    Example:
        scores = politicit.score(gold, predictions, task)
        scores.mean, scores.as_dict()["gender_f1"], scores.confusions[0].matrix
    """

    task: Task
    cells: Mapping[Cell, float]
    """The score of each subtask in each test set that the run entered, and that counts."""
    confusions: tuple[Confusion, ...]
    """In the order of `cells`."""
    counting: frozenset[Cell]
    """The cells in which any gold label counts. No other is part of a mean."""
    notes: tuple[str, ...] = ()

    @property
    def mean(self) -> float:
        """The leaderboard score."""
        return self.of(self.task.measures[0])

    mean_f1 = mean

    def of(self, measure: Measure) -> float:
        """The score under one key."""
        cells = self.cells_of(measure) or measure.cells
        return mean_of({cell: self.cells.get(cell, self._worst(cell)) for cell in cells})

    def merit(self, measure: Measure) -> float:
        """That score as a figure of which more is better."""
        return self.task.merit(self.of(measure))

    def cells_of(self, measure: Measure) -> list[Cell]:
        return [cell for cell in measure.cells if cell in self.counting]

    def has(self, measure: Measure) -> bool:
        """Whether the run entered all that the measure averages."""
        cells = self.cells_of(measure)
        return bool(cells) and all(cell in self.cells for cell in cells)

    def confusion(self, cell: Cell) -> Confusion:
        return self.confusions[list(self.cells).index(cell)]

    def as_dict(self) -> dict[str, float]:
        """Every score by its key, with the leaderboard score first."""
        return {measure.key: self.of(measure) for measure in self.task.measures}

    def on_leaderboard(self) -> dict[str, float]:
        """The contents of scores.json. Entering a part never shows worse than leaving it out."""
        if not self.task.partial_entries:
            return self.as_dict()
        cells = {}
        for cell, score in self.cells.items():
            cells[cell] = max(score, self._worst(cell), key=self.task.merit)
        return replace(self, cells=cells).as_dict()

    def _worst(self, cell: Cell) -> float:
        return self.task.subtasks[cell.subtask].worst


def compare(gold: Labels, predictions: Labels) -> Scores:
    """Score predictions that were read for the gold's ids."""
    task, cells, confusions = gold.task, {}, []
    for cell in predictions.entered:
        if cell not in gold.counting:
            continue
        subtask, as_asked = task.subtask_in(cell), task.by_test_set[cell.test_set]
        truth, said = gold.in_set(cell.test_set), predictions.in_set(cell.test_set)
        cells[cell] = subtask.metric.score(as_asked.question(subtask), truth, said)
        answers = gold.cell(cell), predictions.cell(cell)
        confusions.append(Confusion(subtask, *answers, task.set_names[cell.test_set]))
    return Scores(task, cells, tuple(confusions), gold.counting, predictions.notes)
