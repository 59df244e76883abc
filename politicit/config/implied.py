"""Labels that follow from others by `implies`."""

import random
from collections.abc import Iterable

from politicit.config.task import Task
from politicit.errors import PoliticitError
from politicit.kinds.label_column import LabelColumn

MOST_TRIES = 1_000


def with_implied(labels: Iterable[tuple[str, str]], task: Task) -> dict[str, set[str]]:
    """For each column, every label that is given, as (column, label), or that follows from one."""
    found: dict[str, set[str]] = {column: set() for column in task.label_columns}
    rules = {subtask.name: subtask.implies for subtask in task.subtasks}
    pending = list(labels)
    while pending:
        column, label = pending.pop()
        if label in found[column]:
            continue
        found[column].add(label)
        for other, pairs in rules.get(column, {}).items():
            if label in pairs:
                pending.append((other, pairs[label]))
    return found


def linked_columns(task: Task) -> dict[str, LabelColumn]:
    """By name, the columns that `implies` joins."""
    names = set()
    for subtask in task.subtasks:
        if subtask.implies:
            names |= {subtask.name, *subtask.implies}
    return {column.name: column for column in task.listed_columns if column.name in names}


def random_answers(task: Task, draw: random.Random) -> list[int]:
    """An invented item's codes, which obey `implies`."""
    chosen = _linked_codes(task, draw)
    return [
        chosen[column.name] if column.name in chosen else column.invent(draw)
        for column in task.columns
    ]


def _linked_codes(task: Task, draw: random.Random) -> dict[str, int]:
    """Each linked column in turn takes a label that contradicts none before it."""
    linked = linked_columns(task)
    for _ in range(MOST_TRIES):
        chosen: dict[str, str] = {}
        for column in draw.sample(list(linked.values()), len(linked)):
            for value in draw.sample(column.values, len(column.values)):
                implied = with_implied([*chosen.items(), (column.name, value)], task)
                if all(len(labels) < 2 for labels in implied.values()):
                    chosen[column.name] = value
                    break
        if len(chosen) == len(linked):
            return {name: linked[name].values.index(value) for name, value in chosen.items()}
    raise PoliticitError("No labels obey all of the task's `implies`. Correct them.")
