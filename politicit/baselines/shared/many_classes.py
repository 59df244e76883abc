"""Least-squares SVMs for a column with hundreds of classes, most of which are rare.

A weight for each term and class would take gigabytes, so the items' similarities stand in.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.special import log_softmax

from politicit.baselines.shared.base import are_numbers
from politicit.baselines.shared.margins import RIDGE, gram
from politicit.metrics import Floats
from politicit.version import SEED

MANY = 200
MOST_ITEMS = 6_000  # The time is cubic in these.
BALANCE = 0.25  # 0 favours accuracy; more gives rare classes a chance.
SHARPNESS = 10.0  # Turns a margin into a log-probability, roughly.
AT_A_TIME = 1_000


def has_many_classes(target: NDArray[np.intp]) -> bool:
    return not are_numbers(target) and bool(target.max() >= MANY)


class ManyClasses:
    """One machine for each class. Of very many items, the common classes' are thinned out."""

    def __init__(self, features: sparse.csr_matrix, classes: NDArray[np.intp]) -> None:
        rows = _in_turns(classes)[:MOST_ITEMS]
        self._items, classes, size = features[rows], classes[rows], int(classes.max()) + 1
        members = np.zeros((len(rows), size), np.float32)
        members[np.arange(len(rows)), classes] = np.bincount(classes)[classes] ** -BALANCE
        products = gram(self._items).astype(np.float32)
        products[np.diag_indices(len(rows))] += RIDGE
        self._duals = linalg.solve(products, members, assume_a="pos", overwrite_a=True)

    def log_probabilities(self, features: sparse.csr_matrix) -> Floats:
        blocks, items = [], self._items.T.tocsr()
        for start in range(0, features.shape[0], AT_A_TIME):
            similarities = (features[start : start + AT_A_TIME] @ items).toarray()
            blocks.append(log_softmax(SHARPNESS * similarities @ self._duals, axis=1))
        return np.vstack(blocks)


def _in_turns(classes: NDArray[np.intp]) -> NDArray[np.intp]:
    """The items in an order in which each class has its first before any has its second."""
    shuffled = np.random.default_rng(SEED).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], kind="stable")]
    turns = np.arange(len(classes)) - np.searchsorted(classes[by_class], classes[by_class])
    return np.asarray(by_class[np.argsort(turns, kind="stable")])
