"""The task: which columns a table has, which labels they may hold, and how they are scored."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, TypeVar, cast

from politicit.metrics import DEFAULT_METRIC, Floats, Metric, OwnMetric
from politicit.wording import capitalized, listing, plural

DEFAULT_ITEM = "cluster"
# Not with exactly three zeros, which may be thousands.
DECIMAL = re.compile(r"[-+]?[0-9]+[.,](?!000$)[0-9]+(?:[eE][-+]?[0-9]{1,2})?|[-+]?0\.000")


class Cell(NamedTuple):
    """One subtask in one test set, by their positions. It is scored, or entered, as a whole."""

    subtask: int
    test_set: int


Value = TypeVar("Value", float, Floats)


def mean_of(values: Mapping[Cell, Value]) -> Value:
    """The plain mean over the subtasks, of each one's plain mean over its test sets."""
    by_subtask: dict[int, list[Any]] = {}
    for (subtask, _), value in values.items():
        by_subtask.setdefault(subtask, []).append(value)
    means = [sum(scores) / len(scores) for scores in by_subtask.values()]
    return cast(Value, sum(means) / len(means))


def fold(name: str) -> str:
    """The form in which headers and labels are compared: `Moderate-Left` is `moderate_left`."""
    plain = unicodedata.normalize("NFC", name.strip().casefold())
    # Only between other characters: "-" and "--" are labels of their own.
    return re.sub(r"(?<=[^\s_-])[\s_-]++(?=.)", "_", plain)


