"""Reading an organizer's files before there is a task: every column, as text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from politicit.archives import File
from politicit.errors import InputError, Problem, reading
from politicit.tables import json_document, json_lines
from politicit.tables.header import BLANK, Column, own_names
from politicit.tables.lines import opened
from politicit.tables.locate import TRAIN, locate_table
from politicit.tables.reader import NO_TEXT, Table, first_lines
from politicit.wording import fold

ID = "id"  # What the keys of a JSON object are called.
NO_NAMES = Problem(
    "It does not start with the names of its columns.",
    "If it has no header, name them with --columns, as in --columns text,label.",
)

Cells = dict[str, list[str]]
"""One file's cells, by the folded name of their column."""


@dataclass(frozen=True, eq=False)
class Seen:
    """One column of the training files, by which its role is judged."""

    name: str
    cells: list[str]
    later: list[list[str]]
    """Its cells in each development and test file. They are none if that lacks it."""
    is_everywhere: bool

    @cached_property
    def distinct(self) -> int:
        return len(set(self.cells))

    @cached_property
    def values(self) -> Counter[str]:
        """How often each value occurs, in all files."""
        return Counter(chain(self.cells, *self.later))


def survey(
    training: Sequence[Path],
    later: Sequence[Path],
    header: Sequence[str],
    renames: Mapping[str, str],
) -> list[Seen]:
    """The first file's columns, in their order. `renames` has the new name for a folded one."""
    names: dict[str, str] = {}
    tables = []
    for path in *training, *later:
        with reading(path):
            table = _read(path, header)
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
        columns.append(Seen(names[key], trained, others, all(key in table for table in tables)))
    return columns


def _read(path: Path, header: Sequence[str]) -> dict[str, list[str]]:
    file = locate_table(path, TRAIN, [Column(ID)])
    names = list(header) or _names(file)
    named = {fold(name): name for name in names if name}
    table = Table(file, [Column(name, is_text=True) for name in named.values()], header)
    cells: dict[str, list[str]] = {name: [] for name in named.values()}
    for rows in table:
        for name, column in rows.cells.items():
            cells[name] += map(str.strip, column)
    if table.problems:
        raise table.refusal(table.problems)
    # A first line that is data has a text, and a label that its column has again.
    has_a_text = any(name.count(" ") >= 2 or not name.isascii() for name in cells)
    if not header and has_a_text and any(name in column for name, column in cells.items()):
        raise InputError(NO_NAMES)
    return cells


def _names(file: File) -> list[str]:
    if file.read(4) in NO_TEXT:
        raise InputError(NO_TEXT[file.read(4)])
    if json_document.is_document(file, [Column(ID)]):
        records = json_document.read_document(file, [Column(ID)])
        return json_lines.read_header(enumerate(records, 1), [Column(ID)]).names
    with opened(file) as text:
        _, lines = first_lines(text)
    if json_lines.is_json(next(line for line in lines if line.strip(BLANK)), may_be_data=False):
        return json_lines.read_header(json_lines.numbered_records(file), [Column(ID)]).names
    names = own_names(lines)
    if not names:
        raise InputError(NO_NAMES)
    return names
