"""A range of numbers cut into a few bands, which then serve as labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from politicit.kinds.codes import Codes, Floats
from politicit.kinds.label_column import LabelColumn
from politicit.kinds.number_codes import number_in, shown
from politicit.kinds.number_column import NumberColumn

BANDS = 5
UNSIGNED = r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\w|\.\d)"
SIGNED = rf"(?:(?<![\w.])[-\u2212])?{UNSIGNED}"


@dataclass(frozen=True)
class Bands(LabelColumn):
    """A number's label is its band. One on an edge is in the upper band."""

    edges: tuple[float, ...] = ()
    """From the range's lower end to its upper."""

    @classmethod
    def even(cls, column: NumberColumn) -> "Bands":
        """Bands of the same width."""
        edges = np.linspace(column.low, column.high, BANDS + 1)[1:-1]
        return cls._with_edges(column, [float(shown(edge)) for edge in edges])

    @classmethod
    def by_share(cls, column: NumberColumn, numbers: Floats) -> "Bands":
        """Bands with about as many of these numbers in each.

        An edge lies midway between two of them, so that most stay in their band when rounded.
        """
        values, times = np.unique(numbers, return_counts=True)
        if len(values) < 2:
            return cls._with_edges(column, [])
        shares_below = times.cumsum()[:-1] / len(numbers)
        gaps = {int(np.abs(shares_below - cut / BANDS).argmin()) for cut in range(1, BANDS)}
        return cls._with_edges(
            column, [(values[gap] + values[gap + 1]) / 2 for gap in sorted(gaps)]
        )

    @classmethod
    def _with_edges(cls, column: NumberColumn, inner: Sequence[float]) -> "Bands":
        edges = (column.low, *inner, column.high)
        names = tuple(f"{shown(start)} to {shown(end)}" for start, end in pairwise(edges))
        pattern = SIGNED if column.low < 0 else UNSIGNED
        return cls(column.name, names, prose_pattern=pattern, edges=edges)

    def codes_of(self, numbers: Floats) -> Codes:
        """Each number's band. One outside the range has the nearest."""
        return np.searchsorted(self.edges[1:-1], numbers, side="right")

    def code_of(self, cell: str) -> int | None:
        number = number_in(cell)
        if self.edges[0] <= number <= self.edges[-1]:
            return int(self.codes_of(np.array([number]))[0])
        return None
