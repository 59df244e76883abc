"""The interface of a metric, and of the scorer that gives its value under any weights."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import Codes, Floats, Positions
from politicit.kinds.column import AnswerColumn
from politicit.kinds.kind import Kind

Weights = NDArray[Any]
"""How often each row of some `Answers` is taken, shaped (row, resample)."""


@dataclass(frozen=True, eq=False)
class Question:
    """One subtask as a metric sees it: its kind, and its place among the task's columns."""

    kind: Kind
    columns: Sequence[AnswerColumn]
    span: slice

    @classmethod
    def alone(cls, kind: Kind) -> "Question":
        """For codes that have no other subtask's columns."""
        return cls(kind, kind.columns, slice(0, len(kind.columns)))


@dataclass(frozen=True, eq=False)
class Answers:
    """The gold and some runs in one test set. Items that are alike in all of them share a row."""

    codes: Codes
    """Shaped (row, gold and then each run, column of the task)."""
    sizes: NDArray[np.intp]
    """How many items each row stands for."""

    @classmethod
    def of(cls, tables: Sequence[Codes]) -> "Answers":
        """From the gold's codes and then each run's, which have a row for each item."""
        codes = np.hstack(tables)
        # numpy.unique along rows is far slower than sorting one packed key.
        key = np.zeros(len(codes), np.int64)
        for column in codes.T:
            if int(column.max()) >> 24:  # A number's code would not fit into the key.
                column = np.unique(column, return_inverse=True)[1]
            if int(key.max()) * (int(column.max()) + 2) >> 62:
                key = np.unique(key, return_inverse=True)[1]
            key = key * (int(column.max()) + 2) + column + 1
        packed = key.astype(np.min_scalar_type(key.max()))
        _, first, sizes = np.unique(packed, return_index=True, return_counts=True)
        return cls(codes[first].reshape(len(first), len(tables), -1), sizes)

    @property
    def runs(self) -> int:
        return int(self.codes.shape[1]) - 1


class Scorer(ABC):
    """Some runs, prepared for being scored many times by one metric."""

    failure = ""
    """How the metric first failed, if it has. Its score is then NaN."""

    @abstractmethod
    def scores(self, weights: Weights) -> Floats:
        """Each run's score under each set of weights, shaped (run, resample)."""

    @abstractmethod
    def gaps(self, swapped: Weights, first: Positions, second: Positions) -> Floats:
        """Each first run's score minus the second's, once the two have swapped these items.

        Shaped (pair, swap).
        """


class Metric(ABC):
    """A way to score one subtask."""

    title: str
    """As it stands within a sentence."""
    meaning: str
    """For the Evaluation page: what the title stands for."""
    higher_is_better: bool = True
    takes: type = Kind
    """The kinds of answer that it can score."""
    refuses: tuple[str, ...] = ()
    """Keys of a subtask with which it has no meaning."""
    is_f1: bool = False
    is_slow: bool = False
    """Whether each resample costs a call of its own, so that there are fewer."""
    may_read_other_columns: bool = False
    averages_classes: bool = False
    """Whether it may be a mean over classes, in which a rare one weighs much."""

    @property
    @abstractmethod
    def name(self) -> str:
        """As competition.yaml has it."""

    @property
    def in_key(self) -> str:
        """Its part of a score's key."""
        return "f1" if self.is_f1 else self.name

    @property
    def signature(self) -> str:
        """What tells it from every other metric, in the line beside each score."""
        return self.name

    def settings(self) -> dict[str, object]:
        """The keys that give a subtask this metric in the programs' competition.yaml."""
        return {"metric": str(self)}

    def files(self) -> dict[str, Path]:
        """The organizer's files that travel with it, by their paths in the programs."""
        return {}

    @abstractmethod
    def worst(self, kind: Kind) -> float:
        """The score that a leaderboard shows where there is none."""

    @abstractmethod
    def score(self, question: Question, truth: Codes, said: Codes) -> float:
        """Of one run in one test set. The codes have all of the task's columns."""

    @abstractmethod
    def scorer(self, question: Question, answers: Answers) -> Scorer:
        """For resamples and paired tests."""

    @property
    def explanation(self) -> list[str]:
        """The organizer's paragraphs on a metric that no reader can know by its title."""
        return []

    def remark(self, kind: Kind) -> str:
        """What the Evaluation page adds to its meaning."""
        return kind.remark

    def with_a_gap(self, kind: Kind) -> str:
        """What it makes of gold that has the kind's `gap`, in words."""
        return ""

    def invented_run(self, kind: Kind) -> tuple[Codes, Codes]:
        """The gold and the predictions of a few items that show how it works."""
        return kind.invented_run()

    def note(self, kind: Kind, said: Codes) -> str:
        """What a run's sender should know about how these answers are scored."""
        return ""

    def workings(self, kind: Kind, truth: Codes, said: Codes) -> list[list[object]]:
        """A table, with its header, from which a reader can work out the score of a few items."""
        return []

    def __str__(self) -> str:
        return self.name
