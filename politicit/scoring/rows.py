"""Cutting the text below a header into rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from politicit.scoring.errors import InputError, Problem
from politicit.scoring.header import BLANK, Header
from politicit.scoring.wording import count, quote

MAX_LINE_LENGTH = 1 << 20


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


class Cutter:
    """Takes blocks of whole lines in order, and counts the empty and the ragged rows."""

    def __init__(self, header: Header, line: int, text: IO[str]) -> None:
        self.header = header
        self.line = line
        """The number of the next line."""
        self.empty = 0
        self.ragged = Tally()
        self._text = text
        self._places = {column.name: places[0] for column, places in header.places.items()}
        self._key = next(iter(self._places))
        self._row_line = line
        csv.field_size_limit(max(csv.field_size_limit(), 3 * MAX_LINE_LENGTH))

    def cut(self, block: str) -> Rows:
        if block.strip(BLANK):
            return self._split(block) or self._parse(block)
        self.empty += block.count("\n")
        self.line += block.count("\n")
        return Rows((), {})

    def problems(self) -> list[Problem]:
        found = f"The number of cells is not the header's {len(self.header.names)} ({self.ragged})."
        example = f"That line is {quote(self.ragged.example)}."
        fix = "Complete or remove it, and put quotes around text that holds a separator."
        return [Problem(found, f"{example} {fix}", found)] if self.ragged else []

    def _split(self, block: str) -> Rows | None:
        """Cut a block with no quote and no odd row in one go, far faster than `_parse`."""
        if '"' in block:
            return None
        separator, width, rows = self.header.separator, len(self.header.names), block.count("\n")
        flat = block.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
        if len(flat) != rows * (width + 1) or flat[width :: width + 1].count("\n") != rows:
            return None
        cells = self._pick(flat, width + 1)
        if not all(cells[self._key]):
            return None
        self.line += rows
        return Rows(range(self.line - rows, self.line), cells)

    def _parse(self, block: str) -> Rows:
        lines = io.StringIO(block).readlines()
        in_block, done = len(lines), 0
        least, most = self.header.named_width, len(self.header.names)
        source = self._running_on(lines)
        reader = csv.reader(source, delimiter=self.header.separator, skipinitialspace=True)
        numbers, flat = [], []
        while done < in_block:
            self._row_line = self.line + done
            row = next(reader)
            if reader.line_num > done + 1 and self._swallows_rows(lines[done : reader.line_num]):
                raise self._unclosed_quote()
            if not (row and row[0].strip(BLANK)) and not "".join(row).strip(BLANK):
                self.empty += 1
            elif len(row) < least or (len(row) > most and "".join(row[least:]).strip()):
                self.ragged.add(1, self._row_line, lines[done][:-1])
            else:
                numbers.append(self._row_line)
                flat += row[:least]
            done = reader.line_num
        self.line += done
        return Rows(numbers, self._pick(flat, least))

    def _pick(self, flat: list[str], stride: int) -> dict[str, list[str]]:
        cells = {name: flat[at::stride] for name, at in self._places.items()}
        return cells | {self._key: list(map(str.strip, cells[self._key]))}

    def _running_on(self, lines: list[str]) -> Iterator[str]:
        """The block's lines, then those that its last quoted cell needs, which join the list."""
        yield from lines
        room = MAX_LINE_LENGTH
        while (line := self._text.readline(room)) and (room := room - len(line)):
            lines.append(line)
            yield line
        raise self._unclosed_quote()

    def _swallows_rows(self, lines: list[str]) -> bool:
        """Whether a row of several lines is really the rows between two stray quotes."""
        header, separator = self.header, self.header.separator
        # Without labels to go by, only tabs are rare enough in text to mark a row.
        if header.has_labels or separator == "\t":
            # One of the lines holds the row's own cells: the first or the last, by column order.
            fitting = sum(header.fits(line.replace('"', "")) for line in lines)
            if fitting > 1:
                return True
        tidy = (re.sub(f'" +(?={separator}|$)', '"', line) for line in lines)
        try:
            next(csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return True
        return False

    def _unclosed_quote(self) -> InputError:
        found = f"A quote that opens on line {self._row_line} is not closed."
        return InputError(Problem(found, 'Close or remove it. Inside quotes, write a quote as "".'))
