"""The shape that every data set takes once it is read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.datasets.labels import as_labels
from numerink.files.headings import as_number
from numerink.files.number_rows import MAX_VALUE
from numerink.files.opening import StrPath
from numerink.files.text import quoted

_SMALLEST_SIDE = 8


@dataclass(frozen=True)
class Dataset:
    """Examples, with the values that their file holds, and the label of each as text.

    `inputs` is (N, H, W) for pictures and (N, D) otherwise. From a folder per class it is a
    sequence of grey pictures of any sizes, each read when it is asked for. `labels` is (N,),
    or (N, T) where an example has several numeric targets.
    """

    inputs: NDArray[Any] | Sequence[NDArray[np.uint8]]
    labels: NDArray[np.str_]
    name: str
    columns: tuple[str, ...] = ()
    """The inputs' names, if a header gave them."""
    target: str = ""
    """The heading of the labels' column, or the number by which it was asked for."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def classes(self) -> list[str]:
        """The distinct labels: numbers in their own order, then the rest."""
        if self.labels.ndim > 1:
            problem = f"the {self.labels.shape[1]} outputs are not one-hot"
            raise InputError(f"{problem}; give one class per example", self.name)
        found: list[str] = np.unique(self.labels).tolist()
        return sorted(found, key=lambda label: len(label) if label.isdecimal() else np.inf)

    @property
    def quantities(self) -> NDArray[np.float64]:
        """The labels as numbers, with a row for each example and a column for each target."""
        labels = self.labels.reshape(len(self), -1)
        values = np.array([as_number(label) for label in labels.ravel().tolist()], np.float64)
        if len(unfit := np.flatnonzero(~(np.abs(values) <= MAX_VALUE))):
            example, label = unfit[0] // labels.shape[1] + 1, quoted(str(labels.flat[unfit[0]]))
            problem = f"the target {label} is not a number within ±{MAX_VALUE:g}; correct it"
            raise InputError(f"in example {example}, {problem}", self.name)
        return values.reshape(labels.shape)

    @property
    def is_pictures(self) -> bool:
        return not isinstance(self.inputs, np.ndarray) or self.inputs.ndim == 3

    def with_columns(self, names: Sequence[str]) -> "Dataset":
        """Put the columns in the order of `names`, where both sides have a header."""
        places = {name: place for place, name in enumerate(self.columns)}
        pairs = zip(names, self.columns, strict=False)
        if all(name == own or name not in places for name, own in pairs):
            return self
        if sorted(names) != sorted(self.columns) or len(places) < len(self.columns):
            problem = "the columns' headings are not those of the training data"
            raise InputError(f"{problem}; give {', '.join(names[:12])}", self.name)
        inputs = np.asarray(self.inputs)
        rows = inputs.reshape(len(self), -1).take([places[name] for name in names], axis=1)
        return replace(self, inputs=rows.reshape(inputs.shape), columns=tuple(names))


@dataclass(frozen=True)
class Splits:
    """A training set and any test set. A source that is not split is all `train`."""

    train: Dataset
    test: Dataset | None


def from_arrays(
    inputs: NDArray[Any], labels: NDArray[Any], source: StrPath, columns: tuple[str, ...] = ()
) -> Dataset:
    """Check a file's two arrays against each other, and give them their standard shapes."""
    if inputs.size == 0 or inputs.ndim == 0:
        raise InputError("there are no examples; check how the file was made", source)
    if inputs.dtype.kind not in "buif":
        raise InputError(f"the inputs are {inputs.dtype}; save them as numbers", source)
    if labels.shape[:1] != inputs.shape[:1]:
        raise InputError(
            f"there are {len(inputs)} examples but {len(np.atleast_1d(labels))} labels; "
            "give each example one label",
            source,
        )
    if inputs.dtype.kind == "f":
        is_finite = np.isfinite(inputs).reshape(len(inputs), -1).all(axis=1)
        if not is_finite.all():
            example = is_finite.argmin() + 1
            raise InputError(f"example {example} holds NaN or infinity; remove it", source)
    return Dataset(_shaped(inputs, source), as_labels(labels, source), str(source), columns)


def picture_side(length: int) -> int | None:
    """Return the side of the square picture that a flat row of this length is taken to be."""
    side = math.isqrt(length)
    return side if side >= _SMALLEST_SIDE and side * side == length else None


def _shaped(inputs: NDArray[Any], source: StrPath) -> NDArray[Any]:
    match inputs.shape:
        case (count,):
            return inputs.reshape(count, 1)
        case (count, length) | (count, length, 1):
            side = picture_side(length)
            return inputs.reshape((count, side, side) if side else (count, length))
        case (count, height, width) | (count, height, width, 1) | (count, 1, height, width):
            return inputs.reshape(count, height, width)
    raise InputError(
        f"inputs of shape {inputs.shape} are neither rows nor grey pictures; "
        "save them as (count, values) or (count, height, width)",
        source,
    )
