"""The interface of a kind of answer.

Where a method takes codes, they have a row for each item and a column for each of the kind's.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.codes import NOT_ENTERED, Codes
from politicit.kinds.column import AnswerColumn
from politicit.kinds.counts import Counts
from politicit.kinds.label_column import LabelColumn
from politicit.kinds.lists import entries_of, is_in_brackets
from politicit.wording import listing

Matrix = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """How to show the matrix in which a kind counts a run's answers against the gold."""

    down: tuple[str, ...]
    across: tuple[str, ...]
    caption: str = "Gold down, predicted across"
    paper_caption: str = "confusions, with gold labels down."
    right_columns: tuple[int, ...] = ()
    """The columns that count right answers. Without any, the diagonal does."""

    @property
    def is_gold_by_predicted(self) -> bool:
        return not self.right_columns

    def is_right(self, row: int, column: int) -> bool:
        return column in (self.right_columns or (row,))


@dataclass(frozen=True, eq=False)
class Strata:
    """Answers sorted into a few classes in each column, for splitting and auditing data."""

    columns: Sequence[LabelColumn]
    codes: Codes


class Kind(ABC):
    """What one subtask's answers are."""

    default_metric: ClassVar[str]
    noun: ClassVar[str]
    """What messages call its answers."""

    @property
    @abstractmethod
    def columns(self) -> tuple[AnswerColumn, ...]:
        """The columns that hold an answer."""

    @property
    def classes(self) -> tuple[str, ...]:
        """What the report gives precision, recall and F1 for."""
        return ()

    @property
    @abstractmethod
    def description(self) -> str:
        """What a cell may hold, for the pages."""

    @property
    @abstractmethod
    def examples(self) -> tuple[str, str]:
        """Two cells that are valid, for the pages."""

    @property
    @abstractmethod
    def scored_as(self) -> Hashable:
        """The same for two subtasks if one worked example does for both."""

    @property
    def remark(self) -> str:
        """What the Evaluation page should add about how a built-in metric reads the columns."""
        return ""

    def roles(self) -> dict[str, dict[str, object]]:
        """What a model is told of the columns: for a key of `train.attrs`, a value for each."""
        return {}

    def cells_in(self, cell: str) -> list[str] | None:
        """A cell for each column, from one that lists them. None if it is no such list."""
        entries = entries_of(cell) or []
        # Without brackets, 1,5 may be one number.
        if len(entries) != len(self.columns) or not is_in_brackets(cell):
            return None
        pairs = zip(self.columns, entries, strict=True)
        return (
            entries if all(column.code_of(entry) is not None for column, entry in pairs) else None
        )

    @property
    def how_to_list(self) -> str:
        """What `cells_in` takes, for a refusal."""
        names = listing([column.name for column in self.columns], 12)
        return f"List {self.description}, in brackets and in this order: {names}."

    def counted(self, truth: Codes) -> NDArray[np.bool_]:
        """Whether each item counts for the score."""
        return np.ones(len(truth), bool)

    def is_wrong(self, truth: Codes, said: Codes) -> NDArray[np.bool_]:
        """Whether each answer is a mistake. `said` may have a further first axis, for runs."""
        return np.asarray((said != truth).any(axis=-1) & self.counted(truth))

    def typical(self, codes: Codes) -> Codes:
        """The one answer that stands best for these."""
        answers, times = np.unique(codes, axis=0, return_counts=True)
        return np.asarray(answers[times.argmax()])

    @abstractmethod
    def text_of(self, answer: Codes) -> str:
        """One item's answer in words."""

    @abstractmethod
    def distribution(self, codes: Codes) -> dict[str, int]:
        """How many items have which answer, for the table of the data. Some may be NOT_ENTERED."""

    def asked_for(self, codes: Codes, lines: int) -> list[int]:
        """For each of the `lines` of `distribution`, how many items could have had that answer.

        Every column has the same number of lines there.
        """
        by_column = (codes != NOT_ENTERED).sum(axis=0)
        return list(by_column.repeat(lines // len(by_column)).tolist())

    @abstractmethod
    def strata(self, codes: Codes) -> Strata:
        """The answers as a few classes."""

    @abstractmethod
    def gap(self, truth: Codes, item: str, where: str) -> str:
        """What these gold answers lack that a metric needs, in words; nothing if they are fine."""

    @property
    @abstractmethod
    def grid(self) -> Grid:
        """The names of the rows and columns of `matrix`."""

    @abstractmethod
    def matrix(self, truth: Codes, said: Codes) -> Matrix:
        """A run's answers counted against the gold. A cell that is not asked is NOT_ENTERED."""

    def counts(self, truth: Codes, said: Codes) -> Counts:
        """The counts for each row of that matrix."""
        matrix = self.matrix(truth, said)
        predicted = matrix.sum(axis=0)[: len(matrix)]
        return Counts(matrix.diagonal(), matrix.sum(axis=1), predicted)

    @abstractmethod
    def invented_run(self) -> tuple[Codes, Codes]:
        """The gold and the predictions of a few items, for a worked example."""
