"""After INGEOTEC: stacked generalization over bag-of-words linear SVMs."""

import numpy as np

from politicit.baselines.shared.base import Baseline, Items, Targets, documents
from politicit.baselines.shared.calibration import Calibration
from politicit.baselines.shared.features import Features
from politicit.baselines.shared.margins import hinge_svms
from politicit.metrics import Floats


class Model(Baseline):
    """SVMs for each kind of term, and a logistic regression on all their margins."""

    def learn(self, items: Items, targets: Targets) -> None:
        self.features = Features(min_df=2)
        blocks = self.features.fit_transform(documents(items))
        self.machines = {kind: hinge_svms(block, targets) for kind, block in blocks.items()}
        held_out = np.hstack([machines.held_out for machines in self.machines.values()])
        self.stacked = {name: Calibration(held_out, y) for name, y in targets.items()}

    def rate(self, items: Items) -> dict[str, Floats]:
        blocks = self.features.transform(documents(items))
        margins = np.hstack([self.machines[kind].margins(block) for kind, block in blocks.items()])
        return {name: model.log_probabilities(margins) for name, model in self.stacked.items()}
