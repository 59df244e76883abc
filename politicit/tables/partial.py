"""With `partial_entries`, a run enters each subtask in each test set whole or not at all."""

from collections.abc import Iterator, Sequence

import numpy as np

from politicit.config.task import Task, fold
from politicit.errors import Problem
from politicit.tables.id_checks import IdCheck
from politicit.tables.labels import NOT_ENTERED, Labels
from politicit.wording import count, listing, nearest, quote

WHOLE = "Give every row a label there, or none of them."


def partial_problems(
    run: Labels, ids: IdCheck, others: Sequence[str], *, sound: bool
) -> list[Problem]:
    """`others` are the table's unknown columns; `sound` says that it has no other problem."""
    task, has_row = run.task, ids.lines[: len(run)] > 0
    given = run.codes != NOT_ENTERED
    problems = list(_misspelt(task, given.any(axis=0).tolist(), others))
    needed = np.zeros(len(run), bool)
    for name, rows in zip(task.set_names, run.set_rows, strict=True):
        needed[rows] = given[rows].any()
        where = f" in the test set {name}" if name else ""
        for subtask in task.subtasks:
            own = given[rows, task.span(subtask)]
            for column, empty in zip(subtask.label_columns, ~own.T & has_row[rows], strict=True):
                if own.any() and empty.any():
                    found = f"{count(int(empty.sum()), 'row')}{where}"
                    first = ids.lines[: len(run)][rows][empty].min()
                    found = f"{column.name} has no label in {found}, first on line {first}."
                    problems.append(Problem(found, f"{subtask.title} is entered in part. {WHOLE}"))
    problems = ids.missing(needed) + problems
    if sound and not given.any():
        fix = f"Fill at least one of the columns {listing(task.label_columns)}."
        problems.append(Problem("The run enters no subtask.", fix))
    return problems


def _misspelt(task: Task, filled: list[bool], others: Sequence[str]) -> Iterator[Problem]:
    """A misspelt column would otherwise pass for a subtask that was left out on purpose."""
    columns = dict(zip(map(fold, task.label_columns), task.label_columns, strict=True))
    known = {fold(name) for name in (*task.input_columns, *task.id_aliases)}
    for other in others:
        typed = fold(other)
        within = [name for name in columns if f"_{name}_" in f"_{typed}_"]
        near = max(within, key=len, default="") or nearest(typed, columns)
        if typed not in known and near and not filled[list(columns).index(near)]:
            found = f"{columns[near]} is not entered, but"
            fix = f"Rename that column to {columns[near]}, or remove it."
            kind = f"{found} an unknown column is spelt nearly like it."
            yield Problem(f"{found} there is a column {quote(other)}.", fix, kind)
