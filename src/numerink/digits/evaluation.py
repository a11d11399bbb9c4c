"""How well a classifier does on labelled examples."""

from dataclasses import dataclass

import numpy as np

from numerink.digits.classifier import Classifier
from numerink.errors import InputError
from numerink.files.datasets import Dataset

WORST_MISTAKES = 10
EXAMPLES_AT_ONCE = 2000


@dataclass(frozen=True)
class Mistake:
    example: str
    """Its file, or its place in the data set counted from 1."""
    label: str
    predicted: str
    probability: float


@dataclass(frozen=True)
class Evaluation:
    accuracy: float
    count: int
    labels: tuple[str, ...]
    confusion: list[list[int]]
    """A row for each true label, and a column for each predicted one."""
    worst_mistakes: list[Mistake]
    """The wrong answers that the network was surest of."""


def evaluate(classifier: Classifier, data: Dataset) -> Evaluation:
    stored, prepare = classifier.preparation.from_dataset(data)
    labels = classifier.labels
    places = {label: place for place, label in enumerate(labels)}
    if unknown := sorted(set(data.labels.tolist()) - set(places)):
        known = ", ".join(labels[:12]) + ", …" * (len(labels) > 12)
        problem = f"the model knows {known}, but not {unknown[0]!r}; train one on these labels"
        raise InputError(problem, data.name)
    truth = np.array([places[label] for label in data.labels.tolist()])

    parts = np.array_split(stored, -(-len(stored) // EXAMPLES_AT_ONCE))
    scores = np.concatenate([classifier.net.predict(prepare(part)) for part in parts])
    probabilities = classifier.probabilities(scores)
    predicted, sureness = probabilities.argmax(axis=1), probabilities.max(axis=1)

    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (truth, predicted), 1)
    wrong = np.flatnonzero(predicted != truth)
    paths = getattr(data.inputs, "paths", range(1, len(data) + 1))
    mistakes = [
        Mistake(str(paths[i]), labels[truth[i]], labels[predicted[i]], round(float(sureness[i]), 4))
        for i in wrong[np.argsort(-sureness[wrong], kind="stable")][:WORST_MISTAKES]
    ]
    accuracy = float(np.mean(predicted == truth))
    return Evaluation(accuracy, len(data), labels, confusion.tolist(), mistakes)
