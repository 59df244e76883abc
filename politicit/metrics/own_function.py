"""Calling the organizer's function. It sees the gold, so nothing that it says is passed on."""

import importlib.util
import io
import math
import numbers
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from politicit.errors import PoliticitError
from politicit.wording import printable

LARGEST_SCORE = 1e10  # The platforms' limit.
FAULT = (
    "This is the organizers' fault, not the submission's: on a platform, send them this message."
)


class MetricError(PoliticitError):
    """The organizer's function failed. `cause` says how, and quotes nothing that it saw."""

    def __init__(self, file: Path, name: str, what: str) -> None:
        self.cause = f"The metric {printable(file.name)}:{name} {what}"
        message = f"{self.cause}. {FAULT}"
        super().__init__(message, public=[message])


class OwnFunction:
    """A function in a file. It gives a number that a platform can store, or raises MetricError."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = file, name
        self._function = _load(file, name, file.read_bytes())

    @property
    def docstring(self) -> str:
        """Nothing for an object that the file only imports or assigns: that text is another's."""
        is_its_own = getattr(self._function, "__module__", "") == _module_name(self._file)
        return str(self._function.__doc__ or "") if is_its_own else ""

    def __call__(self, gold: object, predictions: object) -> float:
        with _silenced():
            return self._checked(gold, predictions)

    def on_each(self, pairs: Iterable[tuple[object, object]]) -> tuple[list[float], str]:
        """Its value for each gold and predictions, or NaN, and how it first failed if it did."""
        values, failure = [], ""
        with _silenced():
            for gold, predictions in pairs:
                try:
                    values.append(self._checked(gold, predictions))
                except MetricError as error:
                    values.append(math.nan)
                    failure = failure or error.cause
        return values, failure

    def _checked(self, gold: object, predictions: object) -> float:
        try:
            result = self._function(gold, predictions)
        except (Exception, SystemExit) as error:
            raise MetricError(self._file, self._name, f"failed {_how(error, self._file)}") from None
        if isinstance(result, np.ndarray) and not result.ndim:
            result = result.item()
        if isinstance(result, bool) or not isinstance(result, numbers.Real):
            what = f"returned {type(result).__name__}, not a number"
            raise MetricError(self._file, self._name, what)
        if not math.isfinite(result) or abs(float(result)) >= LARGEST_SCORE:
            what = "returned a number that is not finite, or is over 1e10"
            raise MetricError(self._file, self._name, what)
        return float(result)


def _module_name(file: Path) -> str:
    return f"politicit_metric_{file.stem}"


@cache
def _load(file: Path, name: str, source: bytes) -> Callable[..., Any]:
    module_name = _module_name(file)
    spec = importlib.util.spec_from_file_location(module_name, file)
    assert spec is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        with _silenced():
            exec(compile(source, str(file), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise MetricError(file, name, f"cannot be loaded {_how(error, file)}") from None
    function = getattr(module, name, None)
    if not callable(function):
        raise MetricError(file, name, "is not a function in that file")
    return function  # type: ignore[no-any-return]


@contextmanager
def _silenced() -> Iterator[None]:
    """Hide the function's output and warnings, which could quote the gold."""
    sink = io.StringIO()
    with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
        yield


def _how(error: BaseException, file: Path) -> str:
    """An error's type and line. Its message could quote the gold."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename) == file]
    if isinstance(error, SyntaxError):
        lines = [error.lineno]
    how = f"with {type(error).__name__}"
    if isinstance(error, ImportError):
        how += f" for {error.name}"
    if lines:
        how += f" on line {lines[-1]}"
    return how
