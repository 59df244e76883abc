"""From the machines' margins to log-probabilities of a subtask's classes, or to its numbers.

Both regressions are small. Importing scikit-learn for them would be half of `svm`'s time.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from politicit.metrics import Floats

BALANCE = 0.5  # 0 favours accuracy and 1 recall; macro-F1 lies between.
STRENGTH = 0.3  # Of the data against the penalty.


class Standardizer:
    """Gives each column of margins the mean 0 and the spread 1 that it has in the training data."""

    def __init__(self, held_out: Floats) -> None:
        self._centre, self._spread = held_out.mean(axis=0), held_out.std(axis=0) + 1e-9

    def __call__(self, margins: Floats) -> Floats:
        return np.asarray((margins - self._centre) / self._spread, np.float64)


class Calibration:
    """A logistic regression on standardized held-out margins, with the classes half balanced."""

    def __init__(self, held_out: Floats, classes: NDArray[np.intp]) -> None:
        known = ~np.isnan(held_out).any(axis=1)
        class_count = int(classes.max()) + 1
        held_out, classes = held_out[known], classes[known]
        self._standardized = Standardizer(held_out)
        weights = (np.bincount(classes) / len(classes))[classes] ** -BALANCE
        # Each class gets an all but weightless row, as a rare one may not have been held out.
        rows = np.pad(self._standardized(held_out), ((0, class_count), (0, 0)))
        classes = np.append(classes, range(class_count))
        weights = STRENGTH * np.append(weights, [1e-6] * class_count)
        self._slopes, self._intercepts = _logistic_regression(rows, classes, weights)

    def log_probabilities(self, margins: Floats) -> Floats:
        logits = self._standardized(margins) @ self._slopes + self._intercepts
        return np.asarray(log_softmax(logits, axis=1))


class Regression:
    """A ridge regression on held-out margins, which shrinks them as far as they are noise."""

    def __init__(self, held_out: Floats, numbers: Floats) -> None:
        known = ~np.isnan(held_out).any(axis=1)
        self._standardized = Standardizer(held_out[known])
        rows, self._mean = self._standardized(held_out[known]), numbers[known].mean()
        squares = rows.T @ rows + np.eye(rows.shape[1])
        self._slopes = np.linalg.solve(squares, rows.T @ (numbers[known] - self._mean))

    def estimates(self, margins: Floats) -> Floats:
        """Shaped (item, 1)."""
        return np.asarray(self._standardized(margins) @ self._slopes + self._mean)[:, None]


def _logistic_regression(
    rows: Floats, classes: NDArray[np.intp], weights: Floats
) -> tuple[Floats, Floats]:
    """The slopes and intercepts with the least weighted log loss, plus half the slopes' squares."""
    shape = rows.shape[1] + 1, int(classes.max()) + 1
    right, total = (np.arange(len(rows)), classes), weights.sum()

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        slopes, intercepts = flat.reshape(shape)[:-1], flat.reshape(shape)[-1]
        logs = log_softmax(rows @ slopes + intercepts, axis=1)
        loss = (slopes**2).sum() / 2 - weights @ logs[right]
        errors = np.exp(logs)
        errors[right] -= 1
        errors *= weights[:, None]
        gradient = np.vstack([rows.T @ errors + slopes, errors.sum(axis=0)])
        return loss / total, gradient.ravel() / total

    options = {"maxiter": 1000, "gtol": 1e-4, "ftol": 1e-14}
    start = np.zeros(shape).ravel()
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    return best.x.reshape(shape)[:-1], best.x.reshape(shape)[-1]
