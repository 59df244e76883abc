"""Tables with one row per tweet: the training and test files of a data folder."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from politicit.config.task import Task
from politicit.errors import reading
from politicit.tables.delimited import Rows
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.locate import TEST, TRAIN, locate_table
from politicit.tables.validate import read_gold, table_columns, unlabelled

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class Tweets:
    ids: list[str]
    texts: list[str]
    clusters: Labels
    label_columns_found: tuple[str, ...] = ()
    """Label columns that the file has although it was read without labels."""

    def columns(self) -> dict[str, list[str]]:
        """The id first, then any labels, and the text last."""
        task = self.clusters.task
        columns = {task.id_column: self.ids}
        for subtask in task.subtasks:
            label_of = dict(zip(self.clusters.ids, self.clusters.names(subtask), strict=True))
            columns[subtask.column] = [label_of[cluster] for cluster in self.ids]
        return columns | {task.text_column: self.texts}

    def rows(self) -> Iterator[Iterable[str]]:
        columns = self.columns()
        yield list(columns)
        yield from zip(*columns.values(), strict=True)

    def frame(self) -> "DataFrame":
        """The table as a model gets it. `attrs["implies"]` repeats the task's `implies`."""
        import pandas as pd

        frame = pd.DataFrame(self.columns())
        frame.attrs["implies"] = {
            subtask.column: {other: dict(pairs) for other, pairs in subtask.implies.items()}
            for subtask in self.clusters.task.subtasks
        }
        return frame

    def only(self, wanted: Iterable[str]) -> "Tweets":
        """The tweets of some clusters."""
        clusters = self.clusters.only(wanted)
        return self._take(np.flatnonzero(clusters.ids.find(self.ids) >= 0).tolist(), clusters)

    def without_labels(self) -> "Tweets":
        task, ids, codes = self.clusters.task, self.clusters.ids, self.clusters.codes
        return Tweets(self.ids, self.texts, Labels(unlabelled(task), ids, codes[:, :0]))

    def in_hash_order(self) -> "Tweets":
        """Ordered by a hash of id and text, so that order says nothing even to us."""
        keys = list(map(content_hash, self.ids, self.texts))
        return self._take(sorted(range(len(keys)), key=keys.__getitem__), self.clusters)

    def _take(self, rows: list[int], clusters: Labels) -> "Tweets":
        return Tweets([self.ids[at] for at in rows], [self.texts[at] for at in rows], clusters)


def content_hash(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(), digest_size=16).hexdigest()


def texts_hash(*tables: Tweets) -> str:
    """Changes with any text, but not with their order or how often they occur."""
    digest = hashlib.sha256()
    for text in sorted({text for tweets in tables for text in tweets.texts}):
        digest.update(text.strip().encode() + b"\0")
    return digest.hexdigest()[:32]


def read_tweets(path: Path, task: Task, *, labelled: bool = True) -> Tweets:
    ids: list[str] = []
    texts: list[str] = []
    found: set[str] = set()
    unwanted = [] if labelled else task.label_columns

    def collect(rows: Rows) -> None:
        ids.extend(rows.cells[task.id_column])
        texts.extend(rows.cells[task.text_column])
        found.update(rows.cells.keys() & unwanted)

    extra = [Column(task.text_column, is_text=True)]
    extra += [Column(name, required=False) for name in unwanted]
    with reading(path):
        file = locate_table(path, TRAIN if labelled else TEST, table_columns(task))
        clusters = read_gold(file, task if labelled else unlabelled(task), extra, collect)
    return Tweets(ids, texts, clusters, tuple(sorted(found)))
