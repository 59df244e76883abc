"""Calling the organizer's function. It sees the gold, so nothing that it says is passed on."""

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

    def __call__(self, gold: object, predictions: object) -> float:
        with _silenced(self._file, self._name, "failed"):
            result = self._function(gold, predictions)
        if isinstance(result, np.ndarray) and not result.ndim:
            result = result.item()
        if isinstance(result, bool) or not isinstance(result, numbers.Real):
            what = f"returned {type(result).__name__}, not a number"
            raise MetricError(self._file, self._name, what)
        if not math.isfinite(result) or abs(float(result)) >= LARGEST_SCORE:
            what = "returned a number that is not finite, or is over 1e10"
            raise MetricError(self._file, self._name, what)
        return float(result)


@cache
def _load(file: Path, name: str, source: bytes) -> Callable[..., Any]:
    module_name = f"politicit_metric_{file.stem}"
    spec = importlib.util.spec_from_file_location(module_name, file)
    assert spec is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    with _silenced(file, name, "cannot be loaded"):
        exec(compile(source, str(file), "exec"), vars(module))
    function = getattr(module, name, None)
    if not callable(function):
        raise MetricError(file, name, "is not a function in that file")
    return function  # type: ignore[no-any-return]


@contextmanager
def _silenced(file: Path, name: str, what: str) -> Iterator[None]:
    """Hide the function's output, warnings and error messages, which could all quote the gold."""
    sink = io.StringIO()
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == file]
        if isinstance(error, SyntaxError):
            lines = [error.lineno]
        what += f" with {type(error).__name__}"
        if isinstance(error, ImportError):
            what += f" for {error.name}"
        if lines:
            what += f" on line {lines[-1]}"
        raise MetricError(file, name, what) from None
