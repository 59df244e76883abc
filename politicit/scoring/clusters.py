"""Joining rows to clusters by id, and what can go wrong with ids."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count, repeat

import numpy as np
from numpy.typing import NDArray

from politicit.scoring import wording
from politicit.scoring.errors import Problem
from politicit.scoring.labels import Codes
from politicit.scoring.rows import Tally
from politicit.scoring.task import Task, fold
from politicit.scoring.wording import listing, quote

ROUNDED = re.compile(r"^\d(?:[.,]\d+)?E\+\d+$", re.IGNORECASE | re.MULTILINE)


class Clusters:
    """Collects each cluster's labels: for the expected ids, or for any id if none are given."""

    def __init__(self, task: Task, expected: dict[str, int] | None) -> None:
        self.task = task
        self.open_ended = expected is None
        self.index = defaultdict(count().__next__) if expected is None else expected
        self.codes = np.zeros((len(self.index), len(task.subtasks)), np.int16)
        self.lines = np.zeros(len(self.index), np.int32)  # 0 until the cluster's first row
        self.rows = 0
        self._empty, self._rounded, self._unknown = Tally(), Tally(), Tally()
        self._conflicts = {column: Tally() for column in task.label_columns}

    def add(self, ids: list[str], codes: Codes, line_numbers: Sequence[int]) -> None:
        self.rows += len(ids)
        slots = self._slots(ids)
        lines = _as_array(line_numbers)
        known = slots >= 0
        if self.open_ended:
            self._tally_malformed(ids, lines)
        elif not known.all():
            self._tally_unknown(list(compress(ids, (~known).tolist())), lines[~known])
            ids = list(compress(ids, known.tolist()))
            slots, codes, lines = slots[known], codes[known], lines[known]

        # Backwards, so that a cluster's first row is written last and stays.
        new = np.flatnonzero(self.lines[slots] == 0)[::-1]
        self.lines[slots[new]] = lines[new]
        self.codes[slots[new]] = codes[new]
        if (self.lines[slots] == lines).all():
            return
        first = self.codes[slots]
        differs = (first != codes) & (first >= 0) & (codes >= 0)
        for tally, rows in zip(self._conflicts.values(), differs.T, strict=True):
            if rows.any():
                at = int(rows.argmax())
                tally.add(int(rows.sum()), int(lines[at]), ids[at])

    def close(self) -> None:
        if self.open_ended:
            assert isinstance(self.index, defaultdict)
            self.index.default_factory = None
            self.codes, self.lines = self.codes[: len(self.index)], self.lines[: len(self.index)]

    def _slots(self, ids: list[str]) -> NDArray[np.intp]:
        if not self.open_ended:
            return np.fromiter(map(self.index.get, ids, repeat(-1)), np.intp, len(ids))
        slots = np.fromiter(map(self.index.__getitem__, ids), np.intp, len(ids))
        if len(self.index) > len(self.lines):
            self.lines = np.pad(self.lines, (0, len(self.index)))
            self.codes = np.pad(self.codes, ((0, len(self.index)), (0, 0)))
        return slots

    def _tally_malformed(self, ids: list[str], lines: NDArray[np.int32]) -> int:
        empty = 0 if all(ids) else ids.count("")
        if empty:
            self._empty.add(empty, int(lines[ids.index("")]))
        joined = "\n".join(ids)
        if "+" not in joined or not (rounded := ROUNDED.findall(joined)):
            return empty
        self._rounded.add(len(rounded), int(lines[_first(ids, ROUNDED)]), rounded[0])
        return empty + len(rounded)

    def _tally_unknown(self, ids: list[str], lines: NDArray[np.int32]) -> None:
        others = len(ids) - self._tally_malformed(ids, lines)
        if others > 0:
            at = next(at for at, name in enumerate(ids) if name and not ROUNDED.fullmatch(name))
            self._unknown.add(others, int(lines[at]), ids[at])

    def problems(self) -> list[Problem]:
        column = self.task.id_column
        problems = []
        if self._empty:
            problems.append(Problem(f"{column}: the id is empty ({self._empty}).", "Fill it in."))
        if tally := self._rounded:
            found = f"{column}: a spreadsheet turned ids into numbers like {quote(tally.example)}"
            fix = "Their digits are lost. Start from the original file and import ids as text."
            problems.append(Problem(f"{found} ({tally}).", fix))
        if tally := self._unknown:
            found = f"{column}: unknown ids such as {quote(tally.example)} ({tally})."
            fix = "Copy the ids from test.csv unchanged, as text (in pandas, dtype=str)."
            if not self.lines.any():
                fix = f"No id matches, so this file may be for another phase's clusters. {fix}"
            problems.append(Problem(found, fix))
        return problems + [self._conflict(*pair) for pair in self._conflicts.items() if pair[1]]

    def _conflict(self, column: str, tally: Tally) -> Problem:
        lines = f"lines {self.lines[self.index[tally.example]]} and {tally.line}"
        found = f"{column}: rows with the same id disagree ({wording.count(tally.rows, 'row')})"
        # With its columns mixed up, a reference has labels where the ids should be.
        mixed_up = any(fold(tally.example) in subtask.spellings for subtask in self.task.subtasks)
        return Problem(
            f"{found}, first {quote(tally.example)} on {lines}.",
            "Give each cluster one label.",
            f"{found}, first on {lines}." if mixed_up else "",
        )

    def missing(self) -> list[Problem]:
        absent = self.lines == 0
        if not absent.any():
            return []
        # The smallest ids, because the reference's own order might follow its labels.
        examples = listing(heapq.nsmallest(3, compress(self.index, absent.tolist())))
        found = f"{absent.sum():,} of {len(absent):,} clusters have no prediction"
        return [Problem(f"{found}, for example {examples}.", "Every id in test.csv needs a row.")]


def _first(ids: list[str], pattern: re.Pattern[str]) -> int:
    return next(at for at, name in enumerate(ids) if pattern.search(name))


def _as_array(lines: Sequence[int]) -> NDArray[np.int32]:
    if isinstance(lines, range):
        return np.arange(lines.start, lines.stop, dtype=np.int32)
    return np.array(lines, np.int32)
