"""Tables with commas, semicolons or tabs: cutting the text below the header into rows."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cached_property
from typing import IO

from politicit.errors import Problem
from politicit.tables.header import BLANK, Header
from politicit.tables.lines import MAX_LINE_LENGTH
from politicit.tables.quoting import (
    Lines,
    first_bad_quote,
    settle_quoting,
    swallowed_rows,
    unclosed_quote,
)
from politicit.tables.rows import Rows
from politicit.tally import Tally
from politicit.wording import quote


class Cutter:
    """Cuts blocks of whole lines into rows, and counts the empty and the ragged ones.

    The blocks must come in order. `text` is the open file that they come from, in case a quoted
    cell runs on past a block's end. `lines` reads the file anew, to settle its quoting.
    """

    def __init__(self, header: Header, line: int, text: IO[str], lines: Lines) -> None:
        self.header = header
        self.line = line
        """The number of the next line."""
        self.empty = 0
        self.ragged = Tally()
        self.spanning = Tally()
        """Quoted texts whose later lines start like rows."""
        self.notes: list[str] = []
        self._text, self._lines = text, lines
        self._places = {column.name: places[0] for column, places in header.places.items()}
        self._id_column = next(iter(self._places))
        text_columns = [column.name for column in header.places if column.is_text]
        self._trimmed = {self._id_column}
        if header.padded:
            self._trimmed.update(text_columns)
        self._skip_spaces = header.padded or not text_columns
        self._row_line = line
        csv.field_size_limit(max(csv.field_size_limit(), 3 * MAX_LINE_LENGTH))

    def cut(self, block: str) -> Rows:
        if block.strip(BLANK):
            return self._split(block) or self._parse(block)
        self.empty += block.count("\n")
        self.line += block.count("\n")
        return Rows((), {})

    def problems(self) -> list[Problem]:
        if not self.ragged:
            return []
        found = f"The number of cells is not the header's {len(self.header.names)} ({self.ragged})."
        example = f"That line is {quote(self.ragged.example)}."
        fix = "Complete or remove it, and put quotes around text that holds a separator."
        if self.header.separator == "," and re.search(r"\d,\d", self.ragged.example):
            example += " If that is a decimal comma, write a point."
        return [Problem(found, fix, found, example)]

    @cached_property
    def _quoting(self) -> bool:
        """Whether the file uses quoting. It is asked only at the first quote."""
        reading = settle_quoting(self.header, self._lines)
        if reading.note and any(column.is_text for column in self.header.places):
            self.notes.append(reading.note)
        return reading.quoted

    def _split(self, block: str) -> Rows | None:
        """Cut a block with no quoting and no odd row in one go, far faster than `_parse`."""
        if '"' in block and self._quoting:
            return None
        separator = self.header.separator
        width = len(self.header.names)
        rows = block.count("\n")
        # Each line end becomes a cell. If all rows are whole, these lie at even steps.
        flat = block.replace("\n", f"{separator}\n{separator}").split(separator)[:-1]
        if len(flat) != rows * (width + 1) or flat[width :: width + 1].count("\n") != rows:
            return None
        cells = self._pick(flat, width + 1)
        if not all(cells[self._id_column]):
            return None
        self.line += rows
        return Rows(range(self.line - rows, self.line), cells)

    def _parse(self, block: str) -> Rows:
        """Cut any block, one row at a time."""
        header = self.header
        lines = io.StringIO(block).readlines()
        in_block = len(lines)  # The list grows if a quoted cell runs on.
        done = 0
        quoting = '"' in block and self._quoting
        reader = csv.reader(
            self._running_on(lines),
            delimiter=header.separator,
            skipinitialspace=self._skip_spaces,
            quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        )
        numbers, flat = [], []
        width, least = len(header.names), header.used_width
        while done < in_block:
            self._row_line = self.line + done
            row = next(reader)
            if reader.line_num > done + 1 and not header.quoted:
                self._look_for_rows(row, lines[done : reader.line_num])
            # The first cell nearly always shows that a row is not empty, which saves the join.
            if not (row and row[0].strip(BLANK)) and not "".join(row).strip(BLANK):
                self.empty += 1
            elif len(row) == width or header.is_whole(row, least):
                numbers.append(self._row_line)
                flat += row[:least]
            else:
                self.ragged.add(1, self._row_line, lines[done][:-1])
            done = reader.line_num
        # The csv module would drop such quotes, and its strict mode refuses mere padding.
        if quoting:
            bad_line = first_bad_quote("".join(lines), header.separator)
            if bad_line is not None:
                raise unclosed_quote(self.line + bad_line)
        self.line += done
        return Rows(numbers, self._pick(flat, least))

    def _pick(self, flat: list[str], stride: int) -> dict[str, list[str]]:
        """The wanted columns, from a flat list of cells in which each row takes `stride`."""
        cells = {name: flat[place::stride] for name, place in self._places.items()}
        for name in self._trimmed:
            cells[name] = list(map(str.strip, cells[name]))
        return cells

    def _running_on(self, lines: list[str]) -> Iterator[str]:
        """The block's lines, then those that its last quoted cell needs, which join the list."""
        yield from lines
        room = MAX_LINE_LENGTH
        while line := self._text.readline(room):
            room -= len(line)
            if not room:
                break
            lines.append(line)
            yield line
        raise unclosed_quote(self._row_line)

    def _look_for_rows(self, row: list[str], lines: list[str]) -> None:
        """Refuse or count a row of several lines, if those lines look like rows themselves.

        Two stray quotes in a file that does use quoting would make one row of several.
        """
        header = self.header
        # Without labels to go by, only tabs are rare enough in text to mark a row.
        if header.has_labels or header.separator == "\t":
            if sum(header.fits(line.replace('"', "")) for line in lines) > 1:
                raise swallowed_rows(self._row_line)
        elif self._places[self._id_column] == 0:
            like_an_id = rf"[^\s,;]{{1,{len(row[0]) + 1}}}{header.separator}(?! )"
            if all(re.match(like_an_id, line) for line in lines[1:]):
                self.spanning.add(1, self._row_line)
