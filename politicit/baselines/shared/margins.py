"""Linear SVMs that also give each training item's margins as if it had been left out.

With many more terms than items, margins on the training data are all near 1 and tell nothing.
Held-out margins show where the boundary between the classes should really lie.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from politicit.baselines.shared.base import Targets, are_numbers
from politicit.metrics import Floats
from politicit.version import SEED

RIDGE = 0.2
FOLDS = 3
ITERATED_RIDGE, ITERATED_FOLDS, TOLERANCE = 1.0, 5, 0.03
ENOUGH_HELD_OUT = 8_000
DENSE_FROM = 1 / 30  # Terms in a larger share of the items are multiplied as dense blocks.
DENSE_BLOCK = 10_000


@dataclass(frozen=True)
class Machines:
    """One linear machine for each class of each subtask."""

    weights: Floats
    bias: Floats
    held_out: Floats

    def margins(self, features: sparse.csr_matrix) -> Floats:
        return np.asarray(features @ self.weights + self.bias)


def least_squares_svms(features: sparse.csr_matrix, targets: Targets) -> Machines:
    """Least-squares SVMs, which are ridge regression on labels of +1 and -1.

    The exact solution gives the leave-one-out margins too. Its time is cubic in the items.
    """
    signs = _signs(targets)
    inverse = np.linalg.inv(gram(features) + 1 + RIDGE * np.eye(len(signs)))
    duals = inverse @ signs
    held_out = signs - duals / inverse.diagonal()[:, None]
    return Machines(features.T @ duals.astype(np.float32), duals.sum(axis=0), held_out)


def dense_svms(features: Floats, targets: Targets, ridge: float) -> Machines:
    """Least-squares SVMs on dense features, in time that is linear in the items."""
    signs = _signs(targets)
    rows = np.column_stack([features, np.ones(len(features))])
    solved = np.linalg.solve(rows.T @ rows + ridge * np.eye(rows.shape[1]), rows.T)
    weights = solved @ signs
    leverage = np.einsum("ij,ji->i", rows, solved)[:, None]
    held_out = signs - (signs - rows @ weights) / (1 - leverage)
    return Machines(weights[:-1], weights[-1], held_out)


def hinge_svms(features: sparse.csr_matrix, targets: Targets) -> Machines:
    """scikit-learn's LinearSVC, with margins from cross-validation. Time is linear."""
    from sklearn.svm import LinearSVC

    def train(rows: NDArray[np.bool_]) -> Machines:
        subset = features[rows].astype(np.float64)
        weights = np.zeros((features.shape[1], signs.shape[1]), np.float32)
        bias = signs[rows][0]
        for machine, column in enumerate(signs[rows].T):
            if column.min() < column.max():  # A fold may lack a rare class.
                svm = LinearSVC(class_weight="balanced", dual=True, tol=0.01, random_state=SEED)
                svm.fit(subset, column)
                weights[:, machine], bias[machine] = svm.coef_[0], svm.intercept_[0]
        return Machines(weights, bias, np.zeros_like(signs))

    signs = _signs(targets)
    folds = np.random.default_rng(SEED).permutation(len(signs)) % FOLDS
    machines = train(folds >= 0)
    for fold in np.unique(folds):
        machines.held_out[folds == fold] = train(folds != fold).margins(features[folds == fold])
    return machines


def iterated_svms(features: sparse.csr_matrix, targets: Targets) -> Machines:
    """Least-squares SVMs by conjugate gradients, all machines at once. Time is linear.

    Folds are held out until there are enough margins. The other items' are NaN.
    """
    signs = _signs(targets)
    # A term of one item only adds to that item's own product, and most terms are such.
    lone = np.bincount(features.indices, minlength=features.shape[1]) < 2
    whole_diagonal = np.asarray(features[:, lone].power(2).sum(axis=1)) + ITERATED_RIDGE
    shared = features[:, ~lone]
    centred = (signs - signs.mean(axis=0)).astype(np.float32)

    def solve(rows: NDArray[np.bool_], start: Floats) -> Floats:
        """The dual weights from training on `rows`, and zero for the other items."""
        part = shared[rows]
        diagonal = whole_diagonal[rows].astype(np.float32)
        shape = centred[rows].shape

        def product(flat: Floats) -> Floats:
            duals = flat.reshape(shape)
            return np.asarray(part @ (part.T @ duals) + diagonal * duals).ravel()

        system = LinearOperator((shape[0] * shape[1],) * 2, product, dtype=np.float32)
        enough = TOLERANCE * np.linalg.norm(centred[rows])
        solved, _ = cg(system, centred[rows].ravel(), start[rows].ravel(), atol=enough)
        duals = np.zeros_like(centred)
        duals[rows] = solved.reshape(shape)
        return np.asarray(duals)

    folds = np.random.default_rng(SEED).permutation(len(signs)) % ITERATED_FOLDS
    held_out = np.full_like(signs, np.nan)
    for fold in range(ITERATED_FOLDS):
        # From nothing, as another fold's solution has seen these labels.
        duals = solve(folds != fold, np.zeros_like(centred))
        held_out[folds == fold] = shared[folds == fold] @ (shared.T @ duals)
        if np.count_nonzero(folds <= fold) >= ENOUGH_HELD_OUT:
            break
    bias = signs.mean(axis=0)
    return Machines(features.T @ solve(folds >= 0, duals), bias, held_out + bias)


def _signs(targets: Targets) -> Floats:
    """What each machine should give for each item: +1 or -1 for a class, or else its number.

    Two classes need only one machine. A class of one item gets none unless no other is left:
    with that item held out, the machine's margin would mean the opposite.
    """
    machines, numbers = [], []
    for target in targets.values():
        if are_numbers(target):
            numbers.append(target)
            continue
        first = 1 if target.max() == 1 else 0
        for code in range(first, target.max() + 1):
            machines.append(target == code)
    with_several = [members for members in machines if members.sum() > 1]
    signs = [np.where(members, 1.0, -1.0) for members in with_several or machines]
    return np.array(signs + numbers).T


def gram(features: sparse.csr_matrix) -> Floats:
    """The product of every item's features with every other's."""
    by_term = features.tocsc()
    common = np.diff(by_term.indptr) > DENSE_FROM * features.shape[0]
    rare = by_term[:, ~common]
    products: Floats = (rare @ rare.T).toarray().astype(np.float64)
    columns = np.flatnonzero(common)
    for start in range(0, len(columns), DENSE_BLOCK):
        block = by_term[:, columns[start : start + DENSE_BLOCK]].toarray()
        products += block @ block.T
    return products
