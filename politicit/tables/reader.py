"""The one table reader. It streams, so memory does not grow with the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.tables import json_document, json_lines
from politicit.tables.delimited import Cutter
from politicit.tables.header import BLANK, Column, Header, find_header, given_header
from politicit.tables.lines import next_block, not_utf8, numbered_lines, opened, require_few_lines
from politicit.tables.lists import ListColumn
from politicit.tables.locate import WORKBOOK, locate_table
from politicit.tables.parquet import PARQUET
from politicit.tables.rows import Rows
from politicit.wording import count

NO_TEXT = {b"PK\x03\x04": WORKBOOK, b"\xd0\xcf\x11\xe0": WORKBOOK, b"PAR1": PARQUET}


class Table:
    """A table in a file, which is read for the wanted columns.

    Iterate once for the rows; `problems` and `notes` are complete after that.
    `names` stand in for the header of a file that has none.
    """

    def __init__(self, file: File, columns: Sequence[Column], names: Sequence[str] = ()) -> None:
        self.file, self.columns, self.names = file, columns, names
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.doubts: list[str] = []
        """What may have been misread, though the table was not refused for it."""
        self.found: list[str] = []
        """The wanted columns that the file has."""
        self.others: list[str] = []
        """The file's columns that were not asked for."""
        self.unused_after: dict[str, str] = {}
        """By a wanted column, any of those that follows it after a comma."""
        self.read_to_end = False
        self._lists: list[ListColumn] = []
        self._counts_records = False

    def __iter__(self) -> Iterator[Rows]:
        try:
            for rows in self._blocks():
                self._add_stand_ins(rows)
                for column in self._lists:
                    column.spread(rows)
                yield rows
            self.read_to_end = True
        except InputError as error:
            self.problems += error.problems
        self.problems += [problem for column in self._lists for problem in column.problems()]

    def refusal(self, problems: Sequence[Problem]) -> InputError:
        """The error for problems in its rows. In a JSON document, those are numbered by record."""
        if not self._counts_records:
            return InputError(*problems)

        def reworded(text: str) -> str:
            return re.sub(r"\bon line(s?) (?=\d)", r"in record\1 ", text)

        return InputError(
            *(replace(p, found=reworded(p.found), kind=reworded(p.kind)) for p in problems)
        )

    def _blocks(self) -> Iterator[Rows]:
        start = self.file.read(4)
        if start in NO_TEXT:
            raise InputError(NO_TEXT[start])
        if not self.names and json_document.is_document(self.file, self.columns):
            records = json_document.read_document(self.file, self.columns)
            self._counts_records = True
            yield from self._json(lambda: enumerate(records, 1))
            return
        require_few_lines(self.file)
        with opened(self.file) as text:
            line, lines = first_lines(text)
            first = next(line for line in lines if line.strip(BLANK))
            if json_lines.is_json(first, may_be_data=bool(self.names)):
                yield from self._json(partial(json_lines.numbered_records, self.file))
            else:
                yield from self._delimited(text, line, lines)

    def with_columns(self, columns: Sequence[Column]) -> "Table":
        """The same table, to be read again for other columns."""
        return Table(self.file, columns, self.names)

    def _add_stand_ins(self, rows: Rows) -> None:
        for column in self.columns:
            if column.stand_in and column.name not in self.found:
                rows.cells[column.name] = list(map(column.stand_in, rows.lines))

    def _take_header(self, header: Header) -> None:
        self.problems += header.problems(self.columns)
        self.notes += header.notes()
        self.found = [name for column in header.places for name in column.parts or [column.name]]
        self._lists = [ListColumn(column) for column in header.places if column.parts]
        self.others = header.others

    def _json(
        self, records: Callable[[], Iterator[tuple[int, json_lines.Record]]]
    ) -> Iterator[Rows]:
        header = json_lines.read_header(records(), self.columns)
        self._take_header(header)
        if header.places:
            yield from json_lines.read_rows(records(), header)

    def _delimited(self, text: IO[str], line: int, lines: list[str]) -> Iterator[Rows]:
        """The rows of a text whose first `lines`, from number `line` on, are already read."""
        if self.names:
            header = given_header(lines, self.columns, self.names)
        else:
            header = find_header(lines, self.columns)
        self._take_header(header)
        if header.separator == ",":
            for column, places in header.places.items():
                following = "".join(header.names[places[0] + 1 : places[0] + 2])
                if following in self.others:
                    self.unused_after[column.name] = following
        first = line + header.index + 1
        cutter = Cutter(header, first, text, partial(numbered_lines, self.file, first))
        has_rows = False
        try:
            block = "\n".join(lines[header.index + 1 :]) or next_block(text, cutter.line)
            while block:
                rows = cutter.cut(block)
                if rows.lines:
                    has_rows = True
                    yield rows
                block = next_block(text, cutter.line)
        finally:
            self.problems += cutter.problems()
        self.notes += cutter.notes
        if not has_rows and not cutter.ragged:
            raise InputError(Problem("There is a header but no row.", "Save the table again."))
        if cutter.spanning:
            self.doubts.append(
                f"Quotes join lines that start like rows ({cutter.spanning}). "
                "If those are rows, remove the stray quotes."
            )
        if cutter.empty:
            self.notes.append(f"Skipped {count(cutter.empty, 'empty row')}.")


def first_lines(text: IO[str]) -> tuple[int, list[str]]:
    """The first block that is not blank: the number of its first line, and its lines."""
    line = 1
    block = next_block(text, line)
    while not block.strip(BLANK):
        if not block:
            raise InputError(Problem("The file is empty.", "Save the table again."))
        line += block.count("\n")
        block = next_block(text, line)
    if "\0" in block[:2]:  # UTF-16 without a byte-order mark decodes, to nonsense.
        raise not_utf8(line)
    return line, block.split("\n")


def open_table(path: Path, columns: Sequence[Column]) -> Table:
    """The table in an organizer's file."""
    return Table(locate_table(path, path.name.lower(), columns), columns)


def read_records(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and trimmed cells. A column that is optional and absent is empty."""
    names = [column.name for column in table.columns]
    for rows in table:
        if table.problems:
            continue
        cells = [map(str.strip, rows.cells.get(name) or [""] * len(rows.lines)) for name in names]
        for line, *row in zip(rows.lines, *cells, strict=True):
            yield line, dict(zip(names, row, strict=True))
    if table.problems:
        raise InputError(*table.problems)
