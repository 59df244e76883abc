"""Scoring and checking from Python, with the server's reader and validator."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from politicit.config.task import Task
from politicit.config.task_block import load_task
from politicit.errors import (
    InputError,
    PoliticitError,
    Problem,
    SubmissionError,
    reading,
    reported_as,
)
from politicit.scoring.companions import require_companions
from politicit.scoring.gaps import gold_gaps
from politicit.scoring.reference import load_gold
from politicit.scoring.scores import Scores, compare
from politicit.scoring.submission import Submission, read_submission
from politicit.tables.header import Column
from politicit.tables.labels import Labels
from politicit.tables.reader import Table
from politicit.tables.texts import load_texts
from politicit.tables.validate import (
    gold_columns,
    prediction_columns,
    read_gold,
    validate_predictions,
)
from politicit.wording import printable

if TYPE_CHECKING:
    from pandas import DataFrame

TableLike: TypeAlias = "DataFrame | Mapping[str, Any] | str | Path"


def score(gold: TableLike, predictions: TableLike, task: Task | str | Path) -> Scores:
    """Each subtask's score and their mean. Raises SubmissionError on invalid predictions.

    A table is a DataFrame, a dict of columns or a path. The task may be its file's path.

    Example:
        scores = politicit.score(gold, predictions, politicit.load_task("competition.yaml"))
        scores.mean_f1, scores.as_dict(), scores.confusions[0].matrix
    """
    task = _task(task)
    labels = _labels(gold, "gold", task)
    scores = compare(labels, _predictions(predictions, task, labels))
    return replace(scores, notes=(*scores.notes, *gold_gaps(labels)))


def check(predictions: TableLike, test: TableLike, task: Task | str | Path) -> list[str]:
    """Validate predictions for a test table's ids. Returns notes, or raises SubmissionError.

    Example:
        politicit.check(predictions, "practice/test.csv", "competition.yaml")
    """
    task = _task(task)
    asked = _labels(test, "test", task.unlabelled())
    return [*asked.doubts, *_predictions(predictions, task, asked).notes]


def read_data(file: str | Path, task: Task | str | Path, *, labelled: bool = True) -> "DataFrame":
    """A training file, or without labels a test file, exactly as a submitted model gets it.

    Example:
        train = politicit.read_data("practice/train.csv", task)
        test = politicit.read_data("practice/test.csv", task, labelled=False)
    """
    return load_texts(Path(file), _task(task), labelled=labelled).frame()


def _task(task: object) -> Task:
    if isinstance(task, str | os.PathLike):
        return load_task(Path(task))
    if not isinstance(task, Task):
        found = f"`task` is a {type(task).__name__}."
        raise PoliticitError(f"{found} Pass the path of competition.yaml, or what load_task gave.")
    return task


def _labels(table: Any, name: str, task: Task) -> Labels:
    if isinstance(table, str | os.PathLike):
        return load_gold(Path(table), task, f"{name}.csv")
    with reading(f"`{name}`"):
        return read_gold(_frame(table, name, gold_columns(task)), task)


def _predictions(table: Any, task: Task, asked: Labels) -> Labels:
    if isinstance(table, str | os.PathLike):
        return read_submission(Path(table), task, asked).with_all_notes()
    with reported_as(SubmissionError, "`predictions` cannot be scored"):
        frame = _frame(table, "predictions", prediction_columns(task))
        run = validate_predictions(frame, task, asked)
        require_companions(run)
        return Submission(run).with_all_notes()


def _frame(table: Any, name: str, columns: Sequence[Column]) -> Table:
    import pandas as pd

    from politicit.tables.frames import FrameTable

    try:
        return FrameTable(pd.DataFrame(table), name, columns)
    except (ValueError, TypeError) as error:
        found = f"It is not a table ({printable(str(error))})."
        fix = "Pass a DataFrame, a dict of equally long columns, or a path."
        raise InputError(Problem(found, fix)) from None
