"""A run in several tables, each named after a test set, a subtask or both."""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product
from pathlib import PurePosixPath

import numpy as np

from politicit.archives import File
from politicit.config.task import Cell, Task
from politicit.errors import InputError, Problem
from politicit.kinds.codes import NOT_ENTERED
from politicit.tables.labels import Labels
from politicit.tables.locate import is_table
from politicit.tables.validate import prediction_columns, read_predictions
from politicit.wording import fold, listing, printable, quote


def named_tables(files: Sequence[File], task: Task) -> dict[File, list[Cell]]:
    """The cells that each table is for. Nothing unless there are several, all named so."""
    if len(files) < 2:
        return {}
    tables = [file for file in files if is_table(file, prediction_columns(task), alone=False)]
    tables = tables or [file for file in files if file.suffix == ".json"]
    named = cells_by_name(tables, task) if len(tables) > 1 else {}
    return named if all(named.values()) else {}


def cells_by_name(files: Sequence[File], task: Task) -> dict[File, list[Cell]]:
    """The cells that each file is named after, in its own name or in a folder's.

    A folder that holds all of the files tells none from another, so it does not count.
    """
    shared = len(PurePosixPath(posixpath.commonpath([file.path.parent for file in files])).parts)
    subtask_names = [subtask.name for subtask in task.subtasks]
    cells = {}
    for file in files:
        names = [file.path.stem, *reversed(file.path.parent.parts[shared:])]
        subtasks, test_sets = _named(names, subtask_names), _named(names, task.set_names)
        if subtasks or test_sets:
            subtasks = subtasks or range(len(task.subtasks))
            test_sets = test_sets or range(len(task.set_names))
        cells[file] = [Cell(*positions) for positions in product(subtasks, test_sets)]
    return cells


def read_tables(tables: dict[File, list[Cell]], task: Task, asked: Labels) -> Labels:
    """One run from its tables. Each is validated as a run of its own, for its part of the task."""
    codes = np.full((len(asked), len(task.columns)), NOT_ENTERED, task.code_type)
    problems: list[Problem] = []
    notes = [f"Read {listing([file.name for file in tables], 20)}."]
    owners: dict[Cell, str] = {}
    for file, cells in tables.items():
        name = printable(file.name)
        taken = [owners[cell] for cell in cells if cell in owners]
        if taken:
            found = f"{quote(taken[0])} and {quote(file.name)} are named after the same part."
            problems.append(Problem(found, "Keep one.", "Two tables are for the same part."))
        owners |= dict.fromkeys(cells, file.name)
        positions = sorted({cell.subtask for cell in cells})
        part_task = replace(task, subtasks=tuple(task.subtasks[position] for position in positions))
        rows = np.zeros(len(asked), bool)
        for cell in cells:
            rows[asked.set_rows[cell.test_set]] = True
        try:
            part = read_predictions(file, part_task, asked.only(compress(asked.ids, rows)))
        except InputError as error:
            for problem in error.problems:
                kind = problem.kind or problem.found
                problems.append(replace(problem, found=f"{name}: {problem.found}", kind=kind))
            continue
        for subtask in part_task.subtasks:
            codes[rows, task.span(subtask)] = part.of(subtask)
        notes += [f"{name}: {note}" for note in part.notes]
    present = Labels(task, asked.ids, np.zeros_like(codes), asked.sets).entered
    lacking = [task.cell_title(cell) for cell in present if cell not in owners]
    if lacking and not task.partial_entries:
        found = f"There is no table for {listing(lacking)}."
        problems.append(Problem(found, "Add it, or put everything into one results.csv."))
    if problems:
        raise InputError(*problems)
    return Labels(task, asked.ids, codes, asked.sets, tuple(notes))


def _named(file_names: Sequence[str], parts: Sequence[str]) -> Sequence[int]:
    """The position of the longest part that is a word of a name, as `ts` in pred_ts."""
    words = [fold(part.replace(".", "_")) for part in parts]
    for name in file_names:
        padded = f"_{fold(name.replace('.', '_'))}_"
        found = [word for word in words if word and f"_{word}_" in padded]
        if found:
            return [words.index(max(reversed(found), key=len))]
    return []
