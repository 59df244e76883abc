"""The line beside every score that says what produced it."""

from politicit.config.task import Task
from politicit.tables.labels import Labels
from politicit.version import SEED, VERSION


def signature(task: Task, reference: Labels) -> str:
    return (
        f"politicit:{VERSION}|subtasks:{','.join(task.label_columns)}"
        f"|reference:{reference.digest()}|clusters:{len(reference)}|seed:{SEED}"
    )
