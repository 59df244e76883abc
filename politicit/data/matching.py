"""Which rows of different tracks are about the same thing. Ids play no part in that.

Two rows match if the text of one is the other's text or context, and if they agree in any context
column that both tracks have. So a tweet matches each pair that it is part of, but the same tweet
with another target does not. Each distinct row is looked up once, however many tracks have it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Positions
from politicit.tables.ids import ABSENT
from politicit.tables.texts import Texts, text_key

MOST_CELLS = 60  # That an integer has a bit for.
PROMPT = 10  # A text with so many contexts, on average, is a prompt that tells no item.

Names = tuple[str, ...]
"""A track's text column, and then its context columns."""
Cells = tuple[bytes, ...]
"""A row's cells in those, as they are compared."""


@dataclass(frozen=True)
class Matches:
    """What some rows have in common with one table."""

    partners: Positions
    """For each row, one that it matches in that table, or ABSENT."""
    times: Positions
    """For each row, how many it matches."""
    cells: Positions
    """For each row, a bit for each of its cells that its matches have."""

    @property
    def found(self) -> NDArray[np.bool_]:
        return self.times > 0

    def of(self, numbers: Positions) -> "Matches":
        return Matches(self.partners[numbers], self.times[numbers], self.cells[numbers])


class Matcher:
    """The distinct rows of some tables, numbered, and which of them match."""

    def __init__(self, tables: Iterable[Texts]) -> None:
        rows: dict[tuple[Names, Cells], int] = {}
        self.numbers: dict[Texts, Positions] = {}
        """The number of each table's rows."""
        for table in dict.fromkeys(tables):
            names = table.labels.task.text_column, *table.context
            context = [map(text_key, cells) for cells in table.context.values()]
            keys = zip(table.text_keys, *context, strict=True)
            numbers = [rows.setdefault((names, cells), len(rows)) for cells in keys]
            self.numbers[table] = np.array(numbers, np.intp)
        self._size = len(rows)
        links = np.array(list(set(_links(list(rows)))), np.intp).reshape(-1, 3)
        self._from, self._to, self._cells = links.T

    def with_rows_of(self, *tables: Texts) -> Matches:
        """The matches of every distinct row with these tables, taken as one."""
        numbers = np.concatenate([self.numbers[table] for table in tables])
        copies = np.bincount(numbers, minlength=self._size)
        row_of = np.full(self._size, ABSENT)
        row_of[numbers] = np.arange(len(numbers))
        links = np.flatnonzero(copies[self._to])
        starts, ends = self._from[links], self._to[links]
        partners = np.full(self._size, ABSENT)
        times, cells = np.zeros((2, self._size), np.intp)
        np.maximum.at(partners, starts, row_of[ends])
        np.add.at(times, starts, copies[ends])
        np.bitwise_or.at(cells, starts, self._cells[links])
        return Matches(partners, times, cells)


def _links(rows: list[tuple[Names, Cells]]) -> Iterator[tuple[int, int, int]]:
    """Each two rows that match, both ways round, with the first's cells that the second has."""
    holders: dict[Names, dict[bytes, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, (names, cells) in enumerate(rows):
        for cell in set(cells):
            holders[names][cell].append(number)
    texts = _text_positions(rows)
    for number, (names, cells) in enumerate(rows):
        text = cells[texts[names]]
        for other_names, rows_with in holders.items():
            if not text or text not in rows_with:
                continue
            needed = [text]
            for position, name in enumerate(names):
                if name in other_names and name != other_names[texts[other_names]]:
                    needed.append(cells[position])
            for other in min((rows_with.get(cell, []) for cell in needed), key=len):
                other_cells = rows[other][1]
                if all(cell in other_cells for cell in needed):
                    yield number, other, _bits(cells, other_cells)
                    yield other, number, _bits(other_cells, cells)


def _text_positions(rows: list[tuple[Names, Cells]]) -> dict[Names, int]:
    """Which cell is a row's text. Beside a prompt, it is the context that varies most."""
    tables = defaultdict(list)
    for names, cells in rows:
        tables[names].append(cells)
    positions = {}
    for names, table in tables.items():
        distinct = [len(set(column)) for column in zip(*table, strict=True)]
        is_prompt = PROMPT * distinct[0] <= len(table)
        positions[names] = distinct.index(max(distinct)) if is_prompt else 0
    return positions


def _bits(cells: Cells, among: Cells) -> int:
    bits = 0
    for position, cell in enumerate(cells):
        if cell and cell in among:
            bits |= 1 << min(position, MOST_CELLS)
    return bits
