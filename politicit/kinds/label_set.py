"""The answer is a set of labels: a column for each class, which a 1 marks."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from politicit.kinds.classes import Classes
from politicit.kinds.codes import NOT_ENTERED, Codes
from politicit.kinds.counts import Counts
from politicit.kinds.kind import Grid, Matrix
from politicit.kinds.label_column import LabelColumn
from politicit.kinds.lists import entries_of
from politicit.wording import fold

OUTCOMES = ("found", "missed", "false alarm", "rightly absent")
FLAGS = {"false": "0", "true": "1"}
# How many of ten invented items have each outcome. The classes take these in turn.
INVENTED_OUTCOMES = ((2, 1, 2, 5), (5, 2, 1, 2), (1, 0, 1, 8))


@dataclass(frozen=True)
class LabelSet(Classes):
    """Several columns of 0 or 1. The matrix says what became of each class."""

    name: str
    column_names: tuple[str, ...]
    scored_labels: tuple[str, ...]
    noun = "`columns` of 0 or 1"

    @cached_property
    def columns(self) -> tuple[LabelColumn, ...]:
        # In a text, the name of a class says that an item has it.
        return tuple(
            LabelColumn(name, ("0", "1"), FLAGS, in_prose={name: "1"}) for name in self.column_names
        )

    @property
    def classes(self) -> tuple[str, ...]:
        return self.column_names

    @property
    def absent_classes_count(self) -> bool:
        return True

    @property
    def description(self) -> str:
        return "0 or 1 in each column"

    @property
    def examples(self) -> tuple[str, str]:
        return "0", "1"

    @property
    def scored_as(self) -> Hashable:
        return self.scored_labels, self.column_names

    @property
    def remark(self) -> str:
        return "Each column is a class, which a 1 marks."

    def cells_in(self, cell: str) -> list[str] | None:
        """The list may also name the classes that the item has."""
        flags, entries = super().cells_in(cell), entries_of(cell)
        names = list(map(fold, entries or ()))
        marked = ["1" if fold(name) in names else "0" for name in self.classes]
        if entries is None or marked.count("1") < len(names if flags else set(names)):
            return flags
        return None if flags else marked  # [0, 1] is unclear if the classes are 0 and 1.

    @property
    def how_to_list(self) -> str:
        if self.classes in (("0", "1"), ("1", "0")):
            return "Give each class a column, as [0, 1] may be their names or their values."
        return f"{super().how_to_list} Or name the classes that apply, with [] for none."

    def classes_of(self, codes: Codes) -> Codes:
        no_class = len(self.classes)
        return np.where(codes == 1, np.arange(no_class, dtype=np.int16), no_class)

    def text_of(self, answer: Codes) -> str:
        return " + ".join(compress(self.classes, answer)) or "(no class)"

    def distribution(self, codes: Codes) -> dict[str, int]:
        return dict(zip(self.classes, (codes == 1).sum(axis=0).tolist(), strict=True))

    @property
    def grid(self) -> Grid:
        right = OUTCOMES.index("found"), OUTCOMES.index("rightly absent")
        return Grid(self.classes, OUTCOMES, "What became of each class", "results by class.", right)

    def matrix(self, truth: Codes, said: Codes) -> Matrix:
        size = len(OUTCOMES)
        outcomes = np.where(truth == NOT_ENTERED, size, 2 * (1 - truth) + (1 - said))
        return np.stack([np.bincount(column, minlength=size)[:size] for column in outcomes.T])

    def counts(self, truth: Codes, said: Codes) -> Counts:
        found, missed, false_alarms, _ = self.matrix(truth, said).T
        return Counts(found, found + missed, found + false_alarms)

    def invented_run(self) -> tuple[Codes, Codes]:
        truth, said = [], []
        for position in range(len(self.classes)):
            times = INVENTED_OUTCOMES[position % len(INVENTED_OUTCOMES)]
            truth.append(np.repeat([1, 1, 0, 0], times))
            said.append(np.repeat([1, 0, 1, 0], times))
        return np.column_stack(truth), np.column_stack(said)
