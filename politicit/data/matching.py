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

MOST_CELLS = 62  # That an integer has a bit for.

Names = tuple[str, ...]
"""A track's context columns."""
Cells = tuple[bytes, ...]
"""A row's text and then its context, as they are compared."""


@dataclass(frozen=True)
class Matches:
    """What some rows have in common with one table."""

    partners: Positions
    """For each row, one that it matches in that table, or ABSENT."""
    cells: Positions
    """For each row, a bit for each of its cells that its matches have."""

    @property
    def found(self) -> NDArray[np.bool_]:
        return np.asarray(self.partners != ABSENT)

    def of(self, numbers: Positions) -> "Matches":
        return Matches(self.partners[numbers], self.cells[numbers])


class Matcher:
    """The distinct rows of some tables, numbered, and which of them match."""

    def __init__(self, tables: Iterable[Texts]) -> None:
        rows: dict[tuple[Names, Cells], int] = {}
        self.numbers: dict[Texts, Positions] = {}
        """The number of each table's rows."""
        for table in dict.fromkeys(tables):
            names = tuple(table.context)
            context = [map(text_key, cells) for cells in table.context.values()]
            keys = zip(table.text_keys, *context, strict=True)
            numbers = [rows.setdefault((names, cells), len(rows)) for cells in keys]
            self.numbers[table] = np.array(numbers, np.intp)
        self._size = len(rows)
        links = np.array(list(_links(list(rows))), np.intp).reshape(-1, 3)
        self._from, self._to, self._cells = links.T

    def with_rows_of(self, *tables: Texts) -> Matches:
        """The matches of every distinct row with these tables, taken as one."""
        numbers = np.concatenate([self.numbers[table] for table in tables])
        row_of = np.full(self._size, ABSENT)
        row_of[numbers] = np.arange(len(numbers))
        links = np.flatnonzero(row_of[self._to] != ABSENT)
        partners, cells = np.full(self._size, ABSENT), np.zeros(self._size, np.intp)
        partners[self._from[links]] = row_of[self._to[links]]
        np.bitwise_or.at(cells, self._from[links], self._cells[links])
        return Matches(partners, cells)


def _links(rows: list[tuple[Names, Cells]]) -> Iterator[tuple[int, int, int]]:
    """Each two rows that match, both ways round, with the first's cells that the second has."""
    holders: dict[Names, dict[bytes, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, (names, cells) in enumerate(rows):
        for cell in set(cells):
            holders[names][cell].append(number)
    for number, (names, cells) in enumerate(rows):
        text, *context = cells
        for other_names, rows_with in holders.items():
            if not text or text not in rows_with:
                continue
            needed = [text]
            needed += [c for name, c in zip(names, context, strict=True) if name in other_names]
            for other in min((rows_with.get(cell, []) for cell in needed), key=len):
                other_cells = rows[other][1]
                if all(cell in other_cells for cell in needed):
                    yield number, other, _bits(cells, other_cells)
                    if other != number:
                        yield other, number, _bits(other_cells, cells)


def _bits(cells: Cells, among: Cells) -> int:
    bits = 0
    for position, cell in enumerate(cells):
        if cell and cell in among:
            bits |= 1 << min(position, MOST_CELLS)
    return bits
