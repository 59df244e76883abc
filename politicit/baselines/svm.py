"""After Tübingen, the winner: linear SVMs on TF-IDF word and character n-grams."""

from collections.abc import Callable

from scipy import sparse

from politicit.baselines.shared.base import Items, JointBaseline, Targets, are_numbers
from politicit.baselines.shared.calibration import Calibration, Regression
from politicit.baselines.shared.features import Features
from politicit.baselines.shared.many_classes import ManyClasses, has_many_classes
from politicit.baselines.shared.margins import iterated_svms, least_squares_svms
from politicit.metrics import Floats

SHARES = {"characters": 0.5, "words": 0.25, "pairs": 0.25}
MOST_EXACT = 2_000  # Training items; with more, the exact solution takes too long.


class Model(JointBaseline):
    """Linear SVMs on all kinds of term together, calibrated on their held-out margins."""

    regresses = True

    def learn(self, items: Items, targets: Targets) -> None:
        many = {name: target for name, target in targets.items() if has_many_classes(target)}
        few = {name: target for name, target in targets.items() if name not in many}
        self.many: dict[str, ManyClasses] = {}
        self.raters: dict[str, Callable[[Floats], Floats]] = {}
        if many:
            features = self.fit_features(items)
            self.many = {name: ManyClasses(features, target) for name, target in many.items()}
        if not few:
            return
        held_out = self.held_out_margins(items, few)
        for name, target in few.items():
            if are_numbers(target):
                self.raters[name] = Regression(held_out, target).estimates
            else:
                self.raters[name] = Calibration(held_out, target).log_probabilities

    def rate(self, items: Items) -> dict[str, Floats]:
        scores: dict[str, Floats] = {}
        if self.many:
            features = self.features_of(items)
            scores |= {name: many.log_probabilities(features) for name, many in self.many.items()}
        if self.raters:
            margins = self.margins(items)
            scores |= {name: rater(margins) for name, rater in self.raters.items()}
        return scores

    def held_out_margins(self, items: Items, targets: Targets) -> Floats:
        """Train the machines, and return each item's margins as if it had been left out."""
        train = least_squares_svms if len(items) <= MOST_EXACT else iterated_svms
        self.machines = train(self.fit_features(items), targets)
        return self.machines.held_out

    def margins(self, items: Items) -> Floats:
        return self.machines.margins(self.features_of(items))

    def fit_features(self, items: Items) -> sparse.csr_matrix:
        columns = self.documents_by_column(items)
        self.features = [Features(idf_power=2) for _ in columns]
        return joined(*map(Features.fit_transform, self.features, columns))

    def features_of(self, items: Items) -> sparse.csr_matrix:
        return joined(*map(Features.transform, self.features, self.documents_by_column(items)))


def joined(*columns: dict[str, sparse.csr_matrix]) -> sparse.csr_matrix:
    """Each column's blocks side by side, each scaled to its share of a row's squared length."""
    scaled = []
    for blocks in columns:
        scaled += [blocks[kind] * (share / len(columns)) ** 0.5 for kind, share in SHARES.items()]
    return sparse.hstack(scaled, "csr")
