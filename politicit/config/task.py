"""The task: which columns a table has, which answers they may hold, and how they are scored."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from politicit.config.subtask import Subtask
from politicit.kinds.codes import Codes, Floats
from politicit.kinds.column import AnswerColumn
from politicit.kinds.kind import Strata
from politicit.kinds.label_column import LabelColumn
from politicit.metrics.metric import Metric, Question
from politicit.wording import capitalized, fold, listing, plural

DEFAULT_ITEM = "cluster"

Value = TypeVar("Value", float, Floats)


class Cell(NamedTuple):
    """One subtask in one test set, by their positions. It is scored, or entered, as a whole."""

    subtask: int
    test_set: int


def mean_of(values: Mapping[Cell, Value]) -> Value:
    """The plain mean over the subtasks, of each one's plain mean over its test sets."""
    by_subtask: dict[int, list[Any]] = {}
    for cell, value in values.items():
        by_subtask.setdefault(cell.subtask, []).append(value)
    means = [sum(scores) / len(scores) for scores in by_subtask.values()]
    return cast(Value, sum(means) / len(means))


def track_mark(name: str) -> str:
    """A hash of a track's name. A kit holds its own track alone, and names no other."""
    return f"x{zlib.crc32(fold(name).encode(errors='replace')):08x}"


