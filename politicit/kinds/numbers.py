"""The answer is a number, or several."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.bands import BANDS, Bands
from politicit.kinds.codes import NOT_ENTERED, Codes, Floats
from politicit.kinds.kind import Grid, Matrix, Strata
from politicit.kinds.number_codes import decode, encode, shown
from politicit.kinds.number_column import NumberColumn
from politicit.kinds.scale import Scale
from politicit.wording import listing

# The gold and the predictions of a worked example, as shares of the range.
INVENTED = (0, 0.2, 0.6, 1), (0.2, 0.1, 0.6, 0.7)


@dataclass(frozen=True)
class Numbers(Scale):
    """One column or several, all with one range. Tables and the matrix count them in bands."""

    column_names: tuple[str, ...]
    low: float
    high: float
    column_aliases: tuple[str, ...]
    default_metric = "pearson"
    noun = "numbers"

    @cached_property
    def columns(self) -> tuple[NumberColumn, ...]:
        low, high, aliases = self.low, self.high, self.column_aliases
        return tuple(NumberColumn(name, low, high, aliases) for name in self.column_names)

    @property
    def width(self) -> float:
        return self.high - self.low

    def as_numbers(self, codes: Codes) -> Floats:
        return decode(codes)

    @property
    def description(self) -> str:
        number = f"a number from {shown(self.low)} to {shown(self.high)}"
        return f"{number} in each column" if len(self.columns) > 1 else number

    @property
    def examples(self) -> tuple[str, str]:
        return shown(self.low + self.width / 4), shown(self.high)

    @property
    def scored_as(self) -> Hashable:
        return self.low, self.high, len(self.columns)

    @property
    def remark(self) -> str:
        outside = "A prediction outside the range is scored as it is."
        if len(self.columns) > 1:
            return f"Each column is scored apart, and the score is their plain mean. {outside}"
        return outside

    def roles(self) -> dict[str, dict[str, object]]:
        return {"ranges": dict.fromkeys(self.column_names, (self.low, self.high))}

    def is_wrong(self, truth: Codes, said: Codes) -> NDArray[np.bool_]:
        """A number is a mistake if it is off by more than a band's width."""
        distances = np.abs(decode(said) - decode(truth))
        return np.asarray((distances > self.width / BANDS * (1 + 1e-9)).any(axis=-1))

    def typical(self, codes: Codes) -> Codes:
        """The middle one."""
        return np.asarray(codes[np.argsort(decode(codes).sum(axis=1))[len(codes) // 2]])

    def text_of(self, answer: Codes) -> str:
        return ", ".join(map(shown, decode(answer)))

    def distribution(self, codes: Codes) -> dict[str, int]:
        sizes = {}
        for name, numbers in zip(self.column_names, decode(codes).T, strict=True):
            bands = self._bands.codes_of(numbers[~np.isnan(numbers)])
            prefix = f"{name}: " if len(self.columns) > 1 else ""
            for code, band in enumerate(self._bands.values):
                sizes[prefix + band] = int((bands == code).sum())
        return sizes

    def strata(self, codes: Codes) -> Strata:
        columns, classes = [], []
        for column, numbers in zip(self.columns, decode(codes).T, strict=True):
            columns.append(Bands.by_share(column, numbers))
            classes.append(columns[-1].codes_of(numbers))
        return Strata(columns, np.column_stack(classes))

    def gap(self, truth: Codes, item: str, where: str) -> str:
        is_constant = (truth == truth[0]).all(axis=0)
        constant = [self.column_names[position] for position in np.flatnonzero(is_constant)]
        if not constant:
            return ""
        return f"In the gold, every {item} has the same {listing(constant)}{where}."

    @property
    def grid(self) -> Grid:
        bands = self._bands.values
        return Grid(bands, bands, paper_caption="predictions in bands, with the gold down.")

    def matrix(self, truth: Codes, said: Codes) -> Matrix:
        """All columns together."""
        pairs = self._bands.codes_of(decode(truth)) * BANDS + self._bands.codes_of(decode(said))
        asked = pairs[truth != NOT_ENTERED]
        return np.bincount(asked, minlength=BANDS * BANDS).reshape(BANDS, BANDS)

    def invented_run(self) -> tuple[Codes, Codes]:
        """Four items, each with the same number in every column."""
        tables = []
        for shares in INVENTED:
            numbers = [float(shown(self.low + share * self.width)) for share in shares]
            tables.append(encode(np.tile(numbers, (len(self.columns), 1)).T))
        return tables[0], tables[1]

    @cached_property
    def _bands(self) -> Bands:
        return Bands.even(self.columns[0])
