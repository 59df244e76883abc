"""Checking a column of numbers. A cell that holds none is refused, and never passed over."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from politicit.errors import Problem
from politicit.kinds.codes import BLANK, NOT_ENTERED, Codes, Floats
from politicit.kinds.column import CellCheck
from politicit.kinds.number_codes import LARGEST, encode, number_in, shown
from politicit.tally import Tally
from politicit.wording import quote

THOUSANDS = re.compile(r"\s*[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}\s*")


class NumberCheck(CellCheck):
    """Encodes one column. The gold must lie within the range; a prediction need not."""

    def __init__(
        self, column: str, low: float, high: float, *, is_gold: bool, may_be_empty: bool
    ) -> None:
        self._column, self._low, self._high = column, low, high
        self._is_gold, self._may_be_empty = is_gold, may_be_empty
        self._empty, self._no_number, self._too_large = Tally(), Tally(), Tally()
        self._outside, self._commas = Tally(), Tally()
        self._like_thousands = {",": Tally(), ".": Tally()}

    def encode(self, cells: list[str], lines: Sequence[int]) -> Codes:
        def count(tally: Tally, rows: NDArray[np.bool_]) -> None:
            if rows.any():
                first = int(rows.argmax())
                tally.add(int(rows.sum()), lines[first], cells[first].strip())

        numbers, empty = _plain_numbers(cells), np.zeros(len(cells), bool)
        if numbers is None:
            numbers = np.array(list(map(number_in, cells)))
            empty = np.array([not cell.strip() for cell in cells])
            count(self._no_number, np.isnan(numbers) & ~empty)
            count(self._commas, np.array(["," in cell for cell in cells]))
            if not self._may_be_empty:
                count(self._empty, empty)
        if max(-self._low, self._high) >= 1000:
            marks = np.array(
                [match[1] if match else "" for match in map(THOUSANDS.fullmatch, cells)]
            )
            for mark, tally in self._like_thousands.items():
                count(tally, marks == mark)
        usable = np.abs(numbers) <= LARGEST
        count(self._too_large, np.abs(numbers) > LARGEST)
        count(self._outside, usable & ((numbers < self._low) | (numbers > self._high)))
        codes = np.where(usable, encode(np.where(usable, numbers, 0)), NOT_ENTERED)
        return np.where(empty & self._may_be_empty, BLANK, codes)

    def problems(self) -> list[Problem]:
        wanted = f"a number from {shown(self._low)} to {shown(self._high)}"
        ambiguous = self._like_thousands[","]
        if self._commas and not ambiguous:  # Beside decimal commas, a point may mark thousands.
            ambiguous = self._like_thousands["."]
        faults = [
            (self._no_number, "is not a number", f"Write {wanted}. No row is ever passed over."),
            (self._too_large, "is larger than 1e9", f"Write {wanted}."),
            (
                ambiguous,
                "has a mark that may be for decimals or thousands",
                "Write decimals with a point, and thousands without a mark.",
            ),
        ]
        if self._is_gold:
            faults.append((self._outside, f"is not {wanted}", "Correct it, or the task's `range`."))
        problems = []
        if self._empty:
            found = f"{self._column}: the cell is empty ({self._empty})."
            problems.append(Problem(found, f"Every row needs {wanted}.", found))
        for tally, fault, fix in faults:
            if tally:
                found = f"{self._column}: {quote(tally.example)} {fault} ({tally})."
                problems.append(Problem(found, fix, f"{self._column}: a cell {fault} ({tally})."))
        return problems

    def notes(self) -> list[str]:
        notes = []
        if self._commas:
            notes.append(f"{self._column}: read commas as decimal points ({self._commas}).")
        if self._outside:
            notes.append(
                f"{self._column}: numbers outside {shown(self._low)} to {shown(self._high)} are "
                f"scored as they are ({self._outside})."
            )
        return notes


def _plain_numbers(cells: list[str]) -> Floats | None:
    """The quick way, if every cell is a finite number with a point."""
    text = "".join(cells)
    if text.isascii() and "_" not in text:  # Python would take 1_0 for ten.
        with suppress(ValueError):
            numbers = np.fromiter(map(float, cells), np.float64, len(cells))
            if np.isfinite(numbers).all():
                return numbers
    return None
