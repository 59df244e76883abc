"""Finding a table's header, its separator and the wanted columns in it."""

import csv
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from politicit.archives import File
from politicit.errors import InputError, Problem
from politicit.kinds.kind import Kind
from politicit.wording import count, did_you_mean, fold, listing, quote

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
BLANK = ' \n"' + "".join(SEPARATORS)
OTHER_SEPARATORS = {"|": "vertical bars", ":": "colons", " ": "spaces"}
NO_HEADER = "There is no header."
OTHER_NAMES = "The first line has other column names than the task's."
NAME = re.compile(r"[^\W\d][\w .-]{0,39}")  # What a column might be called.
OWN_NAME = re.compile(r"(?![-+.,\d]+$).{1,64}")
MAX_TITLE_LINES = 30
MAX_HEADER_LENGTH = 1 << 16


@dataclass(frozen=True, eq=False)
class Column:
    """A column that a reader wants."""

    name: str
    aliases: tuple[str, ...] = ()
    labels: Collection[str] = ()
    """Folded values that mark a line as data."""
    required: bool = True
    is_text: bool = False
    """Whether its cells are taken as they are, outer spaces included."""
    stand_in: Callable[[int], str] | None = None
    """Gives a row's cell from its line number, if the file lacks the column."""
    is_answer: bool = False
    """Whether it is scored. It may then not be there under two of its names."""
    lists: Kind | None = None
    """If each of its cells lists a whole answer, the kind of that. The kind's own columns win."""
    needs_every_list: bool = False
    renames: Mapping[str, str] = field(default_factory=dict)
    """For a name in the file, the one to take it for. Both are folded. The first column's hold."""

    @property
    def parts(self) -> list[str]:
        """The columns that its lists stand for."""
        return [column.name for column in self.lists.columns] if self.lists else []


@dataclass(frozen=True)
class Header:
    """A file's column names, and where the wanted ones are."""

    index: int
    """The position of the header's line, from 0. It is -1 if the file has no such line."""
    separator: str
    names: list[str]
    places: dict[Column, list[int]]
    """For each wanted column that is there, every position that holds it."""
    line: str = ""

    @property
    def quoted(self) -> bool:
        """Whether any name is in quotes, which shows that the file uses quoting."""
        return any(cell.lstrip().startswith('"') for cell in self.line.split(self.separator))

    @property
    def padded(self) -> bool:
        """Whether spaces beside a separator are layout. In the header they can be nothing else."""
        return f"{self.separator} " in self.line or f" {self.separator}" in self.line

    @cached_property
    def coded(self) -> list[int]:
        """The positions of the first wanted column, which is the id, and of the labels."""
        positions: list[int] = []
        for column, places in self.places.items():
            is_id = not positions
            if is_id or column.labels:
                positions.append(places[0])
        return positions

    @cached_property
    def named_width(self) -> int:
        """The number of columns up to the last one with a name. A row may lack the others."""
        return max(number for number, name in enumerate(self.names, 1) if name)

    @property
    def has_labels(self) -> bool:
        return any(column.labels for column in self.places)

    @cached_property
    def used_width(self) -> int:
        """The number of columns up to the last one that is wanted."""
        return 1 + max(places[0] for places in self.places.values())

    def is_whole(self, row: Sequence[str], least: int) -> bool:
        """Whether a row has at least `least` cells, and nothing beyond the header's end."""
        if len(row) > len(self.names):
            return not "".join(row[self.named_width :]).strip()
        return len(row) >= least

    def fits(self, line: str) -> bool:
        """Whether a line would be a row: by its labels, or else by its number of cells."""
        if line.count(self.separator) < self.named_width - 1:
            return False
        cells = _cells(line, self.separator)
        if not self.has_labels:
            return len(cells) == len(self.names) > 1 and all(cells[: self.named_width])
        for column, places in self.places.items():
            if not column.labels:
                continue
            place = places[0]
            if place >= len(cells) or fold(cells[place]) not in column.labels:
                return False
        return True

    def problems(self, columns: Sequence[Column]) -> list[Problem]:
        """A problem for each wanted column that is repeated, or required and missing."""
        problems, listed = [], {name for column in self.places for name in column.parts}
        for column in columns:
            places = self.places.get(column, [])
            if len(places) > 1:
                found = f"The column {quote(column.name)} is there {len(places)} times."
                names = list(dict.fromkeys(self.names[place] for place in places))
                hint = f"It is there as {listing(names)}." if len(names) > 1 else ""
                problems.append(Problem(found, "Keep one of them.", hint=hint))
            elif not places and column.required and column.name not in listed:
                found = f"The column {quote(column.name)} is missing."
                near = [name for name in self.others if did_you_mean(name, [column.name])]
                hint = f"Rename {quote(near[0])} if that is it. " if near else ""
                hint += f"The file's columns are {listing(self.names)}."
                problems.append(Problem(found, f"Expected {_expected(columns)}", found, hint))
        return problems

    def notes(self) -> list[str]:
        """Remarks on whatever was unusual about the header, and was accepted."""
        notes = []
        if self.index > 0:
            notes.append(f"Skipped {count(self.index, 'line')} above the header.")
        if self.separator != ",":
            notes.append(f"The columns are separated by {SEPARATORS[self.separator]}.")
        renamed = []
        for column, places in self.places.items():
            typed = self.names[places[0]]
            if typed != column.name:
                renamed.append(f"{quote(typed)} as {column.name}")
        if renamed:
            notes.append(f"Read the header {listing(renamed)}.")
        others = self.others
        if others:
            notes.append(f"Ignored {count(len(others), 'extra column')}: {listing(others)}.")
        return notes

    @property
    def others(self) -> list[str]:
        """The names of the file's columns that are not wanted."""
        taken: set[int] = set()
        for places in self.places.values():
            taken.update(places)
        return [name or "(unnamed)" for place, name in enumerate(self.names) if place not in taken]


