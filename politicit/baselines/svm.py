"""After Tübingen, the winner: linear SVMs on TF-IDF word and character n-grams."""

import numpy as np
from scipy import sparse

from politicit.baselines.shared.base import Baseline, Targets
from politicit.baselines.shared.calibration import Calibration
from politicit.baselines.shared.features import Features
from politicit.baselines.shared.margins import hinge_svms, least_squares_svms
from politicit.metrics import Floats

SHARES = {"characters": 0.5, "words": 0.25, "pairs": 0.25}
MOST_EXACT = 5_000  # Training items; with more, the exact solution takes too long.


class Model(Baseline):
    def learn(self, documents: list[str], targets: Targets) -> None:
        self.features = Features(idf_power=2)
        train = least_squares_svms if len(documents) <= MOST_EXACT else hinge_svms
        self.machines = train(joined(self.features.fit_transform(documents)), targets)
        self.calibrated = {
            name: Calibration(self.machines.held_out, y) for name, y in targets.items()
        }

    def rate(self, documents: list[str]) -> dict[str, Floats]:
        margins = self.machines.margins(joined(self.features.transform(documents)))
        return {name: model.log_probabilities(margins) for name, model in self.calibrated.items()}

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


def joined(blocks: dict[str, sparse.csr_matrix]) -> sparse.csr_matrix:
    return sparse.hstack([blocks[kind] * share**0.5 for kind, share in SHARES.items()], "csr")
