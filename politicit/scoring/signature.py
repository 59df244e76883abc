"""The line beside every score that says what produced it."""

from politicit.scoring.bootstrap import SEED
from politicit.scoring.labels import Labels
from politicit.scoring.task import Task

VERSION = "0.1.0"


def signature(task: Task, reference: Labels) -> str:
    return (
        f"politicit:{VERSION}|subtasks:{','.join(task.label_columns)}"
        f"|reference:{reference.digest()}|clusters:{len(reference)}|seed:{SEED}"
    )
