"""The multi-class perceptron: one layer, which learns from its mistakes alone."""

import warnings
from typing import NamedTuple, final

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from numerink.estimators.base import Estimator, check_counts
from numerink.nn import Array
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.simd import LANES, broadcast, load, store

INITIAL_SPREAD = 0.01
PROGRESS = 0.9  # Fewer mistakes than this share of the earlier best count as progress.


@final
class Perceptron(Estimator):
    """A linear classifier whose scores are [X, 1] · `weights_`, so the last row holds the biases.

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
        rows, scores = SparseRows.of(_with_ones(X)), np.empty(len(self.classes_), np.float32)
        weights = rng.normal(0, INITIAL_SPREAD, (X.shape[1] + 1, len(scores))).astype(np.float32)
        self.mistakes_: list[int] = []
        self.separated_ = False
        while not (self.separated_ or self._is_stuck()):
            learn_epoch(weights, rows, classes, rng.permutation(len(X)), scores)
            wrong = _count_mistakes(weights, rows, classes, scores)
            if wrong < min(self.mistakes_, default=np.inf):
                self.weights_: Array = weights.copy()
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


class SparseRows(NamedTuple):
    """The values that are not zero, row after row (CSR). Most of a digit's picture is zeros."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, X: Array) -> "SparseRows":
        is_filled = X != 0
        starts = np.append(0, np.count_nonzero(is_filled, axis=1).cumsum())
        columns = np.broadcast_to(np.arange(X.shape[1], dtype=np.uint32), X.shape)[is_filled]
        return cls(starts.astype(np.uint64), columns, X[is_filled].astype(np.float32))


@kernel
def learn_epoch(weights: Array, X: SparseRows, classes: Array, order: Array, scores: Array) -> None:
    """Add each mistaken example to its own class's column, and take it from the winner's."""
    for example in order:
        right, winner = classes[example], _winner(weights, X, example, scores)
        if winner != right:
            for k in range(X.starts[example], X.starts[example + 1]):
                weights[X.columns[k], right] += X.values[k]
                weights[X.columns[k], winner] -= X.values[k]


@kernel
def _count_mistakes(weights: Array, X: SparseRows, classes: Array, scores: Array) -> int:
    mistakes = 0
    for example in range(len(classes)):
        mistakes += _winner(weights, X, example, scores) != classes[example]
    return mistakes


@inline
def _winner(weights: Array, X: SparseRows, example: int, scores: Array) -> int:
    """Put the example's scores in `scores`, a SIMD vector at a time, and return the highest's."""
    for first in range(0, len(scores), LANES):
        count = min(LANES, len(scores) - first)
        total = broadcast(0.0)
        for k in range(X.starts[example], X.starts[example + 1]):
            total += X.values[k] * load(weights, X.columns[k] * len(scores) + first, count)
        store(scores, first, count, total)
    winner = 0
    for place in range(len(scores)):
        if scores[place] > scores[winner]:
            winner = place
    return winner


def _with_ones(X: Array) -> Array:
    return np.hstack([X, np.ones((len(X), 1))], dtype=np.result_type(X, np.float32))
