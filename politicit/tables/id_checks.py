"""Checking ids: joining rows to items, and what can go wrong with that."""

import heapq
import re
from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Task
from politicit.errors import Problem
from politicit.kinds.codes import BLANK, NOT_ENTERED, Codes, Positions
from politicit.kinds.column import AnswerColumn
from politicit.tables.ids import ABSENT, Ids
from politicit.tally import Tally
from politicit.wording import count, fold, listing, quote

ROUNDED = re.compile(r"^\d(?:[.,]\d+)?E\+\d+$", re.IGNORECASE | re.MULTILINE)


class IdCheck:
    """Collects each item's labels: for the expected ids, or for any id if none are given."""

    def __init__(self, task: Task, columns: Sequence[AnswerColumn], expected: Ids | None) -> None:
        self.task, self._columns = task, columns
        self.takes_any_id = expected is None
        self.ids = Ids() if expected is None else expected
        # Both may have spare rows at the end. A line is 0 until the item's first row.
        self.codes = np.zeros((len(self.ids), len(columns)), task.code_type)
        self.lines = np.zeros(len(self.ids), np.int32)
        self.rows = 0
        self._empty, self._rounded, self._unknown = Tally(), Tally(), Tally()
        self._conflicts = {column.name: Tally() for column in columns}

    def add(self, ids: list[str], codes: Codes, line_numbers: Sequence[int]) -> None:
        """Take a block of rows."""
        self.rows += len(ids)
        lines = _as_array(line_numbers)
        if self.takes_any_id:
            self._tally_malformed(ids, lines)
            self._record(self._admit(ids), ids, codes, lines)
            return
        slots = self.ids.find(ids)
        known = slots != ABSENT
        if not known.all():
            self._tally_unknown(list(compress(ids, (~known).tolist())), lines[~known])
            ids = list(compress(ids, known.tolist()))
        self._record(slots[known], ids, codes[known], lines[known])

    def _admit(self, ids: list[str]) -> Positions:
        slots = self.ids.add(ids)
        if len(self.ids) > len(self.lines):
            self.lines = np.pad(self.lines, (0, len(self.ids)))
            self.codes = np.pad(self.codes, ((0, len(self.ids)), (0, 0)))
        return slots

    def _record(
        self, slots: Positions, ids: list[str], codes: Codes, lines: NDArray[np.int32]
    ) -> None:
        # Backwards, so that an item's first row is written last and stays.
        new = np.flatnonzero(self.lines[slots] == 0)[::-1]
        self.lines[slots[new]] = lines[new]
        self.codes[slots[new]] = codes[new]
        if (self.lines[slots] == lines).all():
            return
        first = self.codes[slots]
        differs = (first != codes) & (first >= 0) & (codes >= 0)
        for tally, rows in zip(self._conflicts.values(), differs.T, strict=True):
            if rows.any():
                row = int(rows.argmax())
                tally.add(int(rows.sum()), int(lines[row]), ids[row])

    def _tally_malformed(self, ids: list[str], lines: NDArray[np.int32]) -> None:
        if not all(ids):
            self._empty.add(ids.count(""), int(lines[ids.index("")]))
        joined = "\n".join(ids)
        rounded = ROUNDED.findall(joined) if "+" in joined else []
        if rounded:
            row = next(row for row, name in enumerate(ids) if ROUNDED.search(name))
            self._rounded.add(len(rounded), int(lines[row]), rounded[0])

    def _tally_unknown(self, ids: list[str], lines: NDArray[np.int32]) -> None:
        before = self._empty.rows + self._rounded.rows
        self._tally_malformed(ids, lines)
        malformed = self._empty.rows + self._rounded.rows - before
        if len(ids) > malformed:
            row = next(row for row, name in enumerate(ids) if name and not ROUNDED.fullmatch(name))
            self._unknown.add(len(ids) - malformed, int(lines[row]), ids[row])

    def problems(self) -> list[Problem]:
        column = self.task.id_column
        problems = []
        if self._empty:
            problems.append(Problem(f"{column}: the id is empty ({self._empty}).", "Fill it in."))
        if self._rounded:
            tally = self._rounded
            found = f"{column}: a spreadsheet turned ids into numbers"
            fix = "Their digits are lost. Start from the original file and import ids as text."
            example = f"{found} like {quote(tally.example)} ({tally})."
            problems.append(Problem(example, fix, f"{found} ({tally}).", only_ids=True))
        if self._unknown:
            tally = self._unknown
            found = f"{column}: unknown ids such as {quote(tally.example)} ({tally})."
            fix = "Copy the ids from test.csv unchanged, as text (in pandas, dtype=str)."
            if not self.lines.any():
                other = f"another phase's {self.task.items}"
                if self.task.other_tracks:
                    other += f", or for another track than {self.task.track}"
                fix = f"No id matches, so this file may be for {other}. {fix}"
            problems.append(Problem(found, fix, f"{column}: unknown ids ({tally})."))
        for name, tally in self._conflicts.items():
            if tally:
                problems.append(self._conflict(name, tally))
        return problems

    def _conflict(self, column: str, tally: Tally) -> Problem:
        lines = f"lines {self.lines[self.ids.find([tally.example])[0]]} and {tally.line}"
        found = f"{column}: rows with the same id disagree ({count(tally.rows, 'row')})"
        # With its columns mixed up, a reference has labels where the ids should be.
        mixed_up = any(fold(tally.example) in answers.spellings for answers in self._columns)
        return Problem(
            f"{found}, first {quote(tally.example)} on {lines}.",
            f"Give each {self.task.item} one label.",
            f"{found}, first on {lines}.",
            only_ids=not mixed_up,
        )

    def labels(self) -> Codes:
        """Each id's codes, with NOT_ENTERED for an empty cell or a missing row."""
        codes = self.codes[: len(self.ids)]
        if self.task.partial_entries and not self.takes_any_id:
            empty = codes == BLANK
            # A wrong cell has its own problem, and is no empty one.
            codes = np.where(empty | (self.lines == 0)[:, None], NOT_ENTERED, np.maximum(codes, 0))
        return codes

    def missing(self, needed: NDArray[np.bool_]) -> list[Problem]:
        absent = needed & (self.lines == 0)
        if not absent.any():
            return []
        # The smallest ids, because the reference's own order might follow its labels.
        examples = listing(heapq.nsmallest(3, compress(self.ids, absent.tolist())))
        found = f"{absent.sum():,} of {count(int(needed.sum()), self.task.item)} have no prediction"
        fix = "Every id in test.csv needs a row."
        if self.task.partial_entries and self.task.test_sets:
            fix = "Every id of a test set that you enter needs a row."
        return [Problem(f"{found}, for example {examples}.", fix, f"{found}.")]


def _as_array(lines: Sequence[int]) -> NDArray[np.int32]:
    if isinstance(lines, range):
        return np.arange(lines.start, lines.stop, dtype=np.int32)
    return np.array(lines, np.int32)
