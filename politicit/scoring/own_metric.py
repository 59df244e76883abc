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
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from politicit.config.task import Subtask, Task
from politicit.errors import PoliticitError
from politicit.metrics import OwnMetric
from politicit.tables.labels import Codes
from politicit.wording import printable

if TYPE_CHECKING:
    from pandas import DataFrame

Rows = NDArray[np.intp]
FAULT = (
    "This is the organizers' fault, not the submission's: on a platform, send them this message."
)


class MetricError(PoliticitError):
    """The organizer's function failed. `cause` says how, and quotes nothing that it saw."""

    def __init__(self, metric: OwnMetric, what: str) -> None:
        self.cause = f"The metric {printable(metric.file.name)}:{metric.name} {what}"
        message = f"{self.cause}. {FAULT}"
        super().__init__(message, public=[message])


class OwnScorer:
    """The function, with the rows of gold and of predictions from which its tables are taken."""

    def __init__(self, task: Task, subtask: Subtask, truth: Codes, said: Codes) -> None:
        assert isinstance(subtask.metric, OwnMetric)
        self._metric = subtask.metric
        self._function = _load(self._metric, self._metric.file.read_bytes())
        self._truth, self._said = _columns(task, truth), _columns(task, said)
        self._counts = np.ones(len(truth), bool)
        if subtask.unscored:
            self._counts = truth[:, task.span(subtask).start] < len(subtask.labels)

    def score(self, truth_rows: Rows, said_rows: Rows) -> float:
        """Of these rows of each. With no item that counts it is the worst value."""
        counts = self._counts[truth_rows]
        if not counts.any():
            return self._metric.worst
        gold = self._frame(self._truth, truth_rows[counts])
        predictions = self._frame(self._said, said_rows[counts])
        with _silenced(self._metric, "failed"):
            result = self._function(gold, predictions)
        if isinstance(result, np.ndarray) and not result.ndim:
            result = result.item()
        if isinstance(result, bool) or not isinstance(result, numbers.Real):
            raise MetricError(self._metric, f"returned {type(result).__name__}, not a number")
        if not math.isfinite(result) or abs(float(result)) >= 1e10:  # The platforms' limit.
            raise MetricError(self._metric, "returned a number that is not finite, or is over 1e10")
        return float(result)

    def _frame(self, table: "DataFrame", rows: Rows) -> "DataFrame":
        import pandas as pd

        frame = table.take(rows)
        frame.index = pd.RangeIndex(len(rows))
        return frame


def own_score(task: Task, subtask: Subtask, truth: Codes, said: Codes) -> float:
    """The function's value on one test set."""
    rows = np.arange(len(truth))
    return OwnScorer(task, subtask, truth, said).score(rows, rows)


def _columns(task: Task, codes: Codes) -> "DataFrame":
    """Every label column as text. What was not entered is empty."""
    import pandas as pd

    columns = {}
    for column, column_codes in zip(task.columns, codes.T, strict=True):
        columns[column.name] = np.array([*column.values, ""], object)[column_codes].tolist()
    return pd.DataFrame(columns)


@cache
def _load(metric: OwnMetric, source: bytes) -> Callable[..., Any]:
    name = f"politicit_metric_{metric.file.stem}"
    spec = importlib.util.spec_from_file_location(name, metric.file)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with _silenced(metric, "cannot be loaded"):
        exec(compile(source, str(metric.file), "exec"), vars(module))
    if not callable(function := getattr(module, metric.name, None)):
        raise MetricError(metric, "is not a function in that file")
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
        if isinstance(error, SyntaxError):
            lines = [error.lineno]
        what += f" with {type(error).__name__}"
        if isinstance(error, ImportError):
            what += f" for {error.name}"
        if lines:
            what += f" on line {lines[-1]}"
        raise MetricError(metric, what) from None
