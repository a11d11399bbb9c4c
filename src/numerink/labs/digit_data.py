"""Labelled pictures as the labs take them: a training and a test part, as rows of pixels."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from numerink.digits.preparation import PictureInput
from numerink.digits.training import LARGEST_FRAME
from numerink.errors import InputError
from numerink.files.datasets import Dataset, load_data
from numerink.files.opening import StrPath
from numerink.nn import Array

FEWEST_CLASSES, MOST_CLASSES = 3, 26  # Fewer have no pairs to rank, and more fit no figure.
FEWEST_PER_CLASS = 5
TEST_EVERY = 5  # Data with no test part of its own gives up one example in so many.


@dataclass(frozen=True)
class Part:
    """Examples as rows of `x`, with their classes."""

    x: Array
    y: Array
    """Each example's place in `Digits.labels`."""

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: Array) -> "Part":
        return Part(self.x[chosen], self.y[chosen])

    def at_most(self, count: int, seed: int) -> "Part":
        """Choose examples at random, from the classes in turn, so that none is left out."""
        if len(self) <= count:
            return self
        return self[np.argsort(_turns(self.y, seed), kind="stable")[:count]]


@dataclass(frozen=True)
class Digits:
    """A data set's training and test parts, with the facts that a report states."""

    name: str
    labels: list[str]
    shape: tuple[int, ...]
    train_count: int
    test_count: int
    test_is_held_out: bool
    """Whether we took the test part from the training data, because none was given."""
    train: Part = field(repr=False)
    test: Part = field(repr=False)


def load_digits(source: StrPath = "sample", seed: int = 0, mnist_frame: bool = False) -> Digits:
    """Load pictures as rows. Small ones go as they are, scaled only if they exceed ±1.

    Others, and all if `mnist_frame` is set, become 28×28 with 0 for paper and 1 for ink.
    """
    splits = load_data(source)
    if not splits.train.is_pictures:
        raise InputError("these are rows of measurements; give square pictures of digits", source)
    labels = _labels(splits.train, splits.test)
    given = [data for data in (splits.train, splits.test) if data]
    pictures = _pictures(given, mnist_frame)
    parts = [
        Part(x.reshape(len(x), -1), np.array([labels.index(label) for label in data.labels]))
        for x, data in zip(pictures, given, strict=True)
    ]
    if not splits.test:
        is_test = _turns(parts[0].y, seed) % TEST_EVERY == 0
        parts = [parts[0][~is_test], parts[0][is_test]]
    train, test = parts
    name = "the built-in sample" if source == "sample" else Path(source).resolve().name
    shape = pictures[0].shape[1:3]
    return Digits(name, labels, shape, len(train), len(test), not splits.test, train, test)


def _labels(train: Dataset, test: Dataset | None) -> list[str]:
    found, counts = np.unique(train.labels, return_counts=True)
    labels: list[str] = found.tolist()
    if not FEWEST_CLASSES <= len(labels) <= MOST_CLASSES:
        limits = f"from {FEWEST_CLASSES} to {MOST_CLASSES}"
        raise InputError(f"there are {len(labels)} classes; give a lab {limits}", train.name)
    if counts.min() < FEWEST_PER_CLASS:
        raise InputError(
            f"the class {labels[counts.argmin()]!r} has too few examples ({counts.min()}); "
            f"give each at least {FEWEST_PER_CLASS}",
            train.name,
        )
    if test and (unknown := sorted(set(test.labels.tolist()) - set(labels))):
        raise InputError(f"no training example is a {unknown[0]!r}; add some", test.name)
    return train.classes


def _pictures(given: list[Dataset], mnist_frame: bool) -> list[Array]:
    arrays = [data.inputs for data in given if isinstance(data.inputs, np.ndarray)]
    if mnist_frame or len(arrays) < len(given) or max(arrays[0].shape[1:]) > LARGEST_FRAME:
        return [prepare(stored) for stored, prepare in map(PictureInput().from_dataset, given)]
    largest = max(1.0, float(arrays[0].max()), -float(arrays[0].min()))
    return [np.divide(array, largest, dtype=np.float32) for array in arrays]


def _turns(y: Array, seed: int) -> Array:
    """Number the examples of each class 0, 1, 2... in a random order."""
    rng = np.random.default_rng(seed)
    turns = np.empty(len(y), int)
    for place, count in enumerate(np.bincount(y)):
        turns[y == place] = rng.permutation(count)
    return turns
