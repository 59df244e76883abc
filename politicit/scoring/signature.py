"""The line beside every score that says what produced it."""

from politicit.config.task import Task
from politicit.scoring.bootstrap import SEED
from politicit.tables.labels import Labels

VERSION = "0.1.0"


def signature(task: Task, reference: Labels) -> str:
    return (
        f"politicit:{VERSION}|subtasks:{','.join(task.label_columns)}"
        f"|reference:{reference.digest()}|clusters:{len(reference)}|seed:{SEED}"
    )
