"""A run in several tables, each named after a test set, a subtask or both."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, product

import numpy as np

from politicit.archives import File
from politicit.config.task import Cell, Task, fold
from politicit.errors import InputError, Problem
from politicit.tables.labels import NOT_ENTERED, Labels
from politicit.tables.locate import RESULTS, is_table
from politicit.tables.validate import prediction_columns, read_predictions
from politicit.wording import listing, printable, quote


def named_tables(files: Sequence[File], task: Task) -> dict[File, list[Cell]]:
    """The cells that each table is for. Nothing unless there are several, all named so."""
    if len(files) < 2 or any(file.path.name.lower() == RESULTS for file in files):
        return {}
    tables = [file for file in files if is_table(file, prediction_columns(task), alone=False)]
    subtasks, named = [subtask.name for subtask in task.subtasks], {}
    for file in tables:
        own = _named(file, subtasks), _named(file, task.set_names)
        if own == ([], []):
            return {}
        named[file] = list(
            product(own[0] or range(len(subtasks)), own[1] or range(len(task.set_names)))
        )
    return named if len(named) > 1 else {}


def read_tables(tables: dict[File, list[Cell]], task: Task, asked: Labels) -> Labels:
    """Each table is validated as a run of its own, for its part of the task."""
    codes = np.full((len(asked), len(task.columns)), NOT_ENTERED, np.int16)
    problems, notes = [], []
    owners: dict[Cell, str] = {}
    for file, cells in tables.items():
        name = printable(file.name)
        if taken := [owners[cell] for cell in cells if cell in owners]:
            found = f"{quote(taken[0])} and {quote(file.name)} are named after the same part."
            problems.append(Problem(found, "Keep one.", "Two tables are for the same part."))
        owners |= dict.fromkeys(cells, file.name)
        subtasks = [task.subtasks[at] for at in dict.fromkeys(at for at, _ in cells)]
        rows = np.zeros(len(asked), bool)
        for _, test_set in cells:
            rows[asked.set_rows[test_set]] = True
        try:
            own = replace(task, subtasks=tuple(subtasks))
            part = read_predictions(file, own, asked.only(compress(asked.ids, rows)))
        except InputError as error:
            problems += [
                replace(p, found=f"{name}: {p.found}", kind=p.kind or p.found)
                for p in error.problems
            ]
            continue
        for subtask in subtasks:
            codes[rows, task.span(subtask)] = part.codes[:, own.span(subtask)]
        notes += [f"{name}: {note}" for note in part.notes]
    present = Labels(task, asked.ids, np.zeros_like(codes), asked.sets).entered
    if (lacking := [cell for cell in present if cell not in owners]) and not task.partial_entries:
        found = f"There is no table for {listing(list(map(task.cell_title, lacking)))}."
        problems.append(Problem(found, f"Add it, or put everything into one {RESULTS}."))
    if problems:
        raise InputError(*problems)
    notes.insert(0, f"Read {listing([file.name for file in tables], 20)}.")
    return Labels(task, asked.ids, codes, asked.sets, tuple(notes))


def _named(file: File, names: Sequence[str]) -> list[int]:
    """The position of the longest name that is a word of the file's, as `ts` in pred_ts.tsv."""
    stem = f"_{fold(file.path.stem.replace('.', '_'))}_"
    words = {at: fold(name.replace(".", "_")) for at, name in enumerate(names) if name}
    found = [at for at, word in words.items() if f"_{word}_" in stem]
    return sorted(found, key=lambda at: len(words[at]))[-1:]
