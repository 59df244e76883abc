"""With `not_asked`, some columns are not read in some test sets. A file may then lack them."""

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Task
from politicit.errors import Problem
from politicit.kinds.codes import BLANK, Codes
from politicit.tables.ids import ABSENT
from politicit.tables.labels import Labels
from politicit.tables.rows import Rows
from politicit.wording import quote


class Asking:
    """Which cells of a table are asked.

    A gold file names each row's test set. A run has those of the `expected` items.
    """

    def __init__(self, task: Task, expected: Labels | None = None) -> None:
        self._task, self._expected = task, expected
        self._lacking: dict[str, None] = {}

    def rows_by_column(self, rows: Rows) -> dict[str, NDArray[np.bool_]]:
        """For each column that is asked only partly, whether it is asked in each row."""
        if not self._task.partly_asked:
            return {}
        task, sets = self._task, self._sets(rows)
        # A row of no known test set is refused for that, so nothing more is said of it.
        asked = task.asked[sets] & (sets != ABSENT)[:, None]
        found = {name: asked[:, task.label_columns.index(name)] for name in task.partly_asked}
        for name, in_rows in found.items():
            if name not in rows.cells and in_rows.any():
                self._lacking[name] = None
        return found

    def fill_in(self, codes: Codes, asked: dict[str, NDArray[np.bool_]]) -> None:
        """Give the other cells some answer, in each row that has any for their subtask."""
        task = self._task
        for subtask in task.subtasks:
            if not subtask.not_asked:
                continue
            answers = codes[:, task.span(subtask)]
            is_entered = (answers != BLANK).any(axis=1)
            for position, column in enumerate(subtask.kind.columns):
                if column.name in asked:
                    stand_in = column.code_of(subtask.kind.examples[0])
                    assert stand_in is not None
                    answers[is_entered & ~asked[column.name], position] = stand_in

    def missing_columns(self) -> list[Problem]:
        """A problem for each column that the table lacks, although some of its rows need it."""
        fix = "Add it. It may be empty in the test sets where it is not asked."
        return [Problem(f"The column {quote(name)} is missing.", fix) for name in self._lacking]

    def _sets(self, rows: Rows) -> Codes:
        unknown = [""] * len(rows.lines)
        if self._expected is not None:
            items = self._expected.ids.find(rows.cells.get(self._task.id_column, unknown))
            return np.append(self._expected.sets, ABSENT)[items]
        (column,) = self._task.set_columns
        cells = rows.cells.get(column.name, unknown)
        codes = {cell: column.code_of(cell) for cell in set(cells)}
        return np.array([ABSENT if codes[cell] is None else codes[cell] for cell in cells], np.intp)
