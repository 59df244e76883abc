"""After INFOTEC-LaBD: label-aware term weights, a low-dimensional projection, a kernel SVM."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.stats import entropy
from sklearn.decomposition import TruncatedSVD
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from politicit.baselines.shared.base import Baseline, Items, Targets, documents
from politicit.baselines.shared.features import Features
from politicit.metrics import Floats
from politicit.version import SEED

DIMENSIONS = 16
MOST_EXACT, LANDMARKS = 3_000, 300
SMOOTHING = 3  # Items added to each class, so that a rare term does not look telling.


class Model(Baseline):
    """A pipeline for each subtask, on words that are weighted by how much they tell about it."""

    def learn(self, items: Items, targets: Targets) -> None:
        self.features = Features(min_df=2)
        words = self.features.fit_transform(documents(items))["words"]
        self.weights = {name: term_weights(words, classes) for name, classes in targets.items()}
        self.models = {}
        for name, classes in targets.items():
            pipeline = make_pipeline(
                Normalizer(),
                TruncatedSVD(min(DIMENSIONS, *words.shape), random_state=SEED),
                Normalizer(),
                *kernel_svm(len(items)),
            )
            self.models[name] = pipeline.fit(words @ self.weights[name], classes)

    def rate(self, items: Items) -> dict[str, Floats]:
        words = self.features.transform(documents(items))["words"]
        scores = {}
        for name, model in self.models.items():
            predicted = model.predict(words @ self.weights[name])
            scores[name] = np.eye(len(model.classes_))[predicted]  # 1 for that class, else 0.
        return scores


def kernel_svm(items: int) -> list[object]:
    """A pipeline's last steps: a kernel SVM, or for many items an approximation of it.

    The exact one's time is quadratic in the items.
    """
    if items <= MOST_EXACT:
        return [SVC(class_weight="balanced")]
    kernel = Nystroem(gamma=1, n_components=LANDMARKS, random_state=SEED)
    return [kernel, RidgeClassifier(class_weight="balanced")]


def term_weights(words: sparse.csr_matrix, classes: NDArray[np.intp]) -> sparse.dia_matrix:
    """One minus the entropy of a term's classes: 0 if it tells nothing, 1 if it tells all."""
    members = np.eye(classes.max() + 1)[classes]
    usage = (words > 0).T @ (members / members.mean(axis=0) / members.shape[1])
    spread = entropy(usage + SMOOTHING, base=members.shape[1], axis=1)
    return sparse.diags(np.sqrt(np.maximum(0, 1 - spread)))
