"""Items and their labels, held as small integers."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Cell, Subtask, Task
from politicit.tables.ids import Ids
from politicit.wording import count

Codes = NDArray[np.int16]
NOT_ENTERED = -1


@dataclass(frozen=True, eq=False)
class Labels:
    """The gold labels or the predictions of some items."""

    task: Task
    ids: Ids
    codes: Codes
    """A row for each id and a column for each label column: positions among its values.

    NOT_ENTERED where a run left a cell out.
    """
    sets: Codes = field(default_factory=lambda: np.zeros(0, np.int16))
    """Each id's test set. Empty if the task has none."""
    notes: tuple[str, ...] = ()
    """What was put right in reading the file."""
    doubts: tuple[str, ...] = ()
    """What may have been misread, so that its reader must be told."""
    withdrawn: frozenset[str] = frozenset()
    """Further ids that a run may answer or not."""

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def size(self) -> str:
        """How many items have a label, as in "453 clusters"."""
        labelled = (self.codes != NOT_ENTERED).any(axis=1).sum() if self.codes.size else len(self)
        return count(int(labelled), self.task.item)

    def only(self, ids: Iterable[str]) -> "Labels":
        """Some of these items, in the order given."""
        wanted = Ids(ids)
        rows = self.ids.find(wanted)
        sets = self.sets[rows] if self.task.test_sets else self.sets
        return Labels(self.task, wanted, self.codes[rows], sets, withdrawn=self.withdrawn)

    def without(self, withdrawn: frozenset[str]) -> "Labels":
        """The other items, once these are withdrawn."""
        if not withdrawn:
            return self
        kept = self.only(item for item in self.ids if item not in withdrawn)
        return replace(kept, notes=self.notes, doubts=self.doubts, withdrawn=withdrawn)

    def without_labels(self) -> "Labels":
        task, codes = self.task.unlabelled(), self.codes[:, :0]
        return Labels(task, self.ids, codes, self.sets, withdrawn=self.withdrawn)

    @cached_property
    def set_rows(self) -> list[slice | NDArray[np.intp]]:
        """The rows of each test set."""
        if not self.task.test_sets:
            return [slice(None)]
        return [np.flatnonzero(self.sets == at) for at in range(len(self.task.set_names))]

    def cell(self, cell: Cell) -> Codes:
        """The codes of one subtask in one test set."""
        return self.codes[
            self.set_rows[cell.test_set], self.task.span(self.task.subtasks[cell.subtask])
        ]

    @cached_property
    def entered(self) -> tuple[Cell, ...]:
        """The cells that have labels. A cell has all of them or none."""
        cells = self.task.measures[0].cells
        return tuple(cell for cell in cells if (self.cell(cell)[:1] != NOT_ENTERED).any())

    @cached_property
    def counting(self) -> frozenset[Cell]:
        """Of gold labels: the cells in which any item counts. No other is part of a mean."""
        cells = set()
        for cell in self.entered:
            subtask = self.task.subtasks[cell.subtask]
            if not subtask.unscored or (self.cell(cell) < len(subtask.labels)).any():
                cells.add(cell)
        return frozenset(cells)

    def column(self, name: str) -> Codes:
        return self.codes[:, self.task.label_columns.index(name)]

    def counts(self, subtask: Subtask) -> dict[str, int]:
        """How many items have each of a subtask's values, or each class if it is multi-label."""
        codes = self.codes[:, self.task.span(subtask)]
        names = subtask.columns or subtask.label_columns[0].values
        counts = codes.sum(0) if subtask.columns else np.bincount(codes[:, 0], minlength=len(names))
        return dict(zip(names, counts.tolist(), strict=True))

    def as_text(self) -> dict[str, NDArray[np.object_]]:
        """The label columns, and then any test-set column. What was not entered is empty."""
        columns = zip(
            self.task.columns + self.task.set_columns, [*self.codes.T, self.sets], strict=False
        )
        return {own.name: np.array([*own.values, ""], object)[codes] for own, codes in columns}

    def rows(self, *, with_sets: bool = True) -> list[tuple[str, ...]]:
        """The header and one row for each item, sorted by id so that order tells nothing."""
        columns = self.as_text()
        names = list(columns) if with_sets else self.task.label_columns
        body = zip(self.ids, *(columns[name] for name in names), strict=True)
        return [(self.task.id_column, *names), *sorted(body)]

    def contradictions(self) -> Iterator[tuple[str, str, NDArray[np.intp]]]:
        """Pairs of columns that break `implies`, with the rows in which they do."""
        for subtask in self.task.subtasks:
            for name, pairs in subtask.implies.items():
                values = [s.label_columns[0].values for s in (subtask, self.task.subtask(name))]
                broken = [[pairs.get(own, to) != to for to in values[1]] for own in values[0]]
                codes = self.column(subtask.name), self.column(name)
                # The padding is where NOT_ENTERED points.
                if (rows := np.flatnonzero(np.pad(broken, (0, 1))[codes])).size:
                    yield subtask.name, name, rows

    def digest(self) -> str:
        """A hash of ids and labels that no row order, spelling or file format changes."""
        rows = np.fromiter(map(zlib.crc32, map(str.encode, self.ids)), np.uint64, len(self))
        for codes in [*self.codes.T, *([self.sets] if self.task.test_sets else [])]:
            rows = rows * np.uint64(0x9E3779B97F4A7C15) + codes.astype(np.uint64)
        return hashlib.sha256(np.sort(rows).astype("<u8").tobytes()).hexdigest()[:16]


def distribution(splits: Mapping[str, Labels], *, shares: bool = False) -> list[list[str]]:
    """A table of items for each label and split, with its header.

    With `shares` it also has the totals, and each count's share of its split.
    """
    task = next(iter(splits.values())).task
    sizes = [len(labels) for labels in splits.values()]
    with_total = shares and len(splits) > 1

    def cells(counts: list[int], share: bool = shares) -> list[str]:
        pairs = [*zip(counts, sizes, strict=True), *[(sum(counts), sum(sizes))] * with_total]
        return [f"{n:,}" + f" ({n / size:.1%})" * share for n, size in pairs]

    groups = [(s.title, [own.counts(s) for own in splits.values()]) for s in task.subtasks]
    if task.test_sets:
        names = task.test_sets.names
        by_set = [np.bincount(own.sets, minlength=len(names)).tolist() for own in splits.values()]
        groups.append((task.test_sets.column, [dict(zip(names, n, strict=True)) for n in by_set]))
    rows = [["Subtask", "Label", *splits, *["Total"] * with_total]]
    for title, counts in groups:
        for at, label in enumerate(counts[0]):
            rows.append(["" if at else title, label, *cells([own[label] for own in counts])])
    return [*rows, [f"All {task.items}", "", *cells(sizes, False)]]
