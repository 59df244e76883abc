"""What all baselines share: from tables of texts to one document for each item, and back."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from politicit.metrics import Floats

Targets = dict[str, NDArray[np.intp]]
"""For each subtask, each item's class, counted from 0 over the classes seen in training."""


class Baseline(ABC):
    """A system need only learn from documents and rate them."""

    @abstractmethod
    def learn(self, documents: list[str], targets: Targets) -> None: ...

    @abstractmethod
    def rate(self, documents: list[str]) -> dict[str, Floats]:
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
            self.learn(list(self._documents(train).values()), self.targets)

    def predict(self, test: pd.DataFrame) -> pd.DataFrame:
        documents = self._documents(test)
        scores = {name: np.zeros((len(documents), 1)) for name in self.classes}
        scores |= self.rate(list(documents.values())) if self.targets else {}
        for name, value in self.unscored.items():  # Predicting it can only be a miss.
            scores[name] = np.where(self.classes[name] == value, -np.inf, scores[name])
        labels = {name: self.classes[name][best] for name, best in self.decode(scores).items()}
        return pd.DataFrame({self.id_column: list(documents), **labels})

    def decode(self, scores: dict[str, Floats]) -> Targets:
        return {name: own.argmax(axis=1) for name, own in scores.items()}

    def _documents(self, rows: pd.DataFrame) -> dict[str, str]:
        """Each id's context and texts as one. Sorting keeps the rows' order from mattering."""
        texts: dict[str, list[str]] = {}
        names = self.id_column, *self.context, self.text_column
        for item, *inputs in zip(*(rows[n].fillna("").tolist() for n in names), strict=True):
            texts.setdefault(item, []).append("\n".join(inputs))
        return {item: "\n".join(sorted(texts[item])) for item in sorted(texts)}