@dataclass(frozen=True)
class TestSets:
    """Parts of the test data that are scored apart, and the public column that names them."""

    column: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Measure:
    """One figure in scores.json: the mean of some cells' scores."""

    key: str
    title: str
    metric_title: str
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Task:
    """What participants predict. Its fields are the keys of competition.yaml's `task` block.

    Whatever those say, it has test sets and parts. A plain task has one of each.
    """

    id_column: str
    subtasks: tuple[Subtask, ...]
    text_column: str = "tweet"
    id_aliases: tuple[str, ...] = ()
    item: str = DEFAULT_ITEM
    """What one id stands for."""
    context_columns: tuple[str, ...] = ()
    test_sets: TestSets | None = None
    partial_entries: bool = False
    track: str = ""
    """The name of the track whose task this is. Without tracks it is empty."""
    other_tracks: tuple[str, ...] = ()
    """Their `track_mark`s, by which a run for one of them is not taken for this one's."""

    @property
    def items(self) -> str:
        return plural(self.item)

    @cached_property
    def columns(self) -> tuple[AnswerColumn, ...]:
        """The columns that hold answers, in the order of the subtasks."""
        return tuple(column for subtask in self.subtasks for column in subtask.kind.columns)

    @property
    def label_columns(self) -> list[str]:
        """The names of `columns`."""
        return [column.name for column in self.columns]

    @property
    def listed_columns(self) -> tuple[LabelColumn, ...]:
        """The columns whose answers can be listed, which `implies` and `corpus` need."""
        return tuple(column for column in self.columns if isinstance(column, LabelColumn))

    @cached_property
    def code_type(self) -> np.dtype[Any]:
        """The type of integer that holds every column's codes."""
        return np.result_type(np.int16, *(column.code_type for column in self.columns))

    @cached_property
    def set_columns(self) -> tuple[LabelColumn, ...]:
        """The column that names the test sets, if the files have one."""
        if self.test_sets is None:
            return ()
        return (LabelColumn(self.test_sets.column, self.test_sets.names, noun="test set"),)

    @property
    def set_names(self) -> tuple[str, ...]:
        """The test sets. If the configuration names none, there is one with no name."""
        return self.test_sets.names if self.test_sets else ("",)

    def in_test_set(self, position: int) -> str:
        """Words that place something in a test set. The only one needs none."""
        name = self.set_names[position]
        return f" in the test set {name}" if name else ""

    @property
    def input_columns(self) -> list[str]:
        """What a test file has after the id."""
        set_columns = [column.name for column in self.set_columns]
        return [*set_columns, *self.context_columns, self.text_column]

    def subtask(self, name: str) -> Subtask:
        return next(subtask for subtask in self.subtasks if subtask.name == name)

    def span(self, subtask: Subtask) -> slice:
        """Where a subtask's columns lie among the task's."""
        start = self._places[subtask.kind.columns[0].name]
        return slice(start, start + len(subtask.kind.columns))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {column.name: place for place, column in enumerate(self.columns)}

    def question(self, subtask: Subtask) -> Question:
        """A subtask as its metric sees it."""
        return Question(subtask.kind, self.columns, self.span(subtask))

    def strata(self, codes: Codes) -> Strata:
        """Some items' answers, with each column as a few classes."""
        each = [subtask.kind.strata(codes[:, self.span(subtask)]) for subtask in self.subtasks]
        columns = [column for strata in each for column in strata.columns]
        return Strata(columns, np.hstack([strata.codes for strata in each]).astype(np.int16))

    @cached_property
    def by_test_set(self) -> tuple["Task", ...]:
        """The task as each test set has it: without the columns that are not asked there."""
        tasks = []
        for name in self.set_names:
            subtasks = tuple(subtask.asked_in(name) for subtask in self.subtasks)
            tasks.append(self if subtasks == self.subtasks else replace(self, subtasks=subtasks))
        return tuple(tasks)

    @cached_property
    def asked(self) -> NDArray[np.bool_]:
        """For each test set, whether each of `columns` is asked there."""
        names = self.label_columns
        kept = [set(task.label_columns) for task in self.by_test_set]
        return np.array([[name in in_set for name in names] for in_set in kept], bool)

    @cached_property
    def partly_asked(self) -> list[str]:
        """The columns that some test set does without."""
        by_column = zip(self.label_columns, self.asked.T, strict=True)
        return [name for name, in_sets in by_column if not in_sets.all()]

    def subtask_in(self, cell: Cell) -> Subtask:
        """A cell's subtask, as its test set has it."""
        return self.by_test_set[cell.test_set].subtasks[cell.subtask]

    def unlabelled(self) -> "Task":
        """The task as a test file has it: no subtask."""
        return replace(self, subtasks=())

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Each subtask in each test set."""
        subtasks, test_sets = range(len(self.subtasks)), range(len(self.set_names))
        return tuple(Cell(subtask, test_set) for subtask in subtasks for test_set in test_sets)

    def cell_title(self, cell: Cell) -> str:
        title, test_set = self.subtasks[cell.subtask].title, self.set_names[cell.test_set]
        return f"{title}: {test_set}" if test_set else title

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        """The leaderboard score, each subtask's, and then each subtask's in each named test set."""
        wholes, in_test_sets = [], []
        for position, subtask in enumerate(self.subtasks):
            cells = tuple(Cell(position, test_set) for test_set in range(len(self.set_names)))
            wholes.append(Measure(subtask.key, subtask.title, subtask.metric_title, cells))
            for cell, test_set in zip(cells, self.set_names, strict=True):
                if test_set:
                    key, title = f"{subtask.key}_{test_set}", self.cell_title(cell)
                    in_test_sets.append(Measure(key, title, subtask.metric_title, (cell,)))
        key = "mean_f1" if all(subtask.metric.is_f1 for subtask in self.subtasks) else "mean"
        if len(self.cells) == 1:
            overall = replace(wholes[0], key=key)
        else:
            overall = Measure(key, "Mean", f"mean {self.metric_title or 'score'}", self.cells)
        return (overall, *wholes, *in_test_sets)

    @property
    def shown_measures(self) -> tuple[Measure, ...]:
        """The measures without any that only repeats an earlier one."""
        first: dict[tuple[Cell, ...], Measure] = {}
        for measure in self.measures:
            first.setdefault(measure.cells, measure)
        return tuple(first.values())

    @cached_property
    def parts(self) -> tuple[Measure, ...]:
        """What a run enters whole or not at all: the task, or with partial entries each cell."""
        if not self.partial_entries:
            return self.measures[:1]
        of_one_cell = {measure.cells: measure for measure in self.measures}
        return tuple(of_one_cell[(cell,)] for cell in self.cells)

    @property
    def metric_title(self) -> str:
        """The metric of every subtask; nothing if they differ."""
        titles = {subtask.metric_title for subtask in self.subtasks}
        return titles.pop() if len(titles) == 1 else ""

    def explanations(self, measure: Measure) -> dict[str, list[str]]:
        """The paragraphs that explain a measure's metrics, each under its subtasks' titles."""
        titles: dict[Metric, list[str]] = {}
        for place in dict.fromkeys(cell.subtask for cell in measure.cells):
            titles.setdefault(self.subtasks[place].metric, []).append(self.subtasks[place].title)
        explained = {}
        for metric, of_subtasks in titles.items():
            paragraphs = metric.explanation
            if paragraphs:
                explained[f"The metric for {listing(of_subtasks)}"] = paragraphs
        return explained

    def heading(self, measure: Measure) -> str:
        """A measure's name beside the others'. Between them, these name every metric."""
        if measure is self.measures[0]:
            return capitalized(measure.metric_title)
        return measure.title if self.metric_title else f"{measure.title} ({measure.metric_title})"

    @property
    def higher_is_better(self) -> bool:
        """The same for every subtask, or they would have no mean."""
        return all(subtask.metric.higher_is_better for subtask in self.subtasks)

    def merit(self, score: Value) -> Value:
        """A score as a figure of which more is better. Whatever orders scores goes by this."""
        return score if self.higher_is_better else -score

    def worst_scores(self) -> dict[str, float]:
        """By score key, the worst that a run can do. A leaderboard shows it for no score."""
        worst = {}
        for measure in self.measures:
            by_cell = {cell: self.subtasks[cell.subtask].worst for cell in measure.cells}
            worst[measure.key] = mean_of(by_cell)
        return worst
