"""The columns of an organizer's files, before there is a task."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

from politicit.wording import fold

UNNAMED_ID = "(id)"  # The first column of a label file without a header.
Cells = dict[str, list[str]]
"""One file's cells, by the name of their column."""


@dataclass(frozen=True)
class SurveyedFile:
    """One file's trimmed cells, with those of its label file."""

    cells: Cells
    apart: Sequence[str] = ()
    """The columns that came from the label file."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """The columns by which the two files can be joined, each with its name in the label file."""
    headerless_labels: Path | None = None
    """The label file, if it has no header."""


@dataclass(frozen=True, eq=False)
class Seen:
    """One column of the training files, by which its role is judged."""

    name: str
    cells: list[str]
    later: list[list[str]]
    """Its cells in each development and test file. They are none if that lacks it."""
    is_everywhere: bool
    is_apart: bool
    """Whether it lies in a label file."""
    is_key: bool
    """Whether a label file is joined by it."""

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells))

    @cached_property
    def values(self) -> Counter[str]:
        """How often each value occurs, in all files."""
        return Counter(chain(self.cells, *self.later))


def key_of(name: str, renames: Mapping[str, str]) -> str:
    """What a column is known by in all files: its name after any renaming, folded."""
    return fold(renames.get(fold(name), name))


def survey(
    training: Sequence[SurveyedFile],
    later: Sequence[SurveyedFile],
    renames: Mapping[str, str],
) -> list[Seen]:
    """The first file's columns, in their order. `renames` has the new name for a folded one."""
    names: dict[str, str] = {}
    tables = []
    apart: set[str] = set()
    keys: set[str] = set()
    for file in *training, *later:
        table = file.cells
        apart.update(key_of(name, renames) for name in file.apart)
        keys.update(key_of(name, renames) for name in file.keys)
        given = {renames[key] for key in map(fold, table) if key in renames}
        cells: Cells = {}
        for name, column in table.items():
            if fold(name) in renames or fold(name) not in map(fold, given):
                new_name = renames.get(fold(name), name)
                names.setdefault(fold(new_name), new_name)
                cells[fold(new_name)] = column
        tables.append(cells)
    columns = []
    for key in tables[0]:
        trained: list[str] = []
        for table in tables[: len(training)]:
            trained += table.get(key) or [""] * max(map(len, table.values()))
        others = [table.get(key, []) for table in tables[len(training) :]]
        is_everywhere = all(key in table for table in tables)
        columns.append(Seen(names[key], trained, others, is_everywhere, key in apart, key in keys))
    return columns
