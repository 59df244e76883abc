"""Run a text-classification shared task. The names below are the Python API."""

import sys
from typing import TYPE_CHECKING

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "This needs Python 3.11 or later, but it is running on " + sys.version.split()[0] + "."
    )

from politicit.version import VERSION as __version__

if TYPE_CHECKING:
    from politicit.api import check, read_data, score
    from politicit.config.task import Task
    from politicit.config.task_block import load_task
    from politicit.errors import PoliticitError, SubmissionError
    from politicit.scoring.scores import Scores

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


def __getattr__(name: str) -> object:
    """The API is loaded on first use, since every command starts by importing this file."""
    if name not in __all__:
        raise AttributeError("module 'politicit' has no attribute " + repr(name))
    import politicit.api

    return getattr(politicit.api, name)


def __dir__() -> list[str]:
    return __all__
