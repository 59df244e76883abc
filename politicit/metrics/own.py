"""The organizer's own metric: a function of two DataFrames, the gold and the predictions."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from politicit.kinds.codes import NOT_ENTERED, Codes, Floats, Positions
from politicit.kinds.kind import Kind
from politicit.metrics.metric import Answers, Metric, Question, Scorer, Weights
from politicit.metrics.own_function import MetricError, OwnFunction

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class OwnMetric(Metric):
    """A function in a file of the organizer's. It gets every column of the task."""

    file: Path
    title: str
    """The function's name."""
    worst_value: float = 0.0
    higher_is_better: bool = True
    meaning = "the organizers' own function, which is in the starting kit's metrics folder"
    refuses = ("scored_labels",)
    is_slow = True
    may_read_other_columns = True

    @property
    def name(self) -> str:
        return self.title

    @property
    def signature(self) -> str:
        signature = f"{self.name}@{hashlib.sha256(self.file.read_bytes()).hexdigest()[:8]}"
        return signature if self.higher_is_better else f"{signature}[lower is better]"

    def settings(self) -> dict[str, object]:
        settings = super().settings()
        if self.worst_value or not self.higher_is_better:
            settings["worst"] = self.worst_value
        if not self.higher_is_better:
            settings["lower_is_better"] = True
        return settings

    def files(self) -> dict[str, Path]:
        return {f"metrics/{self.file.name}": self.file}

    def worst(self, kind: Kind) -> float:
        return self.worst_value

    def score(self, question: Question, truth: Codes, said: Codes) -> float:
        rows = np.arange(len(truth))
        return Tables(self, question, truth, said).score(rows, rows)

    def scorer(self, question: Question, answers: Answers) -> Scorer:
        return OwnScorer(self, question, answers)

    def remark(self, kind: Kind) -> str:
        return ""

    def __str__(self) -> str:
        return f"metrics/{self.file.name}:{self.name}"


class Tables:
    """Rows of gold and of predictions, of which the function is given a choice."""

    def __init__(self, metric: OwnMetric, question: Question, truth: Codes, said: Codes) -> None:
        self._function, self._worst = OwnFunction(metric.file, metric.name), metric.worst_value
        self._truth, self._said = _frame(question, truth), _frame(question, said)
        self._counted = question.kind.counted(truth[:, question.span])

    def score(self, truth_rows: Positions, said_rows: Positions) -> float:
        """Of these rows of each. With no item that counts it is the worst value."""
        counted = self._counted[truth_rows]
        if not counted.any():
            return self._worst
        gold = _take(self._truth, truth_rows[counted])
        return self._function(gold, _take(self._said, said_rows[counted]))


class OwnScorer(Scorer):
    """Calls the function for each score. It may fail on a resample that lacks a class."""

    def __init__(self, metric: OwnMetric, question: Question, answers: Answers) -> None:
        self._sizes = answers.sizes
        by_run = answers.codes[:, 1:].swapaxes(0, 1)
        self._entered = by_run[:, 0, question.span.start] != NOT_ENTERED
        self._tables = Tables(metric, question, answers.codes[:, 0], np.concatenate(by_run))

    def scores(self, weights: Weights) -> Floats:
        scores = np.full((len(self._entered), weights.shape[1]), np.nan)
        for resample, times in enumerate(weights.T.astype(np.intp)):
            rows = np.repeat(np.arange(len(times)), times)
            for run in np.flatnonzero(self._entered):
                scores[run, resample] = self._score(rows, np.full(len(rows), run))
        return scores

    def gaps(self, swapped: Weights, first: Positions, second: Positions) -> Floats:
        rows = np.repeat(np.arange(len(self._sizes)), self._sizes)
        place_in_row = np.arange(len(rows)) - (self._sizes.cumsum() - self._sizes)[rows]
        gaps = np.empty((len(first), swapped.shape[1]))
        for swap, times in enumerate(swapped.T):
            is_swapped = place_in_row < times[rows]
            for pair, (one, other) in enumerate(zip(first, second, strict=True)):
                ones_score = self._score(rows, np.where(is_swapped, other, one))
                gaps[pair, swap] = ones_score - self._score(rows, np.where(is_swapped, one, other))
        return gaps

    def _score(self, rows: Positions, runs: Positions) -> float:
        """Of these rows, each with the answer of the run beside it."""
        try:
            return self._tables.score(rows, runs * len(self._sizes) + rows)
        except MetricError as error:
            self.failure = self.failure or error.cause
            return np.nan


def _frame(question: Question, codes: Codes) -> "DataFrame":
    import pandas as pd

    columns = zip(question.columns, codes.T, strict=True)
    return pd.DataFrame({column.name: column.data(cells).tolist() for column, cells in columns})


def _take(table: "DataFrame", rows: Positions) -> "DataFrame":
    """A table of its own, so that the function may change it."""
    import pandas as pd

    taken = table.take(rows)
    taken.index = pd.RangeIndex(len(rows))
    return taken
