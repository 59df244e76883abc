"""Whether a table uses quoting. This is a fact about the whole file, so it is settled once.

Many data sets are released with tabs and no quoting, and their texts start with quotation marks
that need not close. A writer that does quote leaves no such mark outside a quoted cell.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from politicit.errors import InputError, Problem
from politicit.tables.header import BLANK, Header
from politicit.tables.lines import MAX_LINE_LENGTH

QUOTED = r'"(?:[^"]++|"")*+"'

Lines = Callable[[], Iterable[tuple[int, str]]]
"""Reads the numbered lines below the header anew."""


@dataclass(frozen=True)
class Reading:
    """How a file's quotation marks are read, with a note if the other way gives other texts."""

    quoted: bool
    note: str = ""


def settle_quoting(header: Header, lines: Lines) -> Reading:
    """The reading that fits the whole file."""
    if header.quoted:
        return Reading(quoted=True)
    works_without = all(_is_plain_row(line, header) for _, line in lines())
    if not works_without and header.separator != "\t":
        return Reading(quoted=True)
    quoted = _is_quoted(header.separator, lines, works_without)
    opens_a_cell = re.compile(f'(?:^|{header.separator})"')
    first = next((number for number, line in lines() if opens_a_cell.search(line)), None)
    if first is None or (quoted and not works_without):
        return Reading(quoted)
    marks = f"The quotation marks that open a cell, first on line {first},"
    if quoted:
        return Reading(quoted, f"{marks} were read as quoting, and are no part of the texts.")
    fix = "If they are quoting, put quotes around the header's names too."
    return Reading(quoted, f"{marks} were kept as part of the texts. {fix}")


def _is_quoted(separator: str, lines: Lines, works_without: bool) -> bool:
    """Whether the quotation marks are as a quoting writer leaves them."""
    cell = rf'(?: *+{QUOTED} *+|[^"\n{separator}]*+)'
    well_quoted = re.compile(rf"{cell}(?:{separator}{cell})*+")
    first_spanning = 0
    has_doubled_quotes = False
    every_row_is_quoted = True
    quotes_follow_commas = True
    for number, row in _rows_if_quoted(lines()):
        if '"' not in row:
            every_row_is_quoted &= not row.strip(BLANK)
            quotes_follow_commas &= "," not in row
            continue
        if not well_quoted.fullmatch(row):
            return False
        if "\n" in row and not first_spanning:
            first_spanning = number
        contents = [quoted[1:-1] for quoted in re.findall(QUOTED, row)]
        has_doubled_quotes |= any('"' in content for content in contents)
        quotes_follow_commas &= all("," in content for content in contents)
    if not works_without:
        return True
    if separator != "\t":
        if first_spanning:
            raise swallowed_rows(first_spanning)
        return True
    # Quotes that nothing calls for are the text's own. Excel also quotes any text with a comma.
    called_for = has_doubled_quotes or every_row_is_quoted or quotes_follow_commas
    return called_for and not first_spanning


def first_bad_quote(text: str, separator: str) -> int | None:
    """How many lines come before the first quote that opens a cell and does not close it.

    `text` must be whole rows. None if there is no such quote.
    """
    cells = rf'(?:(?: *+{QUOTED} *+|(?!")[^\n{separator}]*+)(?:[\n{separator}]|\Z))*+'
    good = re.match(cells, text)
    if good and good.end() < len(text):
        return text.count("\n", 0, good.end())
    return None


def unclosed_quote(line: int) -> InputError:
    found = f"A quote that opens on line {line} is not closed at the end of its cell."
    return InputError(Problem(found, 'Close or remove it. Inside quotes, write a quote as "".'))


def swallowed_rows(line: int) -> InputError:
    found = f"A quote that opens on line {line} closes only after lines that look like rows."
    fix = "Remove the stray quotes. If it is one text, put quotes around the header's names too."
    return InputError(Problem(found, fix))


def _is_plain_row(line: str, header: Header) -> bool:
    """Whether a line is a whole row, or blank, when quotes mean nothing."""
    cells = line.split(header.separator)
    # A short line with an open quote is rather the start or the end of a quoted text.
    least = header.named_width if line.count('"') % 2 else header.used_width
    if not header.is_whole(cells, least):
        return not line.strip(BLANK)
    if '"' not in line:
        return True
    return not any(cells[place].lstrip().startswith('"') for place in header.coded)


def _rows_if_quoted(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each row's first line number and text, if a row ends where its quotes are even."""
    row: list[str] = []
    first = quotes = size = 0
    for number, line in lines:
        first = first or number
        row.append(line)
        quotes += line.count('"')
        size += len(line) + 1
        if quotes % 2 == 0 or size > MAX_LINE_LENGTH:
            yield first, "\n".join(row)
            row, first, quotes, size = [], 0, 0, 0
    if row:
        yield first, "\n".join(row)
