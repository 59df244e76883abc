"""With `partial_entries`, a run enters each subtask in each test set whole or not at all."""

from collections.abc import Iterator

import numpy as np

from politicit.config.task import Task
from politicit.errors import Problem
from politicit.kinds.codes import NOT_ENTERED
from politicit.kinds.column import AnswerColumn
from politicit.tables.header import Column
from politicit.tables.id_checks import IdCheck
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.wording import count, fold, listing, nearest, quote

WHOLE = "Give every row a label there, or none of them."


def partial_problems(run: Labels, ids: IdCheck, table: Table, *, sound: bool) -> list[Problem]:
    """What is entered only in part. `sound` says that the table has no other problem."""
    task, lines = run.task, ids.lines[: len(run)]
    given = run.codes != NOT_ENTERED
    problems = list(_misspelt(task, given.any(axis=0).tolist(), table))
    needed = np.zeros(len(run), bool)
    for test_set, rows in enumerate(run.set_rows):
        needed[rows] = given[rows].any()
        where = task.in_test_set(test_set)
        for subtask in task.subtasks:
            filled = given[rows, task.span(subtask)]
            if not filled.any():
                continue
            gaps = ~filled.T & (lines[rows] > 0)
            for column, empty in zip(subtask.kind.columns, gaps, strict=True):
                if empty.any():
                    amount, first = count(int(empty.sum()), "row"), lines[rows][empty].min()
                    found = f"{column.name} has no label in {amount}{where}, first on line {first}."
                    problems.append(Problem(found, f"{subtask.title} is entered in part. {WHOLE}"))
    problems = ids.missing(needed) + problems
    if sound and not given.any():
        fix = f"Fill at least one of the columns {listing(task.label_columns)}."
        problems.append(Problem("The run enters no subtask.", fix))
    return problems


def _misspelt(task: Task, filled: list[bool], table: Table) -> Iterator[Problem]:
    """A misspelt column would otherwise pass for a subtask that was left out on purpose.

    A name with further words, like `label_prob`, is taken for one only if it holds the labels.
    """
    columns = {fold(column.name): column for column in task.columns}
    left_out = {name for name, is_filled in zip(columns, filled, strict=True) if not is_filled}
    yield from _misspelt_lists(task, left_out, table)
    known = {fold(name) for name in (*task.input_columns, *task.id_aliases)}
    for other in table.others:
        typed = fold(other)
        if typed in known:
            continue
        within = [name for name in columns if f"_{name}_" in f"_{typed}_"]
        near = max(within, key=len, default="") or nearest(typed, columns)
        if near in left_out and (not within or _holds_labels(table, other, columns[near])):
            found = f"{columns[near].name} is not entered, but"
            fix = f"Rename that column to {columns[near].name}, or remove it."
            kind = f"{found} an unknown column is spelt nearly like it."
            yield Problem(f"{found} there is a column {quote(other)}.", fix, kind)


def _misspelt_lists(task: Task, left_out: set[str], table: Table) -> Iterator[Problem]:
    """The same for a column of lists, which has its subtask's name."""
    for subtask in task.subtasks:
        names = {fold(column.name) for column in subtask.kind.columns}
        near = [other for other in table.others if nearest(fold(other), [fold(subtask.name)], 0.8)]
        if len(names) > 1 and names <= left_out and near:
            found = f"{subtask.name} is not entered, but"
            fix = f"If that has its lists, rename it to {subtask.name}. If not, remove it."
            kind = f"{found} an unknown column is spelt nearly like it."
            yield Problem(f"{found} there is a column {quote(near[0])}.", fix, kind)


def _holds_labels(table: Table, name: str, column: AnswerColumn) -> bool:
    """Whether most of an unknown column's first cells are this column's labels."""
    for rows in table.with_columns([table.columns[0], Column(name)]):
        cells = [cell for cell in rows.cells.get(name, ()) if cell.strip()]
        if cells:
            return 2 * sum(column.code_of(cell) is not None for cell in cells) > len(cells)
    return False
