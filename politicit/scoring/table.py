"""The one table reader. It streams, so memory does not grow with the file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from politicit.scoring.errors import InputError, Problem
from politicit.scoring.files import File
from politicit.scoring.header import BLANK, Column, find_header, header_notes, header_problems
from politicit.scoring.locate import WORKBOOK, locate_table
from politicit.scoring.wording import count, quote

MAX_LINE_LENGTH = 1 << 20
MAX_LINES = 30_000_000
BLOCK = 1 << 17  # Small enough for a block's cells to stay in the processor's cache.
NOT_UTF8 = Problem(
    "The file is not UTF-8 text.",
    'Save it as "CSV UTF-8" in a spreadsheet, or with encoding="utf-8" in Python.',
)


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows, by column. The first wanted column comes trimmed."""

    lines: Sequence[int]
    cells: dict[str, list[str]]


@dataclass
class Tally:
    """How many rows share a fault, and the first of them."""

    rows: int = 0
    line: int = 0
    example: str = ""

    def add(self, rows: int, line: int, example: str = "") -> None:
        if not self.rows:
            self.line, self.example = line, example
        self.rows += rows

    def __bool__(self) -> bool:
        return self.rows > 0

    def __str__(self) -> str:
        return f"{count(self.rows, 'row')}, {'first ' if self.rows > 1 else ''}on line {self.line}"


class Table:
    """Iterate once for the rows; `problems` and `notes` are complete after that."""

    def __init__(self, file: File, columns: Sequence[Column]) -> None:
        self.file = file
        self.columns = columns
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.found: list[str] = []
        self.read_to_end = False
        self._line = 1
        self._empty = 0
        self._ragged = Tally()

    def __iter__(self) -> Iterator[Rows]:
        csv.field_size_limit(max(csv.field_size_limit(), 3 * MAX_LINE_LENGTH))
        try:
            if self.file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                raise InputError(WORKBOOK)
            with self.file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig") as text:
                try:
                    yield from self._read(text)
                except UnicodeDecodeError:
                    raise InputError(NOT_UTF8) from None
            self.read_to_end = True
        except InputError as error:
            self.problems += error.problems
        if self._ragged:
            found = f"The number of cells is not the header's {self._width} ({self._ragged})."
            fix = "Complete or remove it, and put quotes around text that holds a separator."
            example = f"That line is {quote(self._ragged.example)}."
            self.problems.append(Problem(found, f"{example} {fix}", found))
        if self._empty:
            self.notes.append(f"Skipped {count(self._empty, 'empty row')}.")

    def _read(self, text: IO[str]) -> Iterator[Rows]:
        block = self._after_header(text)
        has_rows = False
        while block := block or self._block(text):
            if not block.strip(BLANK):
                self._empty += block.count("\n")
                self._line += block.count("\n")
            elif (rows := self._split(block) or self._parse(block, text)).lines:
                has_rows = True
                yield rows
            block = ""
        if not has_rows and not self._ragged:
            raise InputError(Problem("There is a header but no row.", "Save the table again."))

    def _after_header(self, text: IO[str]) -> str:
        while not (block := self._block(text)).strip(BLANK):
            if not block:
                raise InputError(Problem("The file is empty.", "Save the table again."))
            self._line += block.count("\n")
        if "\0" in block[:2]:  # UTF-16 without a byte-order mark decodes, to nonsense.
            raise InputError(NOT_UTF8)
        lines = block.split("\n")
        header = find_header(lines, self.columns)
        self.problems += header_problems(header, self.columns)
        self.notes += header_notes(header)
        self.found = list(header.places)
        self._places = {name: places[0] for name, places in header.places.items()}
        self._separator, self._width = header.separator, len(header.names)
        self._line += header.index + 1
        return "\n".join(lines[header.index + 1 :])

    def _block(self, text: IO[str]) -> str:
        """Whole lines, the last one with its line end."""
        if self._line > MAX_LINES:
            raise InputError(Problem(f"There are more than {MAX_LINES:,} lines."))
        block = text.read(BLOCK)
        block += text.readline(MAX_LINE_LENGTH + 1)
        if len(block) - block.rfind("\n", 0, BLOCK) > MAX_LINE_LENGTH + 2:
            line = self._line + block.count("\n", 0, BLOCK)
            found = f"Line {line} is longer than {MAX_LINE_LENGTH:,} characters."
            raise InputError(Problem(found, "Write one row on each line."))
        return block if not block or block.endswith("\n") else block + "\n"

    def _split(self, block: str) -> Rows | None:
        """Cut a block with no quote and no odd row in one go, three times as fast as `_parse`."""
        if '"' in block:
            return None
        separator, stride, rows = self._separator, self._width + 1, block.count("\n")
        flat = block.replace("\n", f"{separator}\n{separator}").split(separator)
        if len(flat) != rows * stride + 1 or flat[self._width :: stride].count("\n") != rows:
            return None
        cells = self._pick(flat, stride, rows)
        if not all(cells[self.found[0]]):
            return None
        self._line += rows
        return Rows(range(self._line - rows, self._line), cells)

    def _parse(self, block: str, text: IO[str]) -> Rows:
        lines = io.StringIO(block).readlines()
        total, width, done = len(lines), self._width, 0
        reader = csv.reader(
            self._continued(lines, text), delimiter=self._separator, skipinitialspace=True
        )
        numbers, flat = [], []
        while done < total:
            self._row_line = number = self._line + done
            row = next(reader)
            if reader.line_num > done + 1:
                self._require_closed_quotes(lines[done : reader.line_num])
            done = reader.line_num
            if not (row and row[0].strip()) and not "".join(row).strip():
                self._empty += 1
            elif len(row) != width and (len(row) < width or "".join(row[width:]).strip()):
                self._ragged.add(1, number, lines[number - self._line][:-1])
            else:
                numbers.append(number)
                flat += row[:width]
        self._line += done
        return Rows(numbers, self._pick(flat, width, len(numbers)))

    def _pick(self, flat: list[str], stride: int, rows: int) -> dict[str, list[str]]:
        cells = {name: flat[at : rows * stride : stride] for name, at in self._places.items()}
        cells[self.found[0]] = list(map(str.strip, cells[self.found[0]]))
        return cells

    def _continued(self, lines: list[str], text: IO[str]) -> Iterator[str]:
        """The block's lines, then as many more as its last quoted cell needs."""
        yield from lines
        room = MAX_LINE_LENGTH
        while line := text.readline(room):
            room -= len(line)
            if not room:
                break
            lines.append(line)
            yield line
        raise self._unclosed_quote()

    def _require_closed_quotes(self, lines: list[str]) -> None:
        """A stray quote swallows the rows up to the next one; strict parsing shows it."""
        tidy = (re.sub(f'" +(?={self._separator}|$)', '"', line) for line in lines)
        try:
            next(csv.reader(tidy, delimiter=self._separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise self._unclosed_quote() from None

    def _unclosed_quote(self) -> InputError:
        found = f"A quote that opens on line {self._row_line} is not closed."
        return InputError(Problem(found, 'Close or remove it. Inside quotes, write a quote as "".'))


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
