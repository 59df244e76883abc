"""Subtasks that must be entered together, because an own metric of one reads another's columns."""

import random
from collections.abc import Iterator

import numpy as np

from politicit.config.implied import random_answers
from politicit.config.subtask import Subtask
from politicit.config.task import Cell, Task
from politicit.errors import InputError, Problem
from politicit.kinds.codes import NOT_ENTERED, Codes
from politicit.metrics.own_function import MetricError
from politicit.tables.labels import Labels
from politicit.version import SEED
from politicit.wording import listing

LEAST_ITEMS, ITEMS_FOR_EACH_LABEL = 200, 12


def companions(task: Task, subtask: Subtask, items: int) -> list[Subtask]:
    """The other subtasks whose predictions this one's metric reads.

    The metric is called on invented labels, with each other subtask left out in turn. It reads
    that one if it then fails or gives another result. A metric that fails on invented labels
    anyway gets as many of them as the test set has `items`; failing that, it may read anything.
    """
    others = [other for other in task.subtasks if other is not subtask]
    if not (others and task.partial_entries and subtask.metric.may_read_other_columns):
        return []
    most_labels = max(len(other.kind.grid.across) for other in task.subtasks)
    for size in max(LEAST_ITEMS, ITEMS_FOR_EACH_LABEL * most_labels), items:
        truth, runs = _invented(task, size)
        whole = [_outcome(task, subtask, truth, said) for said in runs]
        if None not in whole:
            break
    else:
        return others
    read = []
    for other in others:
        for said, expected in zip(runs, whole, strict=True):
            blanked = said.copy()
            blanked[:, task.span(other)] = NOT_ENTERED
            if _outcome(task, subtask, truth, blanked) != expected:
                read.append(other)
                break
    return read


def require_companions(run: Labels) -> None:
    """Raise InputError if the run enters a subtask without one that its metric reads."""
    problems = list(_lone_subtasks(run))
    if problems:
        raise InputError(*problems)


def _lone_subtasks(run: Labels) -> Iterator[Problem]:
    task, entered = run.task, set(run.entered)
    for position, subtask in enumerate(task.subtasks):
        left_out = [
            cell
            for cell in task.cells
            if cell not in entered and Cell(position, cell.test_set) in entered
        ]
        if not left_out:
            continue
        needed = companions(task, subtask, len(run.cell(left_out[0])))
        lacking = [cell for cell in left_out if task.subtasks[cell.subtask] in needed]
        if lacking:
            columns = [column.name for other in needed for column in other.kind.columns]
            yield Problem(
                f"{subtask.title} is entered without {listing(list(map(task.cell_title, lacking)))}"
                ", which its metric needs too.",
                f"Give {listing(columns)} in the same submission, or leave {subtask.title} out.",
            )


def _invented(task: Task, size: int) -> tuple[Codes, list[Codes]]:
    """Gold labels, a perfect run, and one with every third item redrawn."""
    draw = random.Random(SEED)
    truth = np.array([random_answers(task, draw) for _ in range(size)], task.code_type)
    noisy = truth.copy()
    noisy[::3] = [random_answers(task, draw) for _ in noisy[::3]]
    return truth, [truth, noisy]


def _outcome(task: Task, subtask: Subtask, truth: Codes, said: Codes) -> float | None:
    try:
        return subtask.metric.score(task.question(subtask), truth, said)
    except MetricError:
        return None
