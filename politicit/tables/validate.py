"""The one validator: a table in, labels or every problem out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from politicit.archives import File
from politicit.config.task import Task
from politicit.errors import InputError, Problem
from politicit.tables.delimited import Rows
from politicit.tables.header import Column
from politicit.tables.id_checks import Clusters
from politicit.tables.ids import Ids
from politicit.tables.label_checks import LabelColumn
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.wording import count


def table_columns(task: Task) -> list[Column]:
    labelled = [Column(subtask.column, labels=subtask.spellings) for subtask in task.subtasks]
    return [Column(task.id_column, task.id_aliases), *labelled]


def unlabelled(task: Task) -> Task:
    """The task as a test file has it: ids, but no subtask."""
    return replace(task, subtasks=())


def read_predictions(file: File, task: Task, expected: Ids) -> Labels:
    """Labels for exactly the expected ids, in their order. Gold labels never come near this."""
    return _validate(Table(file, table_columns(task)), Clusters(task, expected))


def read_gold(
    file: File,
    task: Task,
    extra: Sequence[Column] = (),
    on_rows: Callable[[Rows], None] | None = None,
) -> Labels:
    """Labels for whatever ids the table has. `on_rows` sees the rows, with any extra columns."""
    clusters = Clusters(task, None)
    gold = _validate(Table(file, [*table_columns(task), *extra]), clusters, on_rows)
    problems = [
        Problem(
            f"{column} and {other} contradict each other in {count(len(rows), 'cluster')}, "
            f"first on line {clusters.lines[rows[0]]}.",
            "Correct the labels, or `implies` in competition.yaml.",
        )
        for column, other, rows in gold.contradictions()
    ]
    if problems:
        raise InputError(*problems)
    return gold


def contradiction_notes(predictions: Labels) -> list[str]:
    return [
        f"{column} and {other} disagree in {count(len(rows), 'cluster')}; each is scored as given."
        for column, other, rows in predictions.contradictions()
    ]


def _validate(
    table: Table, clusters: Clusters, on_rows: Callable[[Rows], None] | None = None
) -> Labels:
    task = clusters.task
    columns = [LabelColumn(subtask) for subtask in task.subtasks]
    for rows in table:
        codes = np.full((len(rows.lines), len(columns)), -1, np.int16)
        for at, column in enumerate(columns):
            if cells := rows.cells.get(column.subtask.column):
                codes[:, at] = column.encode(cells, rows.lines)
        if ids := rows.cells.get(task.id_column):
            clusters.add(ids, codes, rows.lines)
        if on_rows and not table.problems:
            on_rows(rows)

    problems = table.problems + clusters.problems()
    if table.read_to_end and task.id_column in table.found:
        problems += clusters.missing()
    problems += [problem for column in columns for problem in column.problems()]
    if problems:
        raise InputError(*problems)

    notes = table.notes + [note for column in columns for note in column.notes()]
    if clusters.rows > len(clusters.ids):
        merged = count(len(clusters.ids), "cluster")
        notes.append(f"Merged {clusters.rows:,} rows into {merged}: rows with the same id agree.")
    codes = clusters.codes[: len(clusters.ids)]
    return Labels(task, clusters.ids, codes, tuple(notes), tuple(table.doubts))
