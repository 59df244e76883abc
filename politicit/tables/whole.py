"""Reading a table with no task to go by: every column, as text."""

from collections.abc import Sequence

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.tables import json_document, json_lines
from politicit.tables.header import BLANK, Column, own_names
from politicit.tables.lines import opened
from politicit.tables.reader import NO_TEXT, Table, first_lines
from politicit.wording import fold

ID = Column("id")  # What the keys of a JSON object are called.
NO_NAMES = Problem(
    "It does not start with the names of its columns.",
    "If it has no header, name them with --columns, as in --columns text,label.",
)


def read_whole(file: File, header: Sequence[str], answer: str = "label") -> dict[str, list[str]]:
    """The cells by the name of their column.

    `header` has the names for a file that has none. `answer` is that of the values in a JSON object
    from id to value.
    """
    names = list(header) or _names(file, answer)
    named = {fold(name): name for name in names if name}
    columns = [Column(name, is_text=True, is_answer=name == answer) for name in named.values()]
    table = Table(file, columns, header)
    cells: dict[str, list[str]] = {name: [] for name in named.values()}
    for rows in table:
        for name, column in rows.cells.items():
            cells[name] += column
    if table.problems:
        raise table.refusal(table.problems)
    # A first line that is data has a text, and a label that its column has again.
    has_a_text = any(name.count(" ") >= 2 or not name.isascii() for name in cells)
    has_a_label = any(name in map(str.strip, column) for name, column in cells.items())
    if not header and has_a_text and has_a_label:
        raise InputError(NO_NAMES)
    return cells


def first_line(file: File) -> str:
    """The first one that is not blank."""
    if file.read(4) in NO_TEXT:
        raise InputError(NO_TEXT[file.read(4)])
    with opened(file) as text:
        _, lines = first_lines(text)
    return next(line for line in lines if line.strip(BLANK))


def is_json(file: File) -> bool:
    if file.read(4) not in NO_TEXT and json_document.is_document(file, [ID]):
        return True
    return json_lines.is_json(first_line(file), may_be_data=False)


def _names(file: File, answer: str) -> list[str]:
    if not is_json(file):
        with opened(file) as text:
            names = own_names(first_lines(text)[1])
        if not names:
            raise InputError(NO_NAMES)
        return names
    if json_document.is_document(file, [ID]):
        records = json_document.read_document(file, [ID, Column(answer, is_answer=True)])
        return json_lines.read_header(enumerate(records, 1), [ID]).names
    return json_lines.read_header(json_lines.numbered_records(file), [ID]).names
