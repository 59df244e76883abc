"""Checking labels: a column's cells become codes. Each distinct cell is examined once."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from politicit.config.task import LabelColumn
from politicit.errors import Problem
from politicit.tables.labels import Codes
from politicit.tables.rows import Tally
from politicit.wording import count, did_you_mean, listing, quote

# A label's code is its position. The first wrong value gets -2, the next -3, and so on.
UNSEEN = -1
MOST_TRACKED = 50
MOST_SHOWN = 3
NUMBER = re.compile(r"[\[(]?[-+]?[.,]?\d[-+\d\s.,eE%]*[\])]?")


class LabelCheck:
    """Encodes one column, and counts the cells that hold none of its values."""

    def __init__(
        self, column: LabelColumn, *, may_be_empty: bool = False, noun: str = "label"
    ) -> None:
        self.column, self._noun = column, noun
        self.empty = len(column.values)
        """The code of a cell that was left out."""
        self._may_be_empty = may_be_empty
        self._codes = {value: code for code, value in enumerate(column.values)}
        self._wrong: dict[str, Tally] = {}
        self._untracked = Tally()

    def encode(self, cells: list[str], lines: Sequence[int]) -> Codes:
        """The cells' codes; negative for cells that are no label."""
        codes = self._look_up(cells)
        if codes.min() >= 0:
            return codes
        if UNSEEN in codes and len(self._wrong) < MOST_TRACKED:
            self._learn(cells)
            codes = self._look_up(cells)
        tallies = [self._untracked, *self._wrong.values()]
        counts = np.bincount(UNSEEN - codes[codes < 0])
        for at in np.flatnonzero(counts):
            tally = tallies[at]
            tally.add(int(counts[at]), tally.line or lines[int(np.argmax(codes == UNSEEN - at))])
        return codes

    def _look_up(self, cells: list[str]) -> Codes:
        return np.fromiter(map(self._codes.get, cells, repeat(UNSEEN)), np.int16, len(cells))

    def _learn(self, cells: list[str]) -> None:
        for cell in dict.fromkeys(cells):
            if cell in self._codes:
                continue
            code = self.empty if self._may_be_empty and not cell.strip() else None
            if code is None:
                code = self.column.code_of(cell)
            if code is not None:
                self._codes[cell] = code
            elif len(self._wrong) < MOST_TRACKED:
                self._wrong.setdefault(cell.strip(), Tally())
                self._codes[cell] = UNSEEN - 1 - list(self._wrong).index(cell.strip())

    def notes(self) -> list[str]:
        labels = self.column.values
        respelt = [
            f"{quote(cell)} as {labels[code]}"
            for cell, code in self._codes.items()
            if 0 <= code < self.empty and cell != labels[code]
        ]
        return [f"{self.column.name}: read {listing(respelt, 4)}."] if respelt else []

    def problems(self) -> list[Problem]:
        column, labels = self.column.name, self.column.values
        known = f"The {self._noun}s are {listing(labels, 12)}."
        wrong = dict(self._wrong)
        problems = []
        if empty := wrong.pop("", None):
            found = f"{column}: the cell is empty ({empty})."
            problems.append(Problem(found, f"Every row needs a {self._noun}. {known}", found))
        if not wrong:
            return problems

        def together(values: Sequence[str]) -> Tally:
            rows = sum(wrong[value].rows for value in values) + self._untracked.rows
            return Tally(rows, wrong[values[0]].line)

        values = list(wrong)
        kind = f"{column}: a cell is not one of the task's {self._noun}s ({together(values)})."
        if all(map(NUMBER.fullmatch, values)):
            sort = "integer codes" if all(map(str.isdecimal, values)) else "probabilities or scores"
            found = f"{column}: holds {sort} such as {quote(values[0])} ({together(values)})."
            numeric = all(map(NUMBER.fullmatch, labels))
            fix = "Write one of the labels." if numeric else "Write labels, not numbers."
            return [*problems, Problem(found, f"{fix} {known}", kind)]
        for value in values[:MOST_SHOWN]:
            found = f"{column}: {quote(value)} is not a {self._noun} ({wrong[value]})."
            problems.append(Problem(found, known, kind, did_you_mean(value, labels)))
        if rest := values[MOST_SHOWN:]:
            amount = "many other values" if self._untracked else count(len(rest), "other value")
            found = f"{column}: also not {self._noun}s: {amount} ({together(rest)})."
            problems.append(Problem(found, known, kind))
        return problems
