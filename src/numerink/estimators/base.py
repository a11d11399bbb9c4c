"""What scikit-learn asks of every classifier, so that each of ours holds only its own idea."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from numerink.errors import InputError
from numerink.nn import Array


class Estimator(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]  # They have no types.
    """A classifier that gives each class a score. The highest wins, and the smallest in a tie."""

    @abstractmethod
    def _learn(self, X: Array, classes: Array) -> None:
        """Learn from rows `X`, whose `classes` are places in `classes_`."""

    @abstractmethod
    def _scores(self, X: Array) -> Array:
        """Score each class, with a row for each example."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self._learn(rows, classes)
        return self

    def predict(self, X: ArrayLike) -> Array:
        winners = self._scores(self._checked(X)).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def _checked(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return np.asarray(validate_data(self, X, reset=False))


def check_counts(**counts: object) -> None:
    """Refuse any setting that is not a whole number from 1 up."""
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"{name} is {count!r}; make it a whole number from 1 up")