@dataclass(frozen=True)
class LabelColumn:
    """A column of a table that holds one of a few values."""

    name: str
    values: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Every accepted spelling, folded, with the position of its value."""
        named = {value: value for value in self.values} | dict(self.aliases)
        return {fold(name): self.values.index(value) for name, value in named.items()}

    def code_of(self, cell: str) -> int | None:
        """The position of the value that a cell means, if it means one."""
        code = self.spellings.get(fold(cell))
        if code is None and DECIMAL.fullmatch(cell.strip()):
            return self._whole_numbers.get(float(cell.replace(",", ".")))
        return code

    @cached_property
    def _whole_numbers(self) -> dict[float, int]:
        """The values that pandas or numpy may have written as 1.0, unless two would be alike."""
        whole = [value for value in self.values if re.fullmatch(r"[-+]?[0-9]{1,15}", value)]
        codes = {float(value): self.values.index(value) for value in whole}
        return codes if len(codes) == len(whole) else {}


@dataclass(frozen=True)
class Subtask:
    """One thing to predict. Its fields are the keys of competition.yaml."""

    name: str
    title: str
    labels: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """In place of `labels`, for a multi-label subtask: a 0/1 column for each class."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    implies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each other subtask, the label there that follows from a label here."""
    metric: Metric | OwnMetric = DEFAULT_METRIC
    scored_labels: tuple[str, ...] = ()
    unscored: str = ""
    """A further value. Items that have it in the gold do not count here."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.columns or self.labels

    @property
    def column(self) -> str:
        """Its column or columns, for a page."""
        return ", ".join(self.columns) or self.name

    @cached_property
    def label_columns(self) -> tuple[LabelColumn, ...]:
        if self.columns:
            flags = {"false": "0", "true": "1"}
            return tuple(LabelColumn(name, ("0", "1"), flags) for name in self.columns)
        values = (*self.labels, self.unscored) if self.unscored else self.labels
        return (LabelColumn(self.name, values, self.aliases),)

    def label_of(self, codes: Iterable[int]) -> str:
        """An item's label from its codes; if multi-label, the classes that it has."""
        if self.columns:
            return " + ".join(compress(self.columns, codes)) or "(no class)"
        return self.label_columns[0].values[next(iter(codes))]

    @property
    def key(self) -> str:
        """The name of this subtask's score."""
        return f"{self.name}_{self.metric.in_key}"

    @property
    def metric_title(self) -> str:
        """The metric with the classes that it covers, as in "macro-F1 of against, favor"."""
        title, scored = self.metric.title, self.scored_labels
        if len(scored) == 1:
            title = "F1" if self.metric.is_f1 else title.removeprefix("macro ")
            return f"{title} of class {scored[0]}"
        if len(scored) > 3:
            return f"{title} of {len(scored)} classes"
        return f"{title} of {listing(scored)}" if scored else title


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
    """What participants predict. Its fields are the keys of competition.yaml's `task` block."""

    id_column: str
    subtasks: tuple[Subtask, ...]
    text_column: str = "tweet"
    id_aliases: tuple[str, ...] = ()
    item: str = DEFAULT_ITEM
    """What one id stands for."""
    context_columns: tuple[str, ...] = ()
    test_sets: TestSets | None = None
    partial_entries: bool = False

    @property
    def items(self) -> str:
        return plural(self.item)

    @cached_property
    def columns(self) -> tuple[LabelColumn, ...]:
        return tuple(column for subtask in self.subtasks for column in subtask.label_columns)

    @property
    def label_columns(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def set_columns(self) -> tuple[LabelColumn, ...]:
        """The test-set column, if there is one."""
        return (LabelColumn(self.test_sets.column, self.test_sets.names),) if self.test_sets else ()

    @property
    def set_names(self) -> tuple[str, ...]:
        """A task without test sets has one, with no name."""
        return self.test_sets.names if self.test_sets else ("",)

    @property
    def input_columns(self) -> list[str]:
        """What a test file has after the id."""
        return [*(c.name for c in self.set_columns), *self.context_columns, self.text_column]

    def subtask(self, name: str) -> Subtask:
        return next(subtask for subtask in self.subtasks if subtask.name == name)

    def span(self, subtask: Subtask) -> slice:
        """Where a subtask's columns lie among the label columns."""
        start = self.label_columns.index(subtask.label_columns[0].name)
        return slice(start, start + len(subtask.label_columns))

    def unlabelled(self) -> "Task":
        """The task as a test file has it: no subtask."""
        return replace(self, subtasks=())

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        """The leaderboard score, each subtask's, and then each subtask's on each test set."""
        sets = range(len(self.set_names))
        subtasks = [
            Measure(s.key, s.title, s.metric_title, tuple(Cell(at, own) for own in sets))
            for at, s in enumerate(self.subtasks)
        ]
        by_set = [
            Measure(f"{whole.key}_{name}", f"{whole.title}: {name}", whole.metric_title, (cell,))
            for whole in subtasks
            for name, cell in zip(self.set_names, whole.cells, strict=True)
            if self.test_sets
        ]
        key = "mean_f1" if all(subtask.metric.is_f1 for subtask in self.subtasks) else "mean"
        cells = tuple(cell for measure in subtasks for cell in measure.cells)
        if len(cells) == 1:
            overall = replace(subtasks[0], key=key)
        else:
            overall = Measure(key, "Mean", f"mean {self.metric_title or 'score'}", cells)
        return (overall, *subtasks, *by_set)

    @property
    def shown_measures(self) -> tuple[Measure, ...]:
        """The measures without any that only repeats an earlier one."""
        first: dict[tuple[Cell, ...], Measure] = {}
        return tuple(m for m in self.measures if first.setdefault(m.cells, m) is m)

    @property
    def metric_title(self) -> str:
        """The metric of every subtask; nothing if they differ."""
        titles = {subtask.metric_title for subtask in self.subtasks}
        return titles.pop() if len(titles) == 1 else ""

    def heading(self, measure: Measure) -> str:
        """A measure's name beside the others'. Between them, these name every metric."""
        if measure is self.measures[0]:
            return capitalized(measure.metric_title)
        return measure.title if self.metric_title else f"{measure.title} ({measure.metric_title})"

    def cell_title(self, cell: Cell) -> str:
        title = self.subtasks[cell.subtask].title
        return f"{title}: {self.set_names[cell.test_set]}" if self.test_sets else title

    def worst_scores(self) -> dict[str, float]:
        """By score key, the worst that a run can do. A leaderboard shows it for no score."""
        return {
            measure.key: mean_of(
                {cell: self.subtasks[cell.subtask].metric.worst for cell in measure.cells}
            )
            for measure in self.measures
        }
