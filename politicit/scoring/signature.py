"""The line beside every score that says what produced it."""

import re

from politicit.config.subtask import DEFAULT_METRIC, Subtask
from politicit.config.task import Task
from politicit.tables.labels import Labels
from politicit.version import SEED, VERSION

SECRET_DIGITS = 4


def signature(task: Task, reference: Labels, *, secret: bool) -> str:
    """Of `secret` gold it has only a short hash, against which no guess can be tested at home."""
    digest = reference.digest()[:SECRET_DIGITS] if secret else reference.digest()
    fields = [f"politicit:{VERSION}", f"subtasks:{','.join(map(_rules, task.subtasks))}"]
    if task.track:
        fields.append(f"track:{task.track}")
    fields += [f"test_sets:{','.join(column.values)}" for column in task.set_columns]
    fields += [f"reference:{digest}", f"{task.items}:{len(reference)}", f"seed:{SEED}"]
    return "|".join(fields)


def is_signed_for(signed: str, gold: Labels, *, secret: bool) -> bool:
    """Whether a signature is of this gold and its task, by whatever version of the toolkit."""
    _version, *fields = signature(gold.task, gold, secret=secret).split("|")
    return set(fields) <= set(signed.split("|"))


def is_for_secret_gold(signed: str) -> bool:
    return bool(re.search(rf"\|reference:\w{{{SECRET_DIGITS}}}\|", signed))


def _rules(subtask: Subtask) -> str:
    """How a subtask is scored. Its name alone stands for plain macro-F1 of one column."""
    rules = subtask.metric.signature
    if subtask.scored_labels:
        rules += f"[{'+'.join(subtask.scored_labels)}]"
    if subtask.unscored:
        rules += f"[without {subtask.unscored}]"
    for test_set, columns in subtask.not_asked.items():
        rules += f"[{test_set} without {'+'.join(columns)}]"
    if rules == DEFAULT_METRIC.name and len(subtask.kind.columns) == 1:
        return subtask.name
    return f"{subtask.name}={rules}"
