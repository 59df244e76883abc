"""Run a text-classification shared task. The names below are the Python API."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "This needs Python 3.11 or later, but it is running on " + sys.version.split()[0] + "."
    )

from politicit.api import check, read_data, score
from politicit.config.task import Task
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError, SubmissionError
from politicit.scoring.scores import Scores
from politicit.version import VERSION as __version__

__all__ = [
    "PoliticitError",
    "Scores",
    "SubmissionError",
    "Task",
    "__version__",
    "check",
    "load_task",
    "read_data",
    "score",
]
