"""Classifiers that answer with whatever lies nearest: a class's mean, or single examples."""

from typing import final

import numpy as np
from numpy.typing import ArrayLike

from numerink.errors import InputError
from numerink.estimators.base import Estimator, check_counts
from numerink.nn import Array

BLOCK = 2048  # Rows compared with as many others at once; this alone sets the working memory.


def squared_distances(a: Array, b: Array) -> Array:
    """Measure from each row of `a` to each of `b` by one GEMM: |a − b|² = |a|² − 2a·b + |b|²."""
    # Far from the origin those three terms would be huge, and their sum mere rounding.
    origin = b[0].astype(np.result_type(a, b, np.float32))
    a, b = a - origin, b - origin
    squares: Array = a @ (-2 * b.T)
    squares += (a * a).sum(axis=1)[:, None]
    squares += (b * b).sum(axis=1)
    return squares.clip(min=0, out=squares)


@final
class NearestMean(Estimator):
    """A classifier that answers with the class whose mean, a row of `centres_`, is nearest."""

    def _learn(self, X: Array, classes: Array) -> None:
        members = (X[classes == place] for place in range(len(self.classes_)))
        self.centres_ = np.array([rows.mean(axis=0, dtype=np.float64) for rows in members])

    def _scores(self, X: Array) -> Array:
        return -np.vstack([squared_distances(block, self.centres_) for block in _blocks(X)])


@final
class NearestNeighbours(Estimator):
    """A classifier in which the `k` nearest training examples vote."""

    def __init__(self, k: int = 3) -> None:
        self.k = k

    def neighbours(self, X: ArrayLike) -> Array:
        """Find the places of each row's `k` nearest training examples, the nearest first."""
        return np.vstack([self._nearest(block) for block in _blocks(self._checked(X))])

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return each class's share of the votes."""
        return self._scores(self._checked(X)) / self.k

    def _learn(self, X: Array, classes: Array) -> None:
        check_counts(k=self.k)
        if self.k > len(X):
            raise InputError(f"k is {self.k}, but there are only n_samples = {len(X)}; lower k")
        self.examples_, self.example_classes_ = X, classes

    def _scores(self, X: Array) -> Array:
        voters = np.vstack([self._nearest(block) for block in _blocks(X)])
        return count_votes(self.example_classes_[voters], len(self.classes_))

    def _nearest(self, X: Array) -> Array:
        """Search the training examples a block at a time, keeping the best so far."""
        squares, places = np.empty((len(X), 0)), np.empty((len(X), 0), int)
        for number, block in enumerate(_blocks(self.examples_)):
            new_squares, new_places = _smallest(squared_distances(X, block), self.k)
            squares, kept = _smallest(np.hstack([squares, new_squares]), self.k)
            places = np.take_along_axis(np.hstack([places, new_places + number * BLOCK]), kept, 1)
        return np.take_along_axis(places, squares.argsort(axis=1), 1)


def count_votes(votes: Array, classes: int) -> Array:
    """Count how often each row names each class."""
    counts = np.zeros((len(votes), classes), int)
    np.add.at(counts, (np.arange(len(votes))[:, None], votes), 1)
    return counts


def _smallest(values: Array, count: int) -> tuple[Array, Array]:
    """Return the smallest values of each row, in no order, and their columns."""
    columns = values.argpartition(min(count, values.shape[1]) - 1, axis=1)[:, :count]
    return np.take_along_axis(values, columns, 1), columns


def _blocks(X: Array) -> list[Array]:
    return [X[start : start + BLOCK] for start in range(0, len(X), BLOCK)]
