"""Ours: `svm`'s held-out margins, stacked with those of a kernel on a frozen encoder's vectors."""

from dataclasses import dataclass

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler

from politicit.baselines import svm
from politicit.baselines.neural.batches import flattened, item_means
from politicit.baselines.neural.embedding import Embedder
from politicit.baselines.shared.base import Items, Targets
from politicit.baselines.shared.margins import dense_svms
from politicit.metrics import Floats
from politicit.version import SEED

GAMMA, RIDGE = 0.5, 0.1
LANDMARKS = 3_000  # Up to so many items, the kernel is exact. Beyond, time is linear.


@dataclass
class Model(svm.Model):
    """`svm` with more machines, which see an item as the mean of its texts' vectors."""

    model: str = "FacebookAI/xlm-roberta-base"
    layers: int | None = None
    max_tokens: int = 128

    def held_out_margins(self, items: Items, targets: Targets) -> Floats:
        kernel = Nystroem(gamma=GAMMA, n_components=min(len(items), LANDMARKS), random_state=SEED)
        self.kernel = make_pipeline(StandardScaler(), Normalizer(), kernel)
        self.dense = dense_svms(self.kernel.fit_transform(self._vectors(items)), targets, RIDGE)
        return np.hstack([super().held_out_margins(items, targets), self.dense.held_out])

    def margins(self, items: Items) -> Floats:
        dense_margins = self.dense.margins(self.kernel.transform(self._vectors(items)))
        return np.hstack([super().margins(items), dense_margins])

    def _vectors(self, items: Items) -> Floats:
        texts, owners = flattened(items)
        return item_means(Embedder(self.model, self.layers, self.max_tokens)(texts), owners)
