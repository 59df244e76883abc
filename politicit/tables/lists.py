"""A subtask's columns given as one list in each cell, under the subtask's name."""

from functools import lru_cache

from politicit.errors import Problem
from politicit.tables.header import Column
from politicit.tables.rows import Rows
from politicit.tally import Tally
from politicit.wording import quote

MOST_REMEMBERED = 1 << 16  # Distinct cells.


class ListColumn:
    """Turns one column of lists into the columns that it stands for."""

    def __init__(self, column: Column) -> None:
        assert column.lists
        self._column, self._kind = column, column.lists
        self._cells_in = lru_cache(MOST_REMEMBERED)(self._kind.cells_in)
        self._wrong = Tally()

    def spread(self, rows: Rows) -> None:
        parts, spread = self._column.parts, []
        for line, cell in zip(rows.lines, rows.cells.pop(self._column.name), strict=True):
            cells = self._cells_in(cell) if cell.strip() else None
            if cells is None and (cell.strip() or self._column.needs_every_list):
                self._wrong.add(1, line, cell)
                cells = [self._kind.examples[0]] * len(parts)  # It is refused for this alone.
            spread.append(cells or [""] * len(parts))
        rows.cells.update(zip(parts, map(list, zip(*spread, strict=True)), strict=True))

    def problems(self) -> list[Problem]:
        if not self._wrong:
            return []
        name, fault = self._column.name, f"is not a list of answers ({self._wrong})."
        found = f"{name}: {quote(self._wrong.example)} {fault}"
        return [Problem(found, self._kind.how_to_list, f"{name}: a cell {fault}")]
