"""Calling the organizer's own metric. It sees the gold, so nothing that it says is passed on."""

import importlib.util
import io
import math
import numbers
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Subtask, Task
from politicit.errors import PoliticitError
from politicit.metrics import OwnMetric
from politicit.tables.labels import Codes
from politicit.wording import printable

FAULT = (
    "This is the organizers' fault, not the submission's: on a platform, send them this message."
)


class OwnScorer:
    """The function, with one test set's gold and predictions as it gets them."""

    def __init__(self, task: Task, subtask: Subtask, truth: Codes, said: Codes) -> None:
        import pandas as pd

        assert isinstance(subtask.metric, OwnMetric)
        self._metric = subtask.metric
        self._function = _load(self._metric, self._metric.file.read_bytes())
        self._counts = np.ones(len(truth), bool)
        if subtask.unscored:
            self._counts = truth[:, task.span(subtask).start] < len(subtask.labels)
        self._frames = [
            pd.DataFrame(
                {
                    column.name: np.array([*column.values, ""], object)[own].tolist()
                    for column, own in zip(task.columns, codes.T, strict=True)
                }
            )
            for codes in (truth, said)
        ]

    def score(self, rows: NDArray[np.intp] | None = None) -> float:
        """Of all the items, or of a resample. With no item that counts it is 0."""
        rows = np.flatnonzero(self._counts) if rows is None else rows[self._counts[rows]]
        if not len(rows):
            return 0.0
        frames = [frame.take(rows).reset_index(drop=True) for frame in self._frames]
        with _silenced(self._metric, "failed"):
            result = self._function(*frames)
        if isinstance(result, np.ndarray) and not result.ndim:
            result = result.item()
        if isinstance(result, bool) or not isinstance(result, numbers.Real):
            raise _fault(self._metric, f"returned {type(result).__name__}, not a number")
        if not math.isfinite(result) or abs(float(result)) >= 1e10:  # The platforms' limit.
            raise _fault(self._metric, "returned a number that is not finite, or is over 1e10")
        return float(result)


@cache
def _load(metric: OwnMetric, source: bytes) -> Callable[..., Any]:
    name = f"politicit_metric_{metric.file.stem}"
    spec = importlib.util.spec_from_file_location(name, metric.file)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _silenced(metric, "cannot be loaded"):
        exec(compile(source, str(metric.file), "exec"), vars(module))
    if not callable(function := getattr(module, metric.name, None)):
        raise _fault(metric, "is not a function in that file")
    return function  # type: ignore[no-any-return]


@contextmanager
def _silenced(metric: OwnMetric, what: str) -> Iterator[None]:
    """Its output, warnings and error messages could all quote the gold."""
    sink = io.StringIO()
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == metric.file]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
        cause = type(error).__name__ + (
            f" for {error.name}" if isinstance(error, ImportError) else ""
        )
        raise _fault(metric, f"{what} with {cause}" + f" on line {line}" * bool(line)) from None


def _fault(metric: OwnMetric, what: str) -> PoliticitError:
    message = f"The metric {printable(metric.file.name)}:{metric.name} {what}. {FAULT}"
    return PoliticitError(message, public=[message])