def find_header(lines: Sequence[str], columns: Sequence[Column]) -> Header:
    """The line near the top, and the separator, that give the most wanted columns."""
    best = Header(0, ",", [], {})
    for index in _first_filled(lines):
        for separator in SEPARATORS:
            names = _cells(lines[index], separator)
            places = _places(names, columns)
            if len(places) > len(best.places):
                best = Header(index, separator, names, places, lines[index])
        if len(best.places) == sum(not column.lists for column in columns):
            break
    if not best.places:
        raise InputError(_why_no_header(lines, columns))
    # Skipping such a line as a title would lose a row, as after sorting a sheet with its header.
    for number, line in enumerate(lines[: best.index], 1):
        if best.fits(line):
            found = f"Line {number} looks like data, but the header is on line {best.index + 1}."
            raise InputError(Problem(found, "Make the header the first line."))
    return _without_room_for_decimals(best)


def _without_room_for_decimals(header: Header) -> Header:
    """The header without unnamed columns right after an answer that may hold a comma.

    Under `id,y,` the row `a,0,53` would pass for 0. It now has a cell too many, and is refused.
    """
    last = header.named_width - 1
    for column, places in header.places.items():
        has_commas = column.lists or (column.is_answer and not column.labels)
        if has_commas and header.separator == "," and last in places:
            return replace(header, names=header.names[: header.named_width])
    return header


def _first_filled(lines: Sequence[str]) -> list[int]:
    """The positions of the first lines that are not blank. A header is one of them."""
    filled = (index for index, line in enumerate(lines) if line.strip(BLANK))
    return list(islice(filled, MAX_TITLE_LINES))


def _why_no_header(lines: Sequence[str], columns: Sequence[Column]) -> Problem:
    """What is wrong with the first line: it has another separator, other names, or data."""
    first = next((line for line in lines if line.strip(BLANK)), "")
    for separator, name in OTHER_SEPARATORS.items():
        if len(_places(_cells(first, separator), columns)) > 1:
            found = f"The columns are separated by {name}."
            return Problem(found, "Separate them by commas, semicolons or tabs.")
    expected = ",".join(column.name for column in columns if column.required or column.labels)
    cells = max((_cells(first, separator) for separator in SEPARATORS), key=len)
    labels = {label for column in columns for label in column.labels}
    is_data = any(fold(cell) in labels or not NAME.fullmatch(cell) for cell in cells if cell)
    if len(cells) > 1 and not is_data:
        found = f"The first line has other column names than the task's: {listing(cells)}."
        return Problem(found, f"Name the columns {expected}", OTHER_NAMES)
    found = f"There is no header: the file starts with {quote(first)}."
    fix = f"Start with this line, separated by commas, semicolons or tabs: {expected}"
    return Problem(found, fix, NO_HEADER)


