"""The one validator: a table in, labels or every problem out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np

from politicit.archives import File
from politicit.config.task import Task
from politicit.errors import Problem
from politicit.kinds.codes import BLANK
from politicit.kinds.column import AnswerColumn, CellCheck
from politicit.tables.header import Column
from politicit.tables.id_checks import IdCheck
from politicit.tables.labels import Labels
from politicit.tables.not_asked import Asking
from politicit.tables.partial import partial_problems
from politicit.tables.reader import Table
from politicit.tables.rows import Rows
from politicit.tables.split_decimals import split_decimals
from politicit.wording import count, fold

Checks = Mapping[str, CellCheck]
"""By the name of their column."""


def prediction_columns(task: Task) -> list[Column]:
    answers = _answer_columns(task, required=not task.partial_entries)
    return [Column(task.id_column, task.id_aliases), *answers]


def gold_columns(task: Task) -> list[Column]:
    coded = _answer_columns(task, required=True)
    coded += [_wanted(column, required=True) for column in task.set_columns]
    return [Column(task.id_column, task.id_aliases), *coded]


def read_predictions(file: File, task: Task, asked: Labels) -> Labels:
    """Labels for exactly the items that are asked for, in their order."""
    return validate_predictions(Table(file, prediction_columns(task)), task, asked)


def validate_predictions(table: Table, task: Task, asked: Labels) -> Labels:
    asked = asked.without_labels()  # So that no refusal can depend on a gold label.
    ids, asking = IdCheck(task, task.columns, asked.ids), Asking(task, asked)
    checks = {
        column.name: column.check(is_gold=False, may_be_empty=task.partial_entries)
        for column in task.columns
    }
    for rows in table:
        _check_rows(rows.without(task.id_column, asked.withdrawn), ids, checks, asking)
    run = Labels(task, asked.ids, ids.labels(), asked.sets, _notes(table, ids, checks))
    problems = table.problems + ids.problems()
    wrong_cells = [problem for check in checks.values() for problem in check.problems()]
    if not (table.read_to_end and task.id_column in table.found):
        problems += wrong_cells
    elif task.partial_entries:
        problems += wrong_cells
        problems += partial_problems(run, ids, table, sound=not problems)
    else:
        problems += asking.missing_columns()
        problems += ids.missing(np.ones(len(asked), bool)) + wrong_cells
    problems = problems or list(split_decimals(run, table))
    if problems:
        raise table.refusal(problems)
    return run


def read_gold(table: Table, task: Task, on_rows: Callable[[Rows], None] | None = None) -> Labels:
    """Labels for whatever ids the table has. `on_rows` sees the rows, with any further columns."""
    columns = task.columns + task.set_columns
    ids, asking = IdCheck(task, columns, None), Asking(task)
    checks = {column.name: column.check(is_gold=True) for column in columns}
    for rows in table:
        _check_rows(rows, ids, checks, asking)
        if on_rows and not table.problems:
            on_rows(rows)
    problems = table.problems + asking.missing_columns() + ids.problems()
    problems += [problem for check in checks.values() for problem in check.problems()]
    if problems:
        raise table.refusal(problems)
    codes, named_sets = np.split(ids.labels(), [len(task.columns)], axis=1)
    sets = named_sets.sum(axis=1, dtype=np.int16)  # Without such a column, all are in the first.
    gold = Labels(task, ids.ids, codes, sets, _notes(table, ids, checks))
    problems = [
        Problem(
            f"{column} and {other} contradict each other in {count(len(rows), task.item)}, "
            f"first on line {ids.lines[rows[0]]}.",
            "Correct the labels, or `implies` in competition.yaml.",
        )
        for column, other, rows in gold.contradictions()
    ]
    if problems:
        raise table.refusal(problems)
    return replace(gold, doubts=tuple(table.doubts))


def contradiction_notes(predictions: Labels) -> list[str]:
    task = predictions.task
    return [
        f"{column} and {other} disagree in {count(len(rows), task.item)}; each is scored as given."
        for column, other, rows in predictions.contradictions()
        # A subtask with unscored items is labelled on every item, so there they must disagree.
        if not (task.subtask(column).unscored or task.subtask(other).unscored)
    ]


def _wanted(column: AnswerColumn, *, required: bool) -> Column:
    return Column(column.name, column.other_names, column.spellings, required, is_answer=True)


def _answer_columns(task: Task, *, required: bool) -> list[Column]:
    columns = []
    for column in task.columns:
        wanted = _wanted(column, required=required)
        if column.name in task.partly_asked:
            labels = [*wanted.labels, ""] if wanted.labels else []
            wanted = replace(wanted, required=False, labels=labels)
        columns.append(wanted)
    taken = {fold(name) for name in (task.id_column, *task.input_columns, *task.label_columns)}
    for subtask in task.subtasks:
        if len(subtask.kind.columns) > 1 and fold(subtask.name) not in taken:
            listed = Column(subtask.name, subtask.column_aliases, required=False)
            columns.append(replace(listed, lists=subtask.kind, needs_every_list=required))
    return columns


def _check_rows(rows: Rows, ids: IdCheck, checks: Checks, asking: Asking) -> None:
    codes = np.full((len(rows.lines), len(checks)), BLANK, ids.task.code_type)
    asked = asking.rows_by_column(rows)
    for position, (name, check) in enumerate(checks.items()):
        cells = rows.cells.get(name)
        if cells and name not in asked:
            codes[:, position] = check.encode(cells, rows.lines)
        elif cells and asked[name].any():
            lines = list(compress(rows.lines, asked[name]))
            codes[asked[name], position] = check.encode(list(compress(cells, asked[name])), lines)
    asking.fill_in(codes, asked)
    items = rows.cells.get(ids.task.id_column)
    if items:
        ids.add(items, codes, rows.lines)


def _notes(table: Table, ids: IdCheck, checks: Checks) -> tuple[str, ...]:
    notes = table.notes + [note for check in checks.values() for note in check.notes()]
    seen = int(np.count_nonzero(ids.lines))
    if ids.rows > seen:
        merged = count(seen, ids.task.item)
        notes.append(f"Merged {ids.rows:,} rows into {merged}: rows with the same id agree.")
    return tuple(notes)
