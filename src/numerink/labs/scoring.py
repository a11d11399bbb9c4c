"""How a classifier did, in the terms that the labs compare."""

from dataclasses import dataclass

import numpy as np

from numerink.digits.evaluation import confusion_matrix
from numerink.nn import Array


@dataclass(frozen=True)
class Scored:
    """A classifier's results on one part of the data."""

    accuracy: float
    confusion: Array
    """A row for each true class, and a column for each predicted one."""
    hardest: list[tuple[str, float]]
    """Each class that has examples, with its accuracy, the worst first."""


@dataclass(frozen=True)
class TrainAndTest:
    """A classifier's results on both parts."""

    train: Scored
    test: Scored


def scored(truth: Array, predicted: Array, labels: list[str]) -> Scored:
    """Compare predicted classes with the true ones, both as places among the `labels`."""
    confusion = confusion_matrix(truth, predicted, len(labels))
    by_class = [
        (label, float(right / count))
        for label, right, count in zip(
            labels, confusion.diagonal(), confusion.sum(axis=1), strict=True
        )
        if count
    ]
    hardest = sorted(by_class, key=lambda entry: entry[1])
    return Scored(float(np.mean(truth == predicted)), confusion, hardest)
