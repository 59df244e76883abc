"""Tables with one row for each text: the training and test files."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Task
from politicit.errors import reading
from politicit.saving import csv_bytes
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST, TRAIN, locate_table
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.tables.validate import gold_columns, read_gold

if TYPE_CHECKING:
    from pandas import DataFrame

SPACES_AND_CONTROLS = bytes([*range(0x21), 0x7F])
# Controls, marks of direction, joiners, fillers and variation selectors.
INVISIBLE = re.compile(
    "[\x80-\x9f\xad\u034f\u061c\u115f\u1160\u1680\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u2028-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff]"
)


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
        return self._columns(self.labels.as_text())

    def _columns(self, of_items: Mapping[str, NDArray[np.object_]]) -> dict[str, list[Any]]:
        task, items = self.labels.task, self.labels.ids.find(self.ids)
        coded = {name: cells[items].tolist() for name, cells in of_items.items()}
        return {task.id_column: self.ids, **coded, **self.context, task.text_column: self.texts}

    def as_csv(self) -> bytes:
        """The table as a file that reads back unchanged."""
        columns = self.columns()
        body = csv_bytes(zip(*columns.values(), strict=True))
        # A text's later lines may look like rows. A quoted header says that they are none.
        has_line_breaks = body.count(b"\n") > len(self.ids)
        return csv_bytes([columns], quote_all=has_line_breaks) + body

    def frame(self) -> "DataFrame":
        """The table as a model gets it. Its `attrs` say what the columns are."""
        import pandas as pd

        columns, roles = self.frame_parts()
        frame = pd.DataFrame(columns)
        frame.attrs.update(roles)
        return frame

    def frame_parts(self) -> tuple[dict[str, list[Any]], dict[str, Any]]:
        """The columns and the `attrs` of `frame`, for a process that need not import pandas."""
        task = self.labels.task
        roles: dict[str, Any] = {
            "id_column": task.id_column,
            "label_columns": task.label_columns,
            "test_set_column": task.test_sets.column if task.test_sets else None,
            "context_columns": list(task.context_columns),
            "text_column": task.text_column,
            "unscored": {},
            "ranges": {},
            "implies": {},
        }
        for subtask in task.subtasks:
            rules = {other: dict(pairs) for other, pairs in subtask.implies.items()}
            roles["implies"][subtask.name] = rules
            for role, columns in subtask.roles().items():
                roles[role].update(columns)
        return self._columns(self.labels.as_data()), roles

    def only(self, wanted: Iterable[str]) -> "Texts":
        """The rows of some items."""
        labels = self.labels.only(wanted)
        return self._take(np.flatnonzero(labels.ids.find(self.ids) >= 0).tolist(), labels)

    def without(self, unwanted: Iterable[bool]) -> "Texts":
        """Less the rows that are marked, and any item that this leaves empty."""
        rows = [row for row, is_unwanted in enumerate(unwanted) if not is_unwanted]
        if len(rows) == len(self.texts):
            return self
        return self._take(rows, self.labels.only(self.ids[row] for row in rows))

    def without_labels(self) -> "Texts":
        return replace(self, labels=self.labels.without_labels())

    def in_hash_order(self) -> "Texts":
        """Ordered by a hash of id and text, so that order says nothing even to us."""
        keys = list(map(content_hash, self.ids, self.texts, *self.context.values()))
        return self._take(sorted(range(len(keys)), key=keys.__getitem__), self.labels)

    @cached_property
    def text_keys(self) -> list[bytes]:
        """What each row's text is compared by."""
        return list(map(text_key, self.texts))

    def _take(self, rows: list[int], labels: Labels) -> "Texts":
        def take(cells: list[str]) -> list[str]:
            return [cells[row] for row in rows]

        context = {name: take(cells) for name, cells in self.context.items()}
        return Texts(take(self.ids), take(self.texts), labels, context)


def text_key(text: str) -> bytes:
    """The same for copies of a text that differ in spacing, letter case or what does not show."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", INVISIBLE.sub("", text))
    return text.casefold().encode(errors="ignore").translate(None, SPACES_AND_CONTROLS)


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
        for name, column in cells.items():
            column += rows.cells[name]

    labels = read_gold(table, task, collect)
    return Texts(cells.pop(task.id_column), cells.pop(task.text_column), labels, cells)
