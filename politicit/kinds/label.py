"""The answer is one of a few labels."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from politicit.kinds.classes import Classes
from politicit.kinds.codes import NOT_ENTERED, Codes, Floats
from politicit.kinds.counts import Counts
from politicit.kinds.kind import Grid, Matrix
from politicit.kinds.label_column import LabelColumn
from politicit.kinds.scale import Scale

MOST_ON_A_PAGE = 200


@dataclass(frozen=True)
class Label(Classes, Scale):
    """One column. Its values are the labels, and then any that marks an item as unscored."""

    name: str
    labels: tuple[str, ...]
    aliases: Mapping[str, str]
    scored_labels: tuple[str, ...]
    unscored: str
    column_aliases: tuple[str, ...]
    noun = "labels"

    @cached_property
    def values(self) -> tuple[str, ...]:
        return (*self.labels, self.unscored) if self.unscored else self.labels

    @cached_property
    def columns(self) -> tuple[LabelColumn, ...]:
        return (LabelColumn(self.name, self.values, self.aliases, self.column_aliases),)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels

    @property
    def absent_classes_count(self) -> bool:
        return bool(self.scored_labels)

    @property
    def description(self) -> str:
        separator = "; " if any("," in label for label in self.labels) else ", "
        listed = separator.join(self.labels[:MOST_ON_A_PAGE])
        rest = len(self.labels) - MOST_ON_A_PAGE
        return f"{listed} and {rest:,} more, in the kit's competition.yaml" if rest > 0 else listed

    @property
    def examples(self) -> tuple[str, str]:
        return self.labels[0], self.labels[-1]

    @property
    def scored_as(self) -> Hashable:
        return self.scored_labels, self.unscored

    def roles(self) -> dict[str, dict[str, object]]:
        return {"unscored": {self.name: self.unscored}} if self.unscored else {}

    def counted(self, truth: Codes) -> NDArray[np.bool_]:
        return truth[:, 0] < len(self.labels)

    def classes_of(self, codes: Codes) -> Codes:
        no_class = len(self.labels)
        is_uncounted = (codes == NOT_ENTERED) | (codes[:, :1] == no_class)
        return np.where(is_uncounted, no_class, codes)

    @property
    def width(self) -> float:
        return len(self.labels) - 1.0

    def as_numbers(self, codes: Codes) -> Floats:
        """The labels stand in their order, in steps of one."""
        return codes.astype(np.float64)

    def invented_distances(self) -> tuple[Codes, Codes]:
        last = len(self.labels) - 1
        return np.array([[0, 0, 0, last, last, last]]).T, np.array([[0, 0, 1, last, last, 0]]).T

    def text_of(self, answer: Codes) -> str:
        return self.values[int(answer[0])]

    def distribution(self, codes: Codes) -> dict[str, int]:
        sizes = np.bincount(codes[:, 0], minlength=len(self.values))
        return dict(zip(self.values, sizes.tolist(), strict=True))

    @property
    def grid(self) -> Grid:
        return Grid(self.labels, self.values)

    def matrix(self, truth: Codes, said: Codes) -> Matrix:
        size = len(self.values)
        pairs = truth[:, 0].astype(np.intp) * size + said[:, 0]
        square = np.bincount(pairs, minlength=size * size).reshape(size, size)
        return square[: len(self.labels)]  # Without the unscored value's row.

    def counts(self, truth: Codes, said: Codes) -> Counts:
        """Without the matrix, which is large for thousands of labels."""
        size, gold, predicted = len(self.labels), truth[:, 0], said[:, 0]
        if self.unscored:
            gold, predicted = gold[gold < size], predicted[gold < size]
        return Counts(
            hits=np.bincount(gold[gold == predicted], minlength=size),
            gold=np.bincount(gold, minlength=size),
            predicted=np.bincount(predicted, minlength=size)[:size],
        )

    def invented_run(self) -> tuple[Codes, Codes]:
        """Ten items in two classes, and one more in each further class that is always averaged."""
        named = [self.labels.index(label) for label in self.scored_labels]
        order = named + [code for code in range(len(self.labels)) if code not in named]
        first = order[0]
        truth, said = [first] * 2, [first] * 2
        if len(order) > 1:
            second = order[1]
            truth += [first] + [second] * 7
            said += [second, first, first] + [second] * 5
        return np.array([truth + named[2:]]).T, np.array([said + named[2:]]).T
