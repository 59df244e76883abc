"""The organizer's own metric: a function of two DataFrames, the gold and the predictions."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import NOT_ENTERED, Codes, Floats, Positions
from politicit.kinds.kind import Kind
from politicit.metrics.metric import Answers, Metric, Question, Scorer, Weights
from politicit.metrics.own_function import OwnFunction

if TYPE_CHECKING:
    from pandas import DataFrame

CELLS_AT_ONCE = 200_000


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
    averages_classes = True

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
        counted = question.kind.counted(truth[:, question.span])
        if not counted.any():
            return self.worst_value
        function = OwnFunction(self.file, self.name)
        return function(_frame(question, truth[counted]), _frame(question, said[counted]))

    def scorer(self, question: Question, answers: Answers) -> Scorer:
        return OwnScorer(self, question, answers)

    @property
    def explanation(self) -> list[str]:
        """The function's docstring."""
        docstring = re.sub(r"[\0-\x08\x0b-\x1f]", " ", OwnFunction(self.file, self.name).docstring)
        return [" ".join(part.split()) for part in re.split(r"\n\s*\n", docstring) if part.strip()]

    def remark(self, kind: Kind) -> str:
        return ""

    def __str__(self) -> str:
        return f"metrics/{self.file.name}:{self.name}"


class OwnScorer(Scorer):
    """Calls the function for each score. It may fail on a resample that lacks a class."""

    def __init__(self, metric: OwnMetric, question: Question, answers: Answers) -> None:
        self._function, self._worst = OwnFunction(metric.file, metric.name), metric.worst_value
        truth, by_run = answers.codes[:, 0], answers.codes[:, 1:].swapaxes(0, 1)
        self._sizes = answers.sizes
        self._counted = question.kind.counted(truth[:, question.span])
        self._entered = by_run[:, 0, question.span.start] != NOT_ENTERED
        self._truth, self._said = _frame(question, truth), _frame(question, np.concatenate(by_run))

    def scores(self, weights: Weights) -> Floats:
        scores = np.full((len(self._entered), weights.shape[1]), np.nan)
        runs = np.flatnonzero(self._entered)
        for resample, times in enumerate(weights.T.astype(np.intp)):
            rows = np.repeat(np.arange(len(times)), times * self._counted)
            scores[runs, resample] = self._mixed(rows, np.zeros(len(rows), bool), runs, runs)
        return scores

    def gaps(self, swapped: Weights, first: Positions, second: Positions) -> Floats:
        sizes = self._sizes * self._counted
        rows = np.repeat(np.arange(len(sizes)), sizes)
        place_in_row = np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]
        ones, others = np.append(first, second), np.append(second, first)
        gaps = np.empty((len(first), swapped.shape[1]))
        for swap, times in enumerate(swapped.T):
            scores = self._mixed(rows, place_in_row < times[rows], ones, others)
            gaps[:, swap] = scores[: len(first)] - scores[len(first) :]
        return gaps

    def _mixed(
        self, rows: Positions, is_swapped: NDArray[np.bool_], ones: Positions, others: Positions
    ) -> Floats:
        """Some runs' scores in these rows, of which the swapped have the other runs' answers."""
        if not len(rows):
            return np.full(len(ones), self._worst)
        scores: list[float] = []
        gold = self._truth.take(rows).reset_index(drop=True)
        step = max(1, CELLS_AT_ONCE // (len(rows) * self._truth.shape[1]))
        for start in range(0, len(ones), step):
            batch = slice(start, start + step)
            runs = np.where(is_swapped, others[batch, None], ones[batch, None])
            answers = _tables(self._said, runs * len(self._sizes) + rows)
            values, failure = self._function.on_each((gold.copy(), said) for said in answers)
            scores += values
            self.failure = self.failure or failure
        return np.array(scores)


def _frame(question: Question, codes: Codes) -> "DataFrame":
    import pandas as pd

    columns = zip(question.columns, codes.T, strict=True)
    return pd.DataFrame({column.name: column.data(cells).tolist() for column, cells in columns})


def _tables(table: "DataFrame", choices: Positions) -> Iterator["DataFrame"]:
    """For each choice of rows a table of its own, which the function may change.

    They are slices of one, as taking rows costs pandas five times as long as slicing does.
    """
    import pandas as pd

    taken, index = table.take(choices.ravel()), pd.RangeIndex(choices.shape[1])
    for start in range(0, choices.size, len(index)):
        piece = taken[start : start + len(index)]
        piece.index = index
        yield piece
