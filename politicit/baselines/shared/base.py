"""What all baselines share: from tables of texts to each item's texts, and back."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from politicit.errors import PoliticitError
from politicit.metrics import Floats
from politicit.wording import listing

Items = list[list[str]]
"""Each item's texts, each after a line for each context column."""

Targets = dict[str, NDArray[Any]]
"""For each column, each item's class, counted from 0 over the classes seen in training.

A column of numbers has floats instead, with a mean of 0 and a spread of 1.
"""


# For a context column to hold texts of its own: the spaces in its usual cell, and its values.
LEAST_SPACES, LEAST_TEXTS = 2, 20


class Scale(NamedTuple):
    """A column's numbers in training, and the range that they may have."""

    mean: float
    spread: float
    low: float
    high: float

    def restored(self, estimates: Floats) -> Floats:
        return np.clip(self.mean + self.spread * estimates.astype(np.float64), self.low, self.high)


class Baseline(ABC):
    """A model with the `fit` and `predict` of a code submission.

    A subclass need only learn from items and rate them.
    """

    regresses = False
    """Whether it learns numbers too. It then rates each item with one figure, its estimate."""

    @abstractmethod
    def learn(self, items: Items, targets: Targets) -> None:
        """Train on the items. Only subtasks with two classes or more are among the targets."""

    @abstractmethod
    def rate(self, items: Items) -> dict[str, Floats]:
        """For each subtask, a score for each item and class; the highest wins."""

    def fit(self, train: pd.DataFrame) -> None:
        """Learn from a table with a row for each text.

        The ingestion program names the columns in `train.attrs`. Without that, the id is the first
        column, the text the last, and labels lie between.
        """
        self.id_column, *subtasks, self.text_column = train.columns
        subtasks = train.attrs.get("label_columns", subtasks)
        self.context = [name for name in train.columns[1:-1] if name not in subtasks]
        self.apart = [place for place, name in enumerate(self.context) if _has_texts(train[name])]
        self.unscored: dict[str, str] = train.attrs.get("unscored", {})
        self.implies: dict[str, dict[str, dict[str, str]]] = train.attrs.get("implies", {})
        labels = train.groupby(self.id_column)[subtasks].first()
        self.classes: dict[str, NDArray[np.str_]] = {}
        self.targets: Targets = {}
        self.scales: dict[str, Scale] = {}
        ranges = train.attrs.get("ranges", {})
        if ranges and not self.regresses:
            raise PoliticitError(
                f"This baseline predicts labels only, and {listing(list(ranges))} has numbers. "
                "Use majority, bow, svm or hybrid."
            )
        for name in subtasks:
            if name in ranges:
                # Where a column is not asked, its mean stands in, which teaches nothing.
                numbers = labels[name].fillna(labels[name].mean()).fillna(0).to_numpy(np.float64)
                self.scales[name] = Scale(numbers.mean(), numbers.std() or 1.0, *ranges[name])
                target = (numbers - numbers.mean()) / self.scales[name].spread
            else:
                self.classes[name], target = np.unique(labels[name].tolist(), return_inverse=True)
            if target.min() < target.max():  # One answer for all leaves nothing to learn.
                self.targets[name] = target
        if self.targets:
            self.learn(list(self._items(train).values()), self.targets)

    def predict(self, test: pd.DataFrame) -> pd.DataFrame:
        """A table with a row for each item: its id, and its label in each subtask."""
        items = self._items(test)
        scores = {name: np.zeros((len(items), 1)) for name in [*self.classes, *self.scales]}
        if self.targets:
            scores |= self.rate(list(items.values()))
        numbers = {
            name: scale.restored(scores.pop(name)[:, 0]) for name, scale in self.scales.items()
        }
        for name, value in self.unscored.items():  # Predicting it can only be a miss.
            scores[name] = np.where(self.classes[name] == value, -np.inf, scores[name])
        labels = {name: self.classes[name][best] for name, best in self.decode(scores).items()}
        for name, value in self.unscored.items():
            if not value:  # A class may be asked only where there is no training data.
                labels[name] = np.where(labels[name] == "", "0", labels[name])
        return pd.DataFrame({self.id_column: list(items), **labels, **numbers})

    def decode(self, scores: dict[str, Floats]) -> Targets:
        """For each subtask, each item's best class."""
        return {name: by_class.argmax(axis=1) for name, by_class in scores.items()}

    def documents_by_column(self, items: Items) -> list[list[str]]:
        """The items' documents, and then those of each context column that has texts of its own.

        If the answer is one of two sentences, it matters in which of them a word stands.
        """
        if not self.apart:
            return [documents(items)]
        cells = [[text.split("\n", len(self.context)) for text in texts] for texts in items]
        together = [place for place in range(len(self.context) + 1) if place not in self.apart]
        by_column = []
        for places in together, *([place] for place in self.apart):
            texts = [[row[place] for row in rows for place in places] for rows in cells]
            by_column.append(documents(texts))
        return by_column

    def _items(self, rows: pd.DataFrame) -> dict[str, list[str]]:
        """Each item's texts, by id. Both are sorted, so that the rows' order does not matter."""
        texts: dict[str, list[str]] = {}
        names = self.id_column, *self.context, self.text_column
        columns = [rows[name].fillna("").tolist() for name in names]
        for item, *context, text in zip(*columns, strict=True):
            lines = [cell.replace("\n", " ") for cell in context]
            texts.setdefault(item, []).append("\n".join([*lines, text]))
        return {item: sorted(texts[item]) for item in sorted(texts)}


class JointBaseline(Baseline):
    """A system that rates with log-probabilities, so that its labels can follow `implies`."""

    def decode(self, scores: dict[str, Floats]) -> Targets:
        """A label and those that it implies are chosen together, by their summed scores."""
        best = super().decode(scores)
        for fine in self.implies:
            implied = self._implied_classes(fine)
            if not implied:
                continue
            support = sum(scores[coarse][:, classes] for coarse, classes in implied.items())
            best[fine] = (scores[fine] + support).argmax(axis=1)
            for coarse, classes in implied.items():
                best[coarse] = np.take(classes, best[fine])
        return best

    def _implied_classes(self, fine: str) -> dict[str, list[int]]:
        """For each subtask that `fine` decides, the class that each class of `fine` implies."""
        implied = {}
        for coarse, pairs in self.implies[fine].items():
            if any(label not in pairs for label in self.classes[fine]):
                continue
            # With `unscored`, a label is predicted even where none applies, so it proves nothing.
            if (fine in self.unscored) != (coarse in self.unscored):
                continue
            coarse_labels = list(self.classes[coarse])
            implied[coarse] = [coarse_labels.index(pairs[label]) for label in self.classes[fine]]
        return implied


def _has_texts(column: "pd.Series[Any]") -> bool:
    texts = column.dropna().astype(str).drop_duplicates()
    return bool(len(texts) >= LEAST_TEXTS and texts.str.count(" ").median() >= LEAST_SPACES)


def are_numbers(target: NDArray[Any]) -> bool:
    """Whether one of the `Targets` has numbers, and not classes."""
    return bool(target.dtype.kind == "f")


def documents(items: Items) -> list[str]:
    """Each item's texts as one string."""
    return ["\n".join(texts) for texts in items]