def header_of(names: list[str], columns: Sequence[Column], separator: str = ",") -> Header:
    """A header made of names that stand on no line of the file."""
    return Header(-1, separator, names, _places(names, columns))


def given_header(lines: Sequence[str], columns: Sequence[Column], names: Sequence[str]) -> Header:
    """A header made of the user's names, with the separator that best fits the first lines."""
    filled = _first_filled(lines)

    def fitting_lines(separator: str) -> int:
        return sum(lines[index].count(separator) >= len(names) - 1 for index in filled)

    header = header_of(list(names), columns, max(reversed(SEPARATORS), key=fitting_lines))
    if not header.places:
        found = f"None of the names {listing(names)} is one of the task's columns."
        raise InputError(Problem(found, f"Expected {_expected(columns)}"))
    first = lines[filled[0]]
    first_cells = _cells(first, header.separator)
    if list(map(fold, first_cells)) == list(map(fold, names)):  # The file has that header too.
        return replace(header, index=filled[0], line=first)
    return header


def own_names(lines: Sequence[str]) -> list[str]:
    """The names in a table of unknown columns: the first line that has rows as wide below it."""
    csv.field_size_limit(max(csv.field_size_limit(), sum(map(len, lines))))
    for separator in reversed(SEPARATORS):  # Texts are full of commas, and rarely have tabs.
        for index in _first_filled(lines):
            below = [line[:MAX_HEADER_LENGTH] for line in lines[index + 1 :] if line.strip(BLANK)]
            names = _cells(lines[index], separator)
            if sum(map(bool, names)) < 2:
                continue
            quoted = list(islice(csv.reader(below, delimiter=separator), 10))
            plain = [line.split(separator) for line in below[:10]]
            widths = [[len(row) for row in rows] for rows in (quoted, plain)]
            if any(found.count(len(names)) > 0.7 * len(found) for found in widths):
                return names if all(OWN_NAME.fullmatch(name) for name in names if name) else []
    return []


def has_header(file: File, columns: Sequence[Column]) -> bool:
    """Whether a file starts like a table with one of these columns, delimited or in JSON."""
    try:
        start = file.read(MAX_HEADER_LENGTH).decode("utf-8-sig", "replace")
        if start.lstrip().startswith(("{", "[")):
            keys = re.findall(r'"([^"]{1,100})"\s*:', start.partition("}")[0])
            if _places(keys, columns):
                return True
        return bool(find_header(start.splitlines(), columns))
    except InputError:
        return False


def _cells(line: str, separator: str) -> list[str]:
    row = next(csv.reader([line[:MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in row]


def _places(names: Sequence[str], columns: Sequence[Column]) -> dict[Column, list[int]]:
    """The positions in `names` of each wanted column that is among them."""
    folded = _renamed([fold(name) for name in names], columns[0].renames)
    places: dict[Column, list[int]] = {}
    for column in columns:
        if column.lists and any(other.name in column.parts for other in places):
            continue
        own_name, aliases = {fold(column.name)}, set(map(fold, column.aliases))
        # Beside an id's own name, an alias is just an extra column.
        for accepted in [own_name | aliases] if column.is_answer else [own_name, aliases]:
            found = [place for place, name in enumerate(folded) if name in accepted]
            if found:
                places[column] = found
                break
    return places


def _renamed(names: list[str], renames: Mapping[str, str]) -> list[str]:
    """A column that is given a name takes it from any that has it in the file."""
    given = {renames[name] for name in names if name in renames}
    return [renames.get(name, "" if name in given else name) for name in names]


def _expected(columns: Sequence[Column]) -> str:
    return ",".join(column.name for column in columns if column.required)
