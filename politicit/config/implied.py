"""Labels that follow from others by `implies`."""

import random
from collections.abc import Iterable

from politicit.config.task import Task
from politicit.errors import PoliticitError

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


def random_labels(task: Task, draw: random.Random) -> list[int]:
    """An invented item's codes, which obey `implies`."""
    names = set()
    for subtask in task.subtasks:
        if subtask.implies:
            names |= {subtask.name, *subtask.implies}
    linked = [column for column in task.columns if column.name in names]
    for _ in range(MOST_TRIES):
        chosen: dict[str, str] = {}
        for column in draw.sample(linked, len(linked)):
            for value in draw.sample(column.values, len(column.values)):
                implied = with_implied([*chosen.items(), (column.name, value)], task)
                if all(len(labels) < 2 for labels in implied.values()):
                    chosen[column.name] = value
                    break
        if len(chosen) == len(linked):
            return [
                column.values.index(chosen.get(column.name) or draw.choice(column.values))
                for column in task.columns
            ]
    raise PoliticitError("No labels obey all of the task's `implies`. Correct them.")
