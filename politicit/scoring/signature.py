"""The line beside every score that says what produced it."""

import hashlib

from politicit.config.task import Subtask, Task
from politicit.metrics import DEFAULT_METRIC, OwnMetric
from politicit.tables.labels import Labels
from politicit.version import SEED, VERSION


def signature(task: Task, reference: Labels) -> str:
    test_sets = f"|test_sets:{','.join(task.set_names)}" if task.test_sets else ""
    return (
        f"politicit:{VERSION}|subtasks:{','.join(map(_rules, task.subtasks))}{test_sets}"
        f"|reference:{reference.digest()}|{task.items}:{len(reference)}|seed:{SEED}"
    )


def _rules(subtask: Subtask) -> str:
    """Its name alone stands for plain macro-F1."""
    metric = subtask.metric.name
    if isinstance(subtask.metric, OwnMetric):
        metric += f"@{hashlib.sha256(subtask.metric.file.read_bytes()).hexdigest()[:8]}"
    metric += f"[{'+'.join(subtask.scored_labels)}]" if subtask.scored_labels else ""
    metric += f"[without {subtask.unscored}]" if subtask.unscored else ""
    plain = metric == DEFAULT_METRIC.name and not subtask.columns
    return subtask.name if plain else f"{subtask.name}={metric}"
