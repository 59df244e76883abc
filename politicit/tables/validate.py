"""The one validator: a table in, labels or every problem out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from politicit.archives import File
from politicit.config.task import LabelColumn, Task
from politicit.errors import InputError, Problem
from politicit.tables.header import Column
from politicit.tables.id_checks import IdCheck
from politicit.tables.label_checks import LabelCheck
from politicit.tables.labels import Labels
from politicit.tables.partial import partial_problems
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.wording import count


def prediction_columns(task: Task) -> list[Column]:
    required = not task.partial_entries
    labelled = [Column(c.name, labels=c.spellings, required=required) for c in task.columns]
    return [Column(task.id_column, task.id_aliases), *labelled]


def gold_columns(task: Task) -> list[Column]:
    coded = [Column(c.name, labels=c.spellings) for c in task.columns + task.set_columns]
    return [Column(task.id_column, task.id_aliases), *coded]


def read_predictions(file: File, task: Task, asked: Labels) -> Labels:
    """Labels for exactly the items that are asked for, in their order."""
    return validate_predictions(Table(file, prediction_columns(task)), task, asked)


def validate_predictions(table: Table, task: Task, asked: Labels) -> Labels:
    asked = asked.without_labels()  # So that no refusal can depend on a gold label.
    ids = IdCheck(task, task.columns, asked.ids)
    checks = [LabelCheck(column, may_be_empty=task.partial_entries) for column in task.columns]
    for rows in table:
        _check_rows(rows.without(task.id_column, asked.withdrawn), ids, checks)
    problems = table.problems + ids.problems()
    readable = table.read_to_end and task.id_column in table.found
    if readable and not task.partial_entries:
        problems += ids.missing(np.ones(len(asked), bool))
    problems += [problem for check in checks for problem in check.problems()]
    predictions = Labels(task, asked.ids, ids.labels(), asked.sets, _notes(table, ids, checks))
    if readable and task.partial_entries:
        problems += partial_problems(predictions, ids, table, sound=not problems)
    if problems:
        raise InputError(*problems)
    return predictions


def read_gold(table: Table, task: Task, on_rows: Callable[[Rows], None] | None = None) -> Labels:
    """Labels for whatever ids the table has. `on_rows` sees the rows, with any further columns."""
    columns: Sequence[LabelColumn] = task.columns + task.set_columns
    ids = IdCheck(task, columns, None)
    checks = list(map(LabelCheck, task.columns))
    checks += [LabelCheck(column, noun="test set") for column in task.set_columns]
    for rows in table:
        _check_rows(rows, ids, checks)
        if on_rows and not table.problems:
            on_rows(rows)
    problems = table.problems + ids.problems() + [p for check in checks for p in check.problems()]
    if problems:
        raise InputError(*problems)
    codes, sets = np.split(ids.labels(), [len(task.columns)], axis=1)
    gold = Labels(task, ids.ids, codes, sets.ravel(), _notes(table, ids, checks))
    problems = [
        Problem(
            f"{column} and {other} contradict each other in {count(len(rows), task.item)}, "
            f"first on line {ids.lines[rows[0]]}.",
            "Correct the labels, or `implies` in competition.yaml.",
        )
        for column, other, rows in gold.contradictions()
    ]
    if problems:
        raise InputError(*problems)
    return replace(gold, doubts=tuple(table.doubts))


def contradiction_notes(predictions: Labels) -> list[str]:
    task = predictions.task
    return [
        f"{column} and {other} disagree in {count(len(rows), task.item)}; each is scored as given."
        for column, other, rows in predictions.contradictions()
        # A subtask with unscored items is labelled on every item, so there they must disagree.
        if not (task.subtask(column).unscored or task.subtask(other).unscored)
    ]


def _check_rows(rows: Rows, ids: IdCheck, checks: Sequence[LabelCheck]) -> None:
    codes = np.empty((len(rows.lines), len(checks)), np.int16)
    for position, check in enumerate(checks):
        cells = rows.cells.get(check.column.name)
        codes[:, position] = check.encode(cells, rows.lines) if cells else check.empty
    if items := rows.cells.get(ids.task.id_column):
        ids.add(items, codes, rows.lines)


def _notes(table: Table, ids: IdCheck, checks: Sequence[LabelCheck]) -> tuple[str, ...]:
    notes = table.notes + [note for check in checks for note in check.notes()]
    if ids.rows > (seen := int(np.count_nonzero(ids.lines))):
        merged = count(seen, ids.task.item)
        notes.append(f"Merged {ids.rows:,} rows into {merged}: rows with the same id agree.")
    return tuple(notes)
