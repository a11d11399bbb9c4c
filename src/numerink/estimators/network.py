"""A dense network of our engine, as a scikit-learn classifier and as a regressor."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Self, final

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from numerink import nn
from numerink.errors import InputError
from numerink.estimators.network_base import NetworkEstimator
from numerink.estimators.weighting import WeightedExamples, checked_weights


@final
class NetworkClassifier(ClassifierMixin, NetworkEstimator):  # type: ignore[misc]
    """A network with a score for each class, trained on the cross-entropy."""

    def __init__(
        self,
        hidden: tuple[int, ...] = (64,),
        epochs: int | None = None,
        learning_rate: float = 0.01,
        batch_size: int = 32,
        random_state: int | None = None,
        *,
        activation: str = "relu",
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        patience: int = 10,
        class_weight: Mapping[Any, float] | Literal["balanced"] | None = None,
    ) -> None:
        super().__init__(
            hidden, epochs, learning_rate, batch_size, random_state, activation=activation,
            early_stopping=early_stopping, validation_fraction=validation_fraction,
            patience=patience,
        )  # fmt: skip
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train a new network."""
        rows, labels = validate_data(self, X, y)
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        self._start(len(self.classes_), nn.CrossEntropyLossLayer())
        self._train(self._examples(rows, labels, sample_weight))
        return self

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Make one more pass, over these examples. The first call names all the `classes`."""
        is_first = not self.__sklearn_is_fitted__()
        rows, labels = validate_data(self, X, y, reset=is_first)
        check_classification_targets(labels)
        if self.class_weight == "balanced":
            raise InputError("a part cannot show how common each class is; give class weights")
        if is_first:
            if classes is None:
                raise InputError("classes is missing; name them all in the first partial_fit")
            self.classes_ = np.unique(classes)
            self._start(len(self.classes_), nn.CrossEntropyLossLayer())
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise InputError("classes differs from that of the first call; leave it out")
        self._train_one_epoch(self._examples(rows, labels, sample_weight))
        return self

    def predict(self, X: ArrayLike) -> nn.Array:
        """Return the class with the highest score."""
        winners = self._outputs(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: ArrayLike) -> nn.Array:
        """Return the softmax of the scores, with a column for each of `classes_`."""
        return nn.softmax(self._outputs(X))

    def _examples(
        self, rows: nn.Array, labels: nn.Array, sample_weight: ArrayLike | None
    ) -> WeightedExamples:
        if len(unknown := np.setdiff1d(labels, self.classes_)):
            raise InputError(f"the label {unknown.tolist()[0]!r} is not among classes; add it")
        classes = np.searchsorted(self.classes_, labels)
        weights = checked_weights(sample_weight, len(rows))
        weights = checked_weights(weights * self._class_weights(classes, weights), len(rows))
        return WeightedExamples.merging(rows, classes, weights)

    def _class_weights(self, classes: nn.Array, weights: nn.Array) -> nn.Array:
        """Return the weight of each example's class."""
        if self.class_weight == "balanced":
            totals = np.bincount(classes, weights)
            return np.asarray(totals[totals > 0].mean() / np.where(totals, totals, 1))[classes]
        given, known = self.class_weight or {}, self.classes_.tolist()
        # A fold of a cross-validation may lack a class, but a mistyped key leaves one unweighted.
        if not isinstance(given, Mapping) or (set(given) - set(known) and set(known) - set(given)):
            raise InputError(f"class_weight is {given!r}; give 'balanced' or a weight by class")
        return np.array([given.get(label, 1) for label in known], float)[classes]


@final
class NetworkRegressor(RegressorMixin, MultiOutputMixin, NetworkEstimator):  # type: ignore[misc]
    """A network with an output for each target, trained on the squared error.

    Targets may be in any unit: the network learns (y − `target_mean_`) / `target_spread_`.
    """

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train a new network."""
        self._train(self._examples(X, y, sample_weight, is_first=True))
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Make one more pass, over these examples. The first call's targets set the scale."""
        is_first = not self.__sklearn_is_fitted__()
        self._train_one_epoch(self._examples(X, y, sample_weight, is_first))
        return self

    def predict(self, X: ArrayLike) -> nn.Array:
        """Return a value for each row or, if there are several targets, a row of them."""
        values: nn.Array = self._outputs(X) * self.target_spread_ + self.target_mean_
        return values.ravel() if values.shape[1] == 1 else values

    def _examples(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, is_first: bool
    ) -> WeightedExamples:
        rows, targets = validate_data(self, X, y, reset=is_first, multi_output=True, y_numeric=True)
        targets = targets.reshape(len(rows), -1).astype(np.float64)
        merged = WeightedExamples.merging(rows, targets, checked_weights(sample_weight, len(rows)))
        if is_first:
            self._measure(targets[merged.rows], merged.weights)
            self._start(targets.shape[1], nn.L2LossLayer())
        elif targets.shape[1] != len(self.target_mean_):
            raise InputError(f"y has {targets.shape[1]} columns; give {len(self.target_mean_)}")
        return replace(merged, y=(targets - self.target_mean_) / self.target_spread_)

    def _measure(self, targets: nn.Array, weights: nn.Array) -> None:
        mean = np.average(targets, axis=0, weights=weights)
        spread = np.sqrt(np.average((targets - mean) ** 2, axis=0, weights=weights))
        # A stream may start with one example, whose size is then the only hint of the scale.
        self.target_spread_ = np.where(np.ptp(targets, axis=0) > 0, spread, np.abs(mean).clip(1))
        self.target_mean_ = mean
