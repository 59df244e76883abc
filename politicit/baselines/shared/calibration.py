"""From the machines' margins to log-probabilities of a subtask's classes.

This is a small logistic regression. Importing scikit-learn's would add half to `svm`'s time.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from politicit.scoring.scores import Floats

BALANCE = 0.5  # 0 favours accuracy and 1 recall; macro-F1 lies between.
STRENGTH = 0.3  # Of the data against the penalty: scikit-learn's C.


class Calibration:
    def __init__(self, held_out: Floats, classes: NDArray[np.intp]) -> None:
        self._centre, self._spread = held_out.mean(axis=0), held_out.std(axis=0) + 1e-9
        inputs, truth = self._inputs(held_out), np.eye(classes.max() + 1)[classes]
        importance = STRENGTH * (truth.mean(axis=0) ** -BALANCE)[classes, None]
        shape = inputs.shape[1], truth.shape[1]

        def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
            weights = flat.reshape(shape)
            logs = log_softmax(inputs @ weights, axis=1)
            penalized = np.vstack([weights[:-1], np.zeros(shape[1])])  # Not the intercepts.
            gradient = inputs.T @ (importance * (np.exp(logs) - truth)) + penalized
            return (penalized**2).sum() / 2 - (importance * truth * logs).sum(), gradient.ravel()

        best = minimize(loss_and_gradient, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B")
        self._weights = best.x.reshape(shape)

    def log_probabilities(self, margins: Floats) -> Floats:
        return np.asarray(log_softmax(self._inputs(margins) @ self._weights, axis=1))

    def _inputs(self, margins: Floats) -> Floats:
        return np.column_stack([(margins - self._centre) / self._spread, np.ones(len(margins))])
