"""Whether a table uses quoting. This is a fact about the whole file, so it is settled once.

Many data sets are released with tabs and no quoting, and their texts start with quotation marks
that need not close. A writer that does quote leaves no such mark outside a quoted cell.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from politicit.errors import InputError, Problem
from politicit.tables.header import BLANK, Header
from politicit.tables.lines import MAX_LINE_LENGTH

QUOTED = r'"(?:[^"]++|"")*+"'

Lines = Callable[[], Iterable[tuple[int, str]]]
"""Reads the numbered lines below the header anew."""


def uses_quoting(header: Header, lines: Lines) -> bool:
    if header.quoted:
        return True
    separator = header.separator
    works_without = all(_is_plain_row(line, header) for _, line in lines())
    if not works_without and separator != "\t":
        return True
    cell = rf'(?: *+{QUOTED} *+|[^"\n{separator}]*+)'
    well_quoted = re.compile(rf"{cell}(?:{separator}{cell})*+")
    first_spanning, doubled, all_rows, all_commas = 0, False, True, True
    for number, row in _rows_if_quoted(lines()):
        if '"' not in row:
            all_rows &= not row.strip(BLANK)
            all_commas &= "," not in row
            continue
        if not well_quoted.fullmatch(row):
            return False
        contents = [quoted[1:-1] for quoted in re.findall(QUOTED, row)]
        first_spanning = first_spanning or number * ("\n" in row)
        doubled |= any('"' in content for content in contents)
        all_commas &= all("," in content for content in contents)
    if not works_without:
        return True
    if separator != "\t":
        if first_spanning:
            raise swallowed_rows(first_spanning)
        return True
    # Quotes that nothing calls for are the text's own. Excel also quotes any text with a comma.
    return not first_spanning and (doubled or all_rows or all_commas)


def first_bad_quote(text: str, separator: str) -> int | None:
    """Where in whole rows a cell opens a quote that does not close at its end, in lines."""
    cells = rf'(?:(?: *+{QUOTED} *+|(?!")[^\n{separator}]*+)(?:[\n{separator}]|\Z))*+'
    good = re.match(cells, text)
    return text.count("\n", 0, good.end()) if good and good.end() < len(text) else None


def unclosed_quote(line: int) -> InputError:
    found = f"A quote that opens on line {line} is not closed at the end of its cell."
    return InputError(Problem(found, 'Close or remove it. Inside quotes, write a quote as "".'))


def swallowed_rows(line: int) -> InputError:
    found = f"A quote that opens on line {line} closes only after lines that look like rows."
    fix = "Remove the stray quotes. If it is one text, put quotes around the header's names too."
    return InputError(Problem(found, fix))


def _is_plain_row(line: str, header: Header) -> bool:
    cells = line.split(header.separator)
    if not header.is_whole(cells):
        return not line.strip(BLANK)
    return '"' not in line or not any(cells[at].lstrip().startswith('"') for at in header.coded)


def _rows_if_quoted(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """With quoting, a row ends where its quotes are even."""
    row: list[str] = []
    first = quotes = size = 0
    for number, line in lines:
        first = first or number
        row.append(line)
        quotes, size = quotes + line.count('"'), size + len(line) + 1
        if quotes % 2 == 0 or size > MAX_LINE_LENGTH:
            yield first, "\n".join(row)
            row, first, quotes, size = [], 0, 0, 0
    if row:
        yield first, "\n".join(row)
