"""Scoring and checking from Python, with the server's reader and validator."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from politicit.scoring.files import File
from politicit.scoring.metrics import Scores, compare
from politicit.scoring.reference import load_gold, load_ids
from politicit.scoring.submission import read_submission
from politicit.scoring.task import Task

if TYPE_CHECKING:
    from pandas import DataFrame

TableLike: TypeAlias = "DataFrame | str | Path"


def score(gold: TableLike, predictions: TableLike, task: Task) -> Scores:
    """Macro-F1 for each subtask and their mean. Raises SubmissionError on invalid predictions.

    Example:
        scores = politicit.score(gold, predictions, politicit.load_task("competition.yaml"))
        scores.mean_f1, scores.as_dict(), scores.confusions[0].matrix
    """
    labels = load_gold(_source(gold, "gold"), task)
    submission = read_submission(_source(predictions, "predictions"), task, labels.ids)
    return compare(labels, submission.with_all_notes())


def check(predictions: TableLike, test: TableLike, task: Task) -> list[str]:
    """Validate predictions for a test table's ids. Returns notes, or raises SubmissionError.

    Example:
        politicit.check(predictions, "practice/test.csv", task)
    """
    ids = load_ids(_source(test, "test"), task)
    return list(
        read_submission(_source(predictions, "predictions"), task, ids).with_all_notes().notes
    )


def _source(table: TableLike, name: str) -> Path | File:
    if isinstance(table, str | Path):
        return Path(table)
    ids_in_index = table.index.name is not None and table.index.name not in table.columns
    return File.holding(f"{name}.csv", table.to_csv(index=ids_in_index).encode())
