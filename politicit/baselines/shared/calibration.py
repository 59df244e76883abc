"""From the machines' margins to log-probabilities of a subtask's classes, or to its numbers."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from politicit.metrics import Floats

BALANCE = 0.5  # 0 favours accuracy and 1 recall; macro-F1 lies between.
STRENGTH = 0.3  # Of the data against the penalty.


class Calibration:
    """A logistic regression on standardized held-out margins, with the classes half balanced."""

    def __init__(self, held_out: Floats, classes: NDArray[np.intp]) -> None:
        known = ~np.isnan(held_out).any(axis=1)
        self._classes = int(classes.max()) + 1
        held_out, classes = held_out[known], classes[known]
        self._centre, self._spread = held_out.mean(axis=0), held_out.std(axis=0) + 1e-9
        weights = (np.bincount(classes) / len(classes))[classes] ** -BALANCE
        # With two classes scikit-learn fits one weight vector for both, which halves the penalty.
        strength = STRENGTH * (2 if self._classes == 2 else 1)
        self._model = LogisticRegression(max_iter=1000)
        # Each class gets an all but weightless row, as a rare one may not have been held out.
        rows = np.vstack(
            [self._standardized(held_out), np.zeros((self._classes, len(self._centre)))]
        )
        classes = np.append(classes, range(self._classes))
        # The strength goes into the weights, as versions of scikit-learn name its key differently.
        weights = strength * np.append(weights, [1e-6] * self._classes)
        self._model.fit(rows, classes, sample_weight=weights)

    def log_probabilities(self, margins: Floats) -> Floats:
        logits = self._model.decision_function(self._standardized(margins))
        if logits.ndim == 1:
            logits = np.column_stack([np.zeros_like(logits), logits])
        return np.asarray(log_softmax(logits, axis=1))

    def _standardized(self, margins: Floats) -> Floats:
        return np.asarray((margins - self._centre) / self._spread)


class Regression:
    """A ridge regression on held-out margins, which shrinks them as far as they are noise."""

    def __init__(self, held_out: Floats, numbers: Floats) -> None:
        known = ~np.isnan(held_out).any(axis=1)
        self._model = make_pipeline(StandardScaler(), Ridge()).fit(held_out[known], numbers[known])

    def estimates(self, margins: Floats) -> Floats:
        """Shaped (item, 1)."""
        return np.asarray(self._model.predict(margins))[:, None]
