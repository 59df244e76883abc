"""Scoring and checking from Python, with the server's reader and validator."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from politicit.archives import File
from politicit.config.task import Task, fold
from politicit.config.task_block import load_task
from politicit.errors import PoliticitError, SubmissionError
from politicit.scoring.reference import load_gold, load_test
from politicit.scoring.scores import Scores, compare
from politicit.scoring.submission import read_submission
from politicit.tables.texts import load_texts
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
    labels = load_gold(_source(gold, "gold", task), task)
    submission = read_submission(_source(predictions, "predictions", task), task, labels)
    return compare(labels, submission.with_all_notes())


def check(predictions: TableLike, test: TableLike, task: Task | str | Path) -> list[str]:
    """Validate predictions for a test table's ids. Returns notes, or raises SubmissionError.

    Example:
        politicit.check(predictions, "practice/test.csv", "competition.yaml")
    """
    task = _task(task)
    asked = load_test(_source(test, "test", task), task)
    submission = read_submission(_source(predictions, "predictions", task), task, asked)
    return [*asked.doubts, *submission.with_all_notes().notes]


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


def _source(table: Any, name: str, task: Task) -> Path | File:
    if isinstance(table, str | os.PathLike):
        return Path(table)
    import pandas as pd

    try:
        frame = pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        kind = SubmissionError if name == "predictions" else PoliticitError
        raise kind(
            f"`{name}` is not a table ({printable(str(error))}). "
            "Pass a DataFrame, a dict of equally long columns, or a path."
        ) from None
    if frame.index.name is not None and frame.index.name not in frame.columns:
        frame = frame.reset_index()
    used = set(map(fold, [task.id_column, *task.id_aliases, *task.label_columns]))
    used |= {fold(column.name) for column in task.set_columns}
    frame = frame.copy(deep=False)
    for at, column in enumerate(frame.columns):
        if fold(str(column)) not in used:  # Its name stays, for "did you mean".
            frame.isetitem(at, "")
        elif frame.dtypes.iloc[at].kind == "f" and frame.iloc[:, at].hasnans:
            # One missing value makes pandas hold the labels 0 and 1 as 0.0 and 1.0.
            frame.isetitem(at, frame.iloc[:, at].convert_dtypes().array)
    return File.holding(f"{name}.csv", frame.to_csv(index=False).encode(errors="replace"))
