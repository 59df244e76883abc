"""What all baselines share: from tables of tweets to one document for each cluster, and back."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from politicit.scoring.scores import Floats

Targets = dict[str, NDArray[np.intp]]
"""For each subtask, each cluster's class, counted from 0 over the classes seen in training."""


class Baseline(ABC):
    @abstractmethod
    def learn(self, documents: list[str], targets: Targets) -> None: ...

    @abstractmethod
    def rate(self, documents: list[str]) -> dict[str, Floats]:
        """For each subtask, a score for each cluster and class; the highest wins."""

    def fit(self, train: pd.DataFrame) -> None:
        """The id is the first column, the text the last, and the subtasks lie between."""
        self.id_column, *subtasks, self.text_column = train.columns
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
        labels = {name: self.classes[name][best] for name, best in self.decode(scores).items()}
        return pd.DataFrame({self.id_column: list(documents), **labels})

    def decode(self, scores: dict[str, Floats]) -> Targets:
        return {name: own.argmax(axis=1) for name, own in scores.items()}

    def _documents(self, tweets: pd.DataFrame) -> dict[str, str]:
        """Each id's texts as one. Ids and texts are sorted, so the rows' order changes nothing."""
        texts: dict[str, list[str]] = {}
        columns = tweets[self.id_column].tolist(), tweets[self.text_column].fillna("").tolist()
        for cluster, text in zip(*columns, strict=True):
            texts.setdefault(cluster, []).append(text)
        return {cluster: "\n".join(sorted(texts[cluster])) for cluster in sorted(texts)}
