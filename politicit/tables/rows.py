"""What every format's reader hands on: some rows, and counts of faulty ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from politicit.wording import count


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows, by column. The first wanted column comes trimmed."""

    lines: Sequence[int]
    cells: dict[str, list[str]]

    def without(self, column: str, values: frozenset[str]) -> "Rows":
        """These rows, less those that have one of the values in a column."""
        if not values or column not in self.cells:
            return self
        kept = [cell not in values for cell in self.cells[column]]
        cells = {name: list(compress(cells, kept)) for name, cells in self.cells.items()}
        return Rows(list(compress(self.lines, kept)), cells)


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
        where = "first on line" if self.rows > 1 else "on line"
        return f"{count(self.rows, 'row')}, {where} {self.line}"
