"""Items and their answers, held as codes."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.config.implied import linked_columns
from politicit.config.subtask import Subtask
from politicit.config.task import Cell, Task
from politicit.kinds.codes import NOT_ENTERED, Codes, Positions
from politicit.kinds.kind import Strata
from politicit.tables.ids import Ids
from politicit.wording import count


@dataclass(frozen=True, eq=False)
class Labels:
    """The gold answers or the predictions of some items."""

    task: Task
    ids: Ids
    codes: Codes
    """A row for each id and a column for each of the task's. A run may have NOT_ENTERED.

    Where a column is not asked, some answer stands in, and means nothing.
    """
    sets: Codes
    """The position of each id's test set."""
    notes: tuple[str, ...] = ()
    """What was put right in reading the file."""
    doubts: tuple[str, ...] = ()
    """What may have been misread, so that its reader must be told."""
    withdrawn: frozenset[str] = frozenset()
    """Further ids that a run may answer or not."""

    @classmethod
    def in_one_set(cls, task: Task, ids: Ids, codes: Codes) -> "Labels":
        return cls(task, ids, codes, np.zeros(len(ids), np.int16))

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
        codes, sets = self.codes[rows], self.sets[rows]
        return Labels(self.task, wanted, codes, sets, withdrawn=self.withdrawn)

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
    def set_rows(self) -> list[slice | Positions]:
        """The rows of each test set."""
        test_sets = len(self.task.set_names)
        if test_sets == 1:
            return [slice(None)]  # A slice copies nothing.
        return [np.flatnonzero(self.sets == position) for position in range(test_sets)]

    def of(self, subtask: Subtask) -> Codes:
        """The codes of one subtask."""
        return self.codes[:, self.task.span(subtask)]

    def in_set(self, test_set: int) -> Codes:
        """The codes of one test set, in the columns that are asked there."""
        codes, asked = self.codes[self.set_rows[test_set]], self.task.asked[test_set]
        return codes if asked.all() else codes[:, asked]

    def cell(self, cell: Cell) -> Codes:
        """The codes of one subtask in one test set, in the columns that are asked there."""
        span = self.task.span(self.task.subtasks[cell.subtask])
        codes = self.codes[self.set_rows[cell.test_set], span]
        asked = self.task.asked[cell.test_set, span]
        return codes if asked.all() else codes[:, asked]

    @cached_property
    def blanked(self) -> Codes:
        """The codes, with NOT_ENTERED where a column is not asked."""
        if self.task.asked.all():
            return self.codes
        return np.where(self.task.asked[self.sets], self.codes, NOT_ENTERED)

    def column(self, name: str) -> Codes:
        return self.codes[:, self.task.label_columns.index(name)]

    @cached_property
    def entered(self) -> tuple[Cell, ...]:
        """The cells that have answers. A cell has all of them or none."""
        return tuple(cell for cell in self.task.cells if (self.cell(cell)[:1] != NOT_ENTERED).any())

    @cached_property
    def counting(self) -> frozenset[Cell]:
        """Of gold answers: the cells in which any item counts. No other is part of a mean."""
        kinds = [subtask.kind for subtask in self.task.subtasks]
        return frozenset(
            cell for cell in self.entered if kinds[cell.subtask].counted(self.cell(cell)).any()
        )

    @cached_property
    def strata(self) -> Strata:
        """Of gold answers: each column as a few classes, for splitting and auditing the data."""
        return self.task.strata(self.codes)

    def as_text(self) -> dict[str, NDArray[np.object_]]:
        """The answers, and then any test-set column. What was not entered is empty."""
        answers = zip(self.task.columns, self.blanked.T, strict=True)
        texts = {column.name: column.texts(codes) for column, codes in answers}
        return texts | self._set_names()

    def as_data(self) -> dict[str, NDArray[np.object_]]:
        """The same as a model gets it: labels as text, and numbers as floats."""
        answers = zip(self.task.columns, self.blanked.T, strict=True)
        data = {column.name: column.data(codes).astype(object) for column, codes in answers}
        return data | self._set_names()

    def _set_names(self) -> dict[str, NDArray[np.object_]]:
        return {column.name: column.texts(self.sets) for column in self.task.set_columns}

    def rows(self, *, with_sets: bool = True) -> list[tuple[str, ...]]:
        """The header and one row for each item, sorted by id so that order tells nothing."""
        columns = self.as_text()
        names = list(columns) if with_sets else self.task.label_columns
        body = zip(self.ids, *(columns[name] for name in names), strict=True)
        return [(self.task.id_column, *names), *sorted(body)]

    def contradictions(self) -> Iterator[tuple[str, str, Positions]]:
        """Pairs of columns that break `implies`, with the rows in which they do."""
        columns = linked_columns(self.task)
        for subtask in self.task.subtasks:
            for other, pairs in subtask.implies.items():
                is_broken = [
                    [pairs.get(label, implied) != implied for implied in columns[other].values]
                    for label in columns[subtask.name].values
                ]
                padded = np.pad(is_broken, (0, 1))  # NOT_ENTERED points at the padding.
                rows = np.flatnonzero(padded[self.column(subtask.name), self.column(other)])
                if rows.size:
                    yield subtask.name, other, rows

    def digest(self) -> str:
        """A hash of ids and answers that no row order, spelling or file format changes."""
        rows = np.fromiter(map(zlib.crc32, map(str.encode, self.ids)), np.uint64, len(self))
        for codes in [*self.codes.T, *(self.sets for _ in self.task.set_columns)]:
            rows = rows * np.uint64(0x9E3779B97F4A7C15) + codes.astype(np.uint64)
        return hashlib.sha256(np.sort(rows).astype("<u8").tobytes()).hexdigest()[:16]
