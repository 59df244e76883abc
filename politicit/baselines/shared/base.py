"""What all baselines share: from tables of texts to each item's texts, and back."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from politicit.metrics import Floats

Items = list[list[str]]
"""Each item's texts, each after its context."""

Targets = dict[str, NDArray[np.intp]]
"""For each subtask, each item's class, counted from 0 over the classes seen in training."""


class Baseline(ABC):
    """A system need only learn from items and rate them."""

    @abstractmethod
    def learn(self, items: Items, targets: Targets) -> None: ...

    @abstractmethod
    def rate(self, items: Items) -> dict[str, Floats]:
        """For each subtask, a score for each item and class; the highest wins."""

    def fit(self, train: pd.DataFrame) -> None:
        """Without `attrs` the id is the first column, the text the last, and labels lie between."""
        self.id_column, *subtasks, self.text_column = train.columns
        subtasks = train.attrs.get("label_columns", subtasks)
        self.context = [name for name in train.columns[1:-1] if name not in subtasks]
        self.unscored: dict[str, str] = train.attrs.get("unscored", {})
        self.implies: dict[str, dict[str, dict[str, str]]] = train.attrs.get("implies", {})
        labels = train.groupby(self.id_column)[subtasks].first()
        found = {name: np.unique(labels[name].tolist(), return_inverse=True) for name in subtasks}
        self.classes = {name: classes for name, (classes, _) in found.items()}
        # A subtask with one class leaves nothing to learn.
        self.targets = {name: codes for name, (_, codes) in found.items() if codes.any()}
        if self.targets:
            self.learn(list(self._items(train).values()), self.targets)

    def predict(self, test: pd.DataFrame) -> pd.DataFrame:
        items = self._items(test)
        scores = {name: np.zeros((len(items), 1)) for name in self.classes}
        scores |= self.rate(list(items.values())) if self.targets else {}
        for name, value in self.unscored.items():  # Predicting it can only be a miss.
            scores[name] = np.where(self.classes[name] == value, -np.inf, scores[name])
        labels = {name: self.classes[name][best] for name, best in self.decode(scores).items()}
        return pd.DataFrame({self.id_column: list(items), **labels})

    def decode(self, scores: dict[str, Floats]) -> Targets:
        return {name: own.argmax(axis=1) for name, own in scores.items()}

    def _items(self, rows: pd.DataFrame) -> dict[str, list[str]]:
        """Sorting keeps the rows' order from mattering."""
        texts: dict[str, list[str]] = {}
        names = self.id_column, *self.context, self.text_column
        for item, *inputs in zip(*(rows[n].fillna("").tolist() for n in names), strict=True):
            texts.setdefault(item, []).append("\n".join(inputs))
        return {item: sorted(texts[item]) for item in sorted(texts)}


class JointBaseline(Baseline):
    """A system that rates with log-probabilities, so that its labels can follow `implies`."""

    def decode(self, scores: dict[str, Floats]) -> Targets:
        """A label and those that it implies are chosen together, by their summed scores."""
        best = super().decode(scores)
        for fine, rules in self.implies.items():
            follows = {
                coarse: [
                    list(self.classes[coarse]).index(pairs[name]) for name in self.classes[fine]
                ]
                for coarse, pairs in rules.items()
                if pairs.keys() >= set(self.classes[fine])
                # A label that is given to every item, counted or not, says nothing of another.
                and (fine in self.unscored) == (coarse in self.unscored)
            }
            if follows:
                total = scores[fine] + sum(scores[name][:, to] for name, to in follows.items())
                best[fine] = total.argmax(axis=1)
                best |= {name: np.take(to, best[fine]) for name, to in follows.items()}
        return best


def documents(items: Items) -> list[str]:
    return ["\n".join(texts) for texts in items]
