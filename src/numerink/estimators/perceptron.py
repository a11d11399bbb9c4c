"""The multi-class perceptron: one layer, which learns from its mistakes alone."""

import warnings
from typing import final

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from numerink.estimators.base import Estimator, check_counts
from numerink.nn import Array

INITIAL_SPREAD = 0.01
LOOK_AHEAD = 32  # Most examples are already right, so this many are scored in one product.
PROGRESS = 0.9  # Fewer mistakes than this share of the earlier best count as progress.


@final
class Perceptron(Estimator):
    """Scores are [X, 1] · `weights_`, whose last row holds the biases.

    Training ends when every example is right, and `separated_` is then true. After `patience`
    epochs without progress it warns, and keeps the weights of its best epoch. `mistakes_` has the
    number of training examples that were wrong after each epoch.
    """

    def __init__(self, patience: int = 100, random_state: int | None = None) -> None:
        self.patience = patience
        self.random_state = random_state

    def _learn(self, X: Array, classes: Array) -> None:
        check_counts(patience=self.patience)
        rng = check_random_state(self.random_state)
        X = _with_ones(X)
        weights = rng.normal(0, INITIAL_SPREAD, (X.shape[1], len(self.classes_)))
        weights = weights.astype(X.dtype, order="F")  # The rule changes whole columns.
        self.mistakes_: list[int] = []
        self.separated_ = False
        while not (self.separated_ or self._is_stuck()):
            learn_epoch(weights, X, classes, rng.permutation(len(X)))
            wrong = int(np.sum((X @ weights).argmax(axis=1) != classes))
            if wrong < min(self.mistakes_, default=np.inf):
                self.weights_: Array = weights.copy(order="F")
            self.mistakes_.append(wrong)
            self.separated_ = wrong == 0
        if not self.separated_:
            warnings.warn(
                f"the perceptron stopped after {len(self.mistakes_)} epochs with "
                f"{min(self.mistakes_)} of {len(X)} examples wrong; the classes may not be "
                "linearly separable, so use NetworkClassifier or raise patience",
                ConvergenceWarning,
                stacklevel=3,
            )

    def _is_stuck(self) -> bool:
        earlier, recent = self.mistakes_[: -self.patience], self.mistakes_[-self.patience :]
        return bool(earlier) and min(recent) >= PROGRESS * min(earlier)

    def _scores(self, X: Array) -> Array:
        return np.asarray(_with_ones(X) @ self.weights_)


def learn_epoch(weights: Array, X: Array, classes: Array, order: Array) -> None:
    """Add each mistaken example to its own class's column, and take it from the winner's."""
    while len(order):
        ahead = order[:LOOK_AHEAD]
        winners = (X[ahead] @ weights).argmax(axis=1)
        wrong = winners != classes[ahead]
        first = wrong.argmax()
        if wrong[first]:
            example = ahead[first]
            weights[:, classes[example]] += X[example]
            weights[:, winners[first]] -= X[example]
        # The examples after a mistake are scored again, with the new weights.
        order = order[first + 1 if wrong[first] else LOOK_AHEAD :]


def _with_ones(X: Array) -> Array:
    return np.hstack([X, np.ones((len(X), 1))], dtype=np.result_type(X, np.float32))
