"""The floor: each column's commonest training label, or its mean, for every item."""

import numpy as np

from politicit.baselines.shared.base import Baseline, Items, Targets, are_numbers
from politicit.metrics import Floats


class Model(Baseline):
    """Rates each class by its share of the training items, whatever the text."""

    regresses = True

    def learn(self, items: Items, targets: Targets) -> None:
        self.ratings = {}
        for name, target in targets.items():
            if are_numbers(target):
                self.ratings[name] = np.zeros(1)  # Their mean.
            else:
                self.ratings[name] = np.bincount(target) / len(target)

    def rate(self, items: Items) -> dict[str, Floats]:
        return {name: np.tile(rating, (len(items), 1)) for name, rating in self.ratings.items()}
