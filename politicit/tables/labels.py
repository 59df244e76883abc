"""Clusters and their labels, held as small integers."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Subtask, Task
from politicit.tables.ids import Ids

Codes = NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class Labels:
    task: Task
    ids: Ids
    codes: Codes
    """A row for each id and a column for each subtask, holding positions in `Subtask.labels`."""
    notes: tuple[str, ...] = ()
    """What was put right in reading the file."""
    doubts: tuple[str, ...] = ()
    """What may have been misread, so that its reader must be told."""

    def __len__(self) -> int:
        return len(self.ids)

    def only(self, ids: Iterable[str]) -> "Labels":
        """Some of these clusters, in the order given."""
        wanted = Ids(ids)
        return Labels(self.task, wanted, self.codes[self.ids.find(wanted)])

    def column(self, name: str) -> Codes:
        return self.codes[:, self.task.label_columns.index(name)]

    def names(self, subtask: Subtask) -> list[str]:
        return [subtask.labels[code] for code in self.column(subtask.column).tolist()]

    def counts(self, subtask: Subtask) -> dict[str, int]:
        counts = np.bincount(self.column(subtask.column), minlength=len(subtask.labels))
        return dict(zip(subtask.labels, counts.tolist(), strict=True))

    def rows(self) -> list[tuple[str, ...]]:
        """The header and one row for each cluster, sorted by id so that order tells nothing."""
        body = zip(self.ids, *map(self.names, self.task.subtasks), strict=True)
        return [(self.task.id_column, *self.task.label_columns), *sorted(body)]

    def contradictions(self) -> Iterator[tuple[str, str, NDArray[np.intp]]]:
        """Pairs of columns that break `implies`, with the rows in which they do."""
        for subtask in self.task.subtasks:
            for column, pairs in subtask.implies.items():
                codes = self.column(subtask.column), self.column(column)
                labels = self.task.subtask(column).labels
                allowed = np.array(
                    [[pairs.get(own, other) == other for other in labels] for own in subtask.labels]
                )
                if (broken := np.flatnonzero(~allowed[codes])).size:
                    yield subtask.column, column, broken

    def digest(self) -> str:
        """A hash of ids and labels that no row order, spelling or file format changes."""
        rows = np.fromiter(map(zlib.crc32, map(str.encode, self.ids)), np.uint64, len(self))
        for codes in self.codes.T:
            rows = rows * np.uint64(0x9E3779B97F4A7C15) + codes.astype(np.uint64)
        return hashlib.sha256(np.sort(rows).astype("<u8").tobytes()).hexdigest()[:16]


def distribution(splits: Mapping[str, Labels]) -> list[list[str]]:
    """A table of clusters for each label and split, with its header."""
    rows = [["Subtask", "Label", *splits]]
    for subtask in next(iter(splits.values())).task.subtasks:
        counts = [labels.counts(subtask) for labels in splits.values()]
        for at, label in enumerate(subtask.labels):
            rows.append(["" if at else subtask.title, label, *(f"{n[label]:,}" for n in counts)])
    return [*rows, ["All clusters", "", *(f"{len(labels):,}" for labels in splits.values())]]
