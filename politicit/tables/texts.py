"""Tables with one row for each text: the training and test files."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from politicit.config.task import Task
from politicit.errors import reading
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST, TRAIN, locate_table
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.tables.validate import gold_columns, read_gold

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Texts:
    """Rows of text. Those with the same id make one item, which has one set of labels."""

    ids: list[str]
    texts: list[str]
    labels: Labels
    context: Mapping[str, list[str]] = field(default_factory=dict)
    label_columns_found: tuple[str, ...] = ()
    """Label columns that the file has although it was read without labels."""

    def columns(self) -> dict[str, list[str]]:
        """The id first, then any labels, any test set and any context, and the text last."""
        task, items = self.labels.task, self.labels.ids.find(self.ids)
        coded = {name: cells[items].tolist() for name, cells in self.labels.as_text().items()}
        return {task.id_column: self.ids, **coded, **self.context, task.text_column: self.texts}

    def rows(self) -> Iterator[Iterable[str]]:
        columns = self.columns()
        yield list(columns)
        yield from zip(*columns.values(), strict=True)

    def frame(self) -> "DataFrame":
        """The table as a model gets it. Its `attrs` say what the columns are."""
        import pandas as pd

        task, frame = self.labels.task, pd.DataFrame(self.columns())
        frame.attrs = {
            "id_column": task.id_column,
            "label_columns": task.label_columns,
            "test_set_column": task.test_sets.column if task.test_sets else None,
            "context_columns": list(task.context_columns),
            "text_column": task.text_column,
            "unscored": {s.name: s.unscored for s in task.subtasks if s.unscored},
            "implies": {
                subtask.name: {other: dict(pairs) for other, pairs in subtask.implies.items()}
                for subtask in task.subtasks
            },
        }
        return frame

    def only(self, wanted: Iterable[str]) -> "Texts":
        """The rows of some items."""
        labels = self.labels.only(wanted)
        return self._take(np.flatnonzero(labels.ids.find(self.ids) >= 0).tolist(), labels)

    def without(self, others: "set[bytes]") -> "Texts":
        """Less the rows whose `text_key` is among these, and any item that this leaves empty."""
        rows = [at for at, text in enumerate(self.texts) if text_key(text) not in others]
        if len(rows) == len(self.texts):
            return self
        return self._take(rows, self.labels.only(self.ids[at] for at in rows))

    def without_labels(self) -> "Texts":
        return replace(self, labels=self.labels.without_labels())

    def in_hash_order(self) -> "Texts":
        """Ordered by a hash of id and text, so that order says nothing even to us."""
        keys = list(map(content_hash, self.ids, self.texts, *self.context.values()))
        return self._take(sorted(range(len(keys)), key=keys.__getitem__), self.labels)

    def keys(self) -> set[bytes]:
        """What another table's texts are compared with. An empty text repeats nothing."""
        return set(map(text_key, self.texts)) - {b""}

    def _take(self, rows: list[int], labels: Labels) -> "Texts":
        def take(cells: list[str]) -> list[str]:
            return [cells[at] for at in rows]

        context = {name: take(cells) for name, cells in self.context.items()}
        return Texts(take(self.ids), take(self.texts), labels, context)


def text_key(text: str) -> bytes:
    """The same for copies of a text that differ in spacing or letter case."""
    return text.lower().encode().translate(None, b" \t\n\r")


def content_hash(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(), digest_size=16).hexdigest()


def text_columns(task: Task) -> list[Column]:
    inputs = [Column(name, is_text=True) for name in (*task.context_columns, task.text_column)]
    return gold_columns(task) + inputs


def load_texts(path: Path, task: Task, *, labelled: bool = True) -> Texts:
    """A training file, or without labels a test file."""
    unwanted = [] if labelled else task.label_columns
    task = task if labelled else task.unlabelled()
    columns = text_columns(task) + [Column(name, required=False) for name in unwanted]
    with reading(path):
        table = Table(locate_table(path, TRAIN if labelled else TEST, columns), columns)
        texts = read_texts(table, task)
    return replace(texts, label_columns_found=tuple(sorted(set(table.found) & set(unwanted))))


def read_texts(table: Table, task: Task) -> Texts:
    names: Sequence[str] = (task.id_column, task.text_column, *task.context_columns)
    cells: dict[str, list[str]] = {name: [] for name in names}

    def collect(rows: Rows) -> None:
        for name, own in cells.items():
            own += rows.cells[name]

    labels = read_gold(table, task, collect)
    return Texts(cells.pop(task.id_column), cells.pop(task.text_column), labels, cells)
