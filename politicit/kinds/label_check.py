"""Checking a column of labels: its cells become codes. Each distinct cell is examined once."""

import re
from collections.abc import Callable, Sequence
from itertools import repeat

import numpy as np

from politicit.errors import Problem
from politicit.kinds.codes import BLANK, Codes
from politicit.kinds.column import CellCheck
from politicit.tally import Tally
from politicit.wording import count, did_you_mean, listing, quote

# The first wrong value gets the code -2, the next -3, and so on.
UNSEEN = -1
MOST_TRACKED = 50
MOST_SHOWN = 3
NUMBER = re.compile(r"[\[(]?[-+]?[.,]?\d[-+\d\s.,eE%]*[\])]?")


class LabelCheck(CellCheck):
    """Encodes one column, and counts the cells that hold none of its labels."""

    def __init__(
        self,
        column: str,
        labels: Sequence[str],
        code_of: Callable[[str], int | None],
        noun: str,
        may_be_empty: bool,
    ) -> None:
        self._column, self._labels, self._code_of = column, labels, code_of
        self._noun, self._may_be_empty = noun, may_be_empty
        self._codes = {label: code for code, label in enumerate(labels)}
        self._wrong: dict[str, Tally] = {}
        self._untracked = Tally()

    def encode(self, cells: list[str], lines: Sequence[int]) -> Codes:
        codes = self._look_up(cells)
        if codes.min() >= 0:
            return codes
        if UNSEEN in codes and len(self._wrong) < MOST_TRACKED:
            self._learn(cells)
            codes = self._look_up(cells)
        tallies = [self._untracked, *self._wrong.values()]
        counts = np.bincount(UNSEEN - codes[codes < 0])
        for position in np.flatnonzero(counts):
            tally = tallies[position]
            first_line = tally.line or lines[int(np.argmax(codes == UNSEEN - position))]
            tally.add(int(counts[position]), first_line)
        return codes

    def notes(self) -> list[str]:
        respelt = []
        for cell, code in self._codes.items():
            if 0 <= code < BLANK and cell != self._labels[code]:
                respelt.append(f"{quote(cell)} as {self._labels[code]}")
        return [f"{self._column}: read {listing(respelt, 4)}."] if respelt else []

    def problems(self) -> list[Problem]:
        column, noun = self._column, self._noun
        known = f"The {noun}s are {listing(self._labels, 12)}."
        problems = []
        if "" in self._wrong:
            found = f"{column}: the cell is empty ({self._wrong['']})."
            problems.append(Problem(found, f"Every row needs a {noun}. {known}", found))
        values = [value for value in self._wrong if value]
        if not values:
            return problems
        kind = f"{column}: a cell is not one of the task's {noun}s ({self._together(values)})."
        if all(map(NUMBER.fullmatch, values)):
            found, fix = self._numbers_for_labels(values)
            return [*problems, Problem(found, f"{fix} {known}", kind)]
        for value in values[:MOST_SHOWN]:
            found = f"{column}: {quote(value)} is not a {noun} ({self._wrong[value]})."
            problems.append(Problem(found, known, kind, did_you_mean(value, self._labels)))
        rest = values[MOST_SHOWN:]
        if rest:
            amount = "many other values" if self._untracked else count(len(rest), "other value")
            found = f"{column}: also not {noun}s: {amount} ({self._together(rest)})."
            problems.append(Problem(found, known, kind))
        return problems

    def _look_up(self, cells: list[str]) -> Codes:
        return np.fromiter(map(self._codes.get, cells, repeat(UNSEEN)), np.int16, len(cells))

    def _learn(self, cells: list[str]) -> None:
        """Give a code to each cell that has none yet."""
        for cell in dict.fromkeys(cells):
            if cell in self._codes:
                continue
            value = cell.strip()
            code = BLANK if self._may_be_empty and not value else self._code_of(cell)
            if code is not None:
                self._codes[cell] = code
            elif len(self._wrong) < MOST_TRACKED:
                self._wrong.setdefault(value, Tally())
                self._codes[cell] = UNSEEN - 1 - list(self._wrong).index(value)

    def _together(self, values: Sequence[str]) -> Tally:
        """The rows that have one of these wrong values, or one that is not tracked."""
        rows = sum(self._wrong[value].rows for value in values) + self._untracked.rows
        return Tally(rows, self._wrong[values[0]].line)

    def _numbers_for_labels(self, values: Sequence[str]) -> tuple[str, str]:
        """What was found and what to do, where every wrong value is a number."""
        what = "integer codes" if all(map(str.isdecimal, values)) else "probabilities or scores"
        where = self._together(values)
        found = f"{self._column}: holds {what} such as {quote(values[0])} ({where})."
        if all(map(NUMBER.fullmatch, self._labels)):
            return found, "Write one of the labels."
        return found, "Write labels, not numbers."
