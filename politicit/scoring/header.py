"""Finding a table's header, its separator and the wanted columns in it."""

import csv
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice

from politicit.scoring.errors import InputError, Problem
from politicit.scoring.files import File
from politicit.scoring.task import fold
from politicit.scoring.wording import count, did_you_mean, listing, quote

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
BLANK = ' \n"' + "".join(SEPARATORS)
MAX_TITLE_LINES = 30
MAX_HEADER_LENGTH = 1 << 16


@dataclass(frozen=True)
class Column:
    name: str
    aliases: tuple[str, ...] = ()
    labels: Collection[str] = ()
    """Folded values that mark a line as data."""
    required: bool = True


@dataclass(frozen=True)
class Header:
    index: int
    separator: str
    names: list[str]
    places: dict[str, list[int]]
    """For each wanted column that is there, every position that holds it."""


def find_header(lines: Sequence[str], columns: Sequence[Column]) -> Header:
    """The line near the top, and the separator, that give the most wanted columns."""
    best = Header(0, ",", [], {})
    filled = (at for at, line in enumerate(lines) if line.strip(BLANK))
    for index in islice(filled, MAX_TITLE_LINES):
        for separator in SEPARATORS:
            names = _cells(lines[index], separator)
            places = _places(names, columns)
            if len(places) > len(best.places):
                best = Header(index, separator, names, places)
        if len(best.places) == len(columns):
            break
    if not best.places:
        first = next(line for line in lines if line.strip(BLANK))
        fix = f"The first line must name the columns: {_expected(columns)}"
        found = f"There is no header: the file starts with {quote(first)}."
        raise InputError(Problem(found, fix, f"There is no header. {fix}"))
    _require_no_data_above(best, lines, columns)
    return best


def has_header(file: File, columns: Sequence[Column]) -> bool:
    lines = file.read(MAX_HEADER_LENGTH).decode("utf-8-sig", "replace").splitlines()
    try:
        return any(line.strip(BLANK) for line in lines) and bool(find_header(lines, columns))
    except InputError:
        return False


def header_problems(header: Header, columns: Sequence[Column]) -> list[Problem]:
    problems = []
    others = other_names(header)
    for column in columns:
        places = header.places.get(column.name, [])
        if len(places) > 1:
            found = f"The column {quote(column.name)} is there {len(places)} times."
            problems.append(Problem(found, "Keep one of them."))
        elif not places and column.required:
            found = f"The column {quote(column.name)} is missing."
            near = [name for name in others if did_you_mean(name, [column.name])]
            fix = f"Rename {quote(near[0])} if that is it. " if near else ""
            fix += f"Line {header.index + 1} has {listing(header.names)}; "
            problems.append(Problem(found, f"{fix}expected {_expected(columns)}", found))
    return problems


def header_notes(header: Header) -> list[str]:
    notes = []
    if header.index:
        notes.append(f"Skipped {count(header.index, 'line')} above the header.")
    if header.separator != ",":
        notes.append(f"The columns are separated by {SEPARATORS[header.separator]}.")
    renamed = [
        f"{quote(header.names[places[0]])} as {name}"
        for name, places in header.places.items()
        if header.names[places[0]] != name
    ]
    if renamed:
        notes.append(f"Read the header {listing(renamed)}.")
    if others := other_names(header):
        notes.append(f"Ignored {count(len(others), 'extra column')}: {listing(others)}.")
    return notes


def other_names(header: Header) -> list[str]:
    taken = {place for places in header.places.values() for place in places}
    return [name or "(unnamed)" for at, name in enumerate(header.names) if at not in taken]


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line[:MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _places(names: Sequence[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    folded = [fold(name) for name in names]
    places = {}
    for column in columns:
        # Beside the column's own name, an alias is just an extra column.
        for accepted in ({fold(column.name)}, set(map(fold, column.aliases))):
            if found := [at for at, name in enumerate(folded) if name in accepted]:
                places[column.name] = found
                break
    return places


def _require_no_data_above(header: Header, lines: Sequence[str], columns: Sequence[Column]) -> None:
    """Skipping such lines as a title would lose rows, as after sorting a sheet with its header."""
    labelled = [
        (header.places[c.name][0], c.labels)
        for c in columns
        if c.labels and c.name in header.places
    ]
    for number, line in enumerate(lines[: header.index], 1):
        cells = _cells(line, header.separator) if line.strip(BLANK) else []
        as_wide = len(cells) == len(header.names) > 1 and all(cells)
        has_labels = all(at < len(cells) and fold(cells[at]) in labels for at, labels in labelled)
        if has_labels if labelled else as_wide:
            found = f"Line {number} looks like data, but the header is on line {header.index + 1}."
            raise InputError(Problem(found, "Make the header the first line."))


def _expected(columns: Sequence[Column]) -> str:
    return ",".join(column.name for column in columns if column.required)
