"""The one table reader. It streams, so memory does not grow with the file."""

import io
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.tables.delimited import Cutter, Rows
from politicit.tables.header import BLANK, Column, find_header
from politicit.tables.locate import WORKBOOK, locate_table
from politicit.tables.quoting import MAX_LINE_LENGTH
from politicit.wording import count

MAX_LINES = 30_000_000
BLOCK = 1 << 17  # Small enough for a block's cells to stay in the processor's cache.
NOT_UTF8 = Problem(
    "The file is not UTF-8 text.",
    'Save it as "CSV UTF-8" in a spreadsheet, or with encoding="utf-8" in Python.',
)


class Table:
    """Iterate once for the rows; `problems` and `notes` are complete after that."""

    def __init__(self, file: File, columns: Sequence[Column]) -> None:
        self.file = file
        self.columns = columns
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self.found: list[str] = []
        self.read_to_end = False

    def __iter__(self) -> Iterator[Rows]:
        try:
            if self.file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                raise InputError(WORKBOOK)
            _require_few_lines(self.file)
            with self.file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
                try:
                    yield from self._read(text)
                except UnicodeDecodeError:
                    raise InputError(NOT_UTF8) from None
            self.read_to_end = True
        except InputError as error:
            self.problems += error.problems

    def _read(self, text: IO[str]) -> Iterator[Rows]:
        line, lines = _first_lines(text)
        header = find_header(lines, self.columns)
        self.problems += header.problems(self.columns)
        self.notes += header.notes()
        self.found = [column.name for column in header.places]

        first = line + header.index + 1
        cutter = Cutter(header, first, text, partial(_numbered_lines, self.file, first))
        block, has_rows = "\n".join(lines[header.index + 1 :]), False
        try:
            while block := block or _block(text, cutter.line):
                if (rows := cutter.cut(block)).lines:
                    has_rows = True
                    yield rows
                block = ""
        finally:
            self.problems += cutter.problems()
        if not has_rows and not cutter.ragged:
            raise InputError(Problem("There is a header but no row.", "Save the table again."))
        if cutter.spanning:
            self.doubts.append(
                f"Quotes join lines that start like rows ({cutter.spanning}). "
                "If those are rows, remove the stray quotes."
            )
        if cutter.empty:
            self.notes.append(f"Skipped {count(cutter.empty, 'empty row')}.")


def _require_few_lines(file: File) -> None:
    """Counting is some thirty times as fast as reading, so the refusal comes quickly."""
    if file.size <= MAX_LINES:
        return
    lines = 0
    with file.open() as stream:
        # A stretch without a line end is the file's end, or a line that the reader will refuse.
        while chunk := stream.read(4 * MAX_LINE_LENGTH):
            ends = max(chunk.count(b"\n"), chunk.count(b"\r") if b"\r" in chunk else 0)
            if (lines := lines + ends) > MAX_LINES:
                found = f"There are more than {MAX_LINES:,} lines."
                raise InputError(Problem(found, "Send one row for each cluster."))
            if not ends:
                break


def _first_lines(text: IO[str]) -> tuple[int, list[str]]:
    """The first block that is not blank, and the number of its first line."""
    line = 1
    while not (block := _block(text, line)).strip(BLANK):
        if not block:
            raise InputError(Problem("The file is empty.", "Save the table again."))
        line += block.count("\n")
    if "\0" in block[:2]:  # UTF-16 without a byte-order mark decodes, to nonsense.
        raise InputError(NOT_UTF8)
    return line, block.split("\n")


def _numbered_lines(file: File, first: int) -> Iterator[tuple[int, str]]:
    with file.opener() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
        start = 1
        while lines := _block(text, start).split("\n")[:-1]:
            yield from islice(enumerate(lines, start), max(0, first - start), None)
            start += len(lines)


def _block(text: IO[str], line: int) -> str:
    """Whole lines from this one on, the last with its line end."""
    block = text.read(BLOCK) + text.readline(MAX_LINE_LENGTH + 1)
    if len(block) - block.rfind("\n", 0, BLOCK) > MAX_LINE_LENGTH + 2:
        line += block.count("\n", 0, BLOCK)
        found = f"Line {line} is longer than {MAX_LINE_LENGTH:,} characters."
        raise InputError(Problem(found, "Write one row on each line."))
    return block if not block or block.endswith("\n") else block + "\n"


def read_records(path: Path, columns: Sequence[Column]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and trimmed cells. A column that is optional and absent is empty."""
    table = Table(locate_table(path, path.name.lower(), columns), columns)
    names = [column.name for column in columns]
    for rows in table:
        if table.problems:
            continue
        cells = [map(str.strip, rows.cells.get(name) or [""] * len(rows.lines)) for name in names]
        for line, *row in zip(rows.lines, *cells, strict=True):
            yield line, dict(zip(names, row, strict=True))
    if table.problems:
        raise InputError(*table.problems)
