"""The floor: each subtask's commonest training label, for every item."""

import numpy as np

from politicit.baselines.shared.base import Baseline, Items, Targets
from politicit.metrics import Floats


class Model(Baseline):
    """Rates each class by its share of the training items, whatever the text."""

    def learn(self, items: Items, targets: Targets) -> None:
        self.shares = {
            name: np.bincount(classes) / len(classes) for name, classes in targets.items()
        }

    def rate(self, items: Items) -> dict[str, Floats]:
        return {name: np.tile(shares, (len(items), 1)) for name, shares in self.shares.items()}
