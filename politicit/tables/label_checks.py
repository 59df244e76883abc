"""Turning a column's cells into label codes. Each distinct cell is examined once."""

import re
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from politicit.config.task import Subtask, fold
from politicit.errors import Problem
from politicit.tables.delimited import Tally
from politicit.tables.labels import Codes
from politicit.wording import count, did_you_mean, listing, quote

# A label's code is its position. The first wrong value gets -2, the next -3, and so on.
UNSEEN = -1
MOST_TRACKED = 50
MOST_SHOWN = 3
NUMBER = re.compile(r"[\[(]?[-+]?[.,]?\d[-+\d\s.,eE%]*[\])]?")


class LabelColumn:
    def __init__(self, subtask: Subtask) -> None:
        self.subtask = subtask
        self._codes = {label: code for code, label in enumerate(subtask.labels)}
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
            if (code := self.subtask.spellings.get(fold(cell))) is not None:
                self._codes[cell] = code
            elif len(self._wrong) < MOST_TRACKED:
                self._wrong.setdefault(cell.strip(), Tally())
                self._codes[cell] = UNSEEN - 1 - list(self._wrong).index(cell.strip())

    def notes(self) -> list[str]:
        labels = self.subtask.labels
        respelt = [
            f"{quote(cell)} as {labels[code]}"
            for cell, code in self._codes.items()
            if code >= 0 and cell != labels[code]
        ]
        return [f"{self.subtask.column}: read {listing(respelt, 4)}."] if respelt else []

    def problems(self) -> list[Problem]:
        column, labels = self.subtask.column, self.subtask.labels
        known = f"The labels are {listing(labels, 12)}."
        wrong = dict(self._wrong)
        problems = []
        if empty := wrong.pop("", None):
            found = f"{column}: the cell is empty ({empty})."
            problems.append(Problem(found, f"Every row needs a label. {known}", found))
        if not wrong:
            return problems

        def together(values: Sequence[str]) -> Tally:
            rows = sum(wrong[value].rows for value in values) + self._untracked.rows
            return Tally(rows, wrong[values[0]].line)

        values = list(wrong)
        kind = f"{column}: a cell is not one of the task's labels ({together(values)})."
        if all(map(NUMBER.fullmatch, values)):
            sort = "integer codes" if all(map(str.isdecimal, values)) else "probabilities or scores"
            found = f"{column}: holds {sort} such as {quote(values[0])} ({together(values)})."
            numeric = all(map(NUMBER.fullmatch, labels))
            fix = (
                "Write labels exactly, with no decimals added."
                if numeric
                else "Write labels, not numbers."
            )
            return [*problems, Problem(found, f"{fix} {known}", kind)]
        for value in values[:MOST_SHOWN]:
            found = f"{column}: {quote(value)} is not a label ({wrong[value]})."
            problems.append(Problem(found, known, kind, did_you_mean(value, labels)))
        if rest := values[MOST_SHOWN:]:
            amount = "many other values" if self._untracked else count(len(rest), "other value")
            found = f"{column}: also not labels: {amount} ({together(rest)})."
            problems.append(Problem(found, known, kind))
        return problems
