"""What every format's reader hands on: some rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress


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
