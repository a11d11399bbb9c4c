"""How well a classifier or a regressor does on labelled examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from numerink.digits.classifier import Classifier
from numerink.digits.loading import Predictor
from numerink.digits.regressor import Regressor
from numerink.errors import InputError
from numerink.files.datasets import Dataset
from numerink.nn import Array, FrozenNet

WORST_MISTAKES = 10
EXAMPLES_AT_ONCE = 1000


@dataclass(frozen=True)
class Mistake:
    """An example that a classifier got wrong."""

    example: str
    """Its file, or its place in the data set counted from 1."""
    label: str
    predicted: str
    probability: float


@dataclass(frozen=True)
class Evaluation:
    """A classifier's results on a data set."""

    accuracy: float
    count: int
    labels: tuple[str, ...]
    confusion: list[list[int]]
    """A row for each true label, and a column for each predicted one."""
    worst_mistakes: list[Mistake]
    """The wrong answers that the network was surest of."""


@dataclass(frozen=True)
class Residual:
    """An example with its targets and a regressor's estimates."""

    example: str
    target: list[float]
    predicted: list[float]


@dataclass(frozen=True)
class RegressionEvaluation:
    """A regressor's results on a data set: a figure for each target, in the target's own units."""

    count: int
    rmse: list[float]
    """The root of the mean squared error."""
    mae: list[float]
    """The mean absolute error."""
    r2: list[float | None]
    """The share of the variance that is explained; None if the target never varies."""
    worst_mistakes: list[Residual]


@overload
def evaluate(predictor: Classifier, data: Dataset) -> Evaluation: ...
@overload
def evaluate(predictor: Regressor, data: Dataset) -> RegressionEvaluation: ...
def evaluate(predictor: Predictor, data: Dataset) -> Evaluation | RegressionEvaluation:
    """Score a model on every example of `data`."""
    if isinstance(predictor, Regressor):
        return _evaluate_regressor(predictor, data)
    return _evaluate_classifier(predictor, data)


def confusion_matrix(truth: Array, predicted: Array, classes: int) -> Array:
    """Count the examples, with a row for each true class and a column for each predicted one."""
    confusion = np.zeros((classes, classes), int)
    np.add.at(confusion, (truth, predicted), 1)
    return confusion


def targets_for(regressor: Regressor, data: Dataset) -> Array:
    """Return the data's targets, which must be as many as the regressor's."""
    targets, wanted = data.quantities, len(regressor.scale.mean)
    if targets.shape[1] != wanted:
        problem = f"there are {targets.shape[1]} targets an example but the model gives {wanted}"
        raise InputError(f"{problem}; train one on such data", data.name)
    return targets


def _evaluate_regressor(regressor: Regressor, data: Dataset) -> RegressionEvaluation:
    predicted = regressor.scale.restored(_outputs(regressor, data))
    targets, names = targets_for(regressor, data), _example_names(data)
    errors = predicted - targets
    squared = np.mean(errors**2, axis=0)
    r2 = [
        float(1 - error / column.var()) if np.ptp(column) else None
        for error, column in zip(squared, targets.T, strict=True)
    ]
    sizes = np.abs(errors / regressor.scale.spread).max(axis=1)
    worst = [
        Residual(str(names[i]), targets[i].tolist(), predicted[i].tolist())
        for i in np.argsort(-sizes, kind="stable")[:WORST_MISTAKES]
    ]
    rmse, mae = np.sqrt(squared).tolist(), np.abs(errors).mean(axis=0).tolist()
    return RegressionEvaluation(len(data), rmse, mae, r2, worst)


def _evaluate_classifier(classifier: Classifier, data: Dataset) -> Evaluation:
    scores = _outputs(classifier, data)
    labels = classifier.labels
    places = {label: place for place, label in enumerate(labels)}
    if unknown := sorted(set(data.classes) - set(places)):
        known = ", ".join(labels[:12]) + ", …" * (len(labels) > 12)
        problem = f"the model knows {known}, but not {unknown[0]!r}; train one on these labels"
        raise InputError(problem, data.name)
    truth = np.array([places[label] for label in data.labels.tolist()])

    probabilities = classifier.probabilities(scores)
    predicted, confidence = probabilities.argmax(axis=1), probabilities.max(axis=1)

    confusion = confusion_matrix(truth, predicted, len(labels))
    wrong = np.flatnonzero(predicted != truth)
    names = _example_names(data)
    mistakes = [
        Mistake(
            str(names[i]), labels[truth[i]], labels[predicted[i]], round(float(confidence[i]), 4)
        )
        for i in wrong[np.argsort(-confidence[wrong], kind="stable")][:WORST_MISTAKES]
    ]
    accuracy = float(np.mean(predicted == truth))
    return Evaluation(accuracy, len(data), labels, confusion.tolist(), mistakes)


def _outputs(predictor: Predictor, data: Dataset) -> Array:
    stored, prepare = predictor.preparation.from_dataset(data)
    parts = np.array_split(stored, -(-len(stored) // EXAMPLES_AT_ONCE))
    net = FrozenNet(predictor.net)
    return np.concatenate([net.predict(prepare(part)) for part in parts])


def _example_names(data: Dataset) -> Sequence[object]:
    return getattr(data.inputs, "paths", range(1, len(data) + 1))
