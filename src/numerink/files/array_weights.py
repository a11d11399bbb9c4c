"""A dense network as an .npz archive of w1, b1, w2, b2 and so on, each w (inputs, outputs)."""

import logging
import re
from typing import NamedTuple

import numpy as np

from numerink.errors import InputError
from numerink.files.arrays import Arrays, opened_arrays
from numerink.files.datasets.labels import as_labels
from numerink.files.opening import StrPath
from numerink.nn import ACTIVATIONS, Array

log = logging.getLogger(__name__)


class DenseWeights(NamedTuple):
    """The layers of a dense network that was trained elsewhere."""

    weights: list[Array]
    biases: list[Array]
    activation: str = "relu"
    """What follows each hidden layer."""
    labels: tuple[str, ...] = ()
    """The classes, if the file names them."""


def read_array_weights(path: StrPath) -> DenseWeights:
    """Read the layers, and the optional arrays `activation` and `labels`."""
    with opened_arrays(path) as arrays:
        names = {name for name in arrays if re.fullmatch(r"[wb]\d+", name)}
        numbers = range(1, len(names) // 2 + 1)
        if not names or names != {f"{kind}{number}" for kind in "wb" for number in numbers}:
            raise arrays.misnamed("w1, b1, w2, b2 and so on")
        weights = [_numbers(arrays, f"w{number}", path) for number in numbers]
        biases = [_numbers(arrays, f"b{number}", path).ravel() for number in numbers]
        _check_shapes(weights, biases, path)
        labels = as_labels(arrays["labels"].ravel(), path).tolist() if "labels" in arrays else ()
        return DenseWeights(weights, biases, _activation(arrays, biases, path), tuple(labels))


def _numbers(arrays: Arrays, name: str, path: StrPath) -> Array:
    array = arrays[name]
    if array.dtype.kind not in "uif" or not array.size or not np.isfinite(array).all():
        raise InputError(f"{name} is not an array of finite numbers; save the weights again", path)
    return array.astype(np.float64)


def _check_shapes(weights: list[Array], biases: list[Array], path: StrPath) -> None:
    inputs = len(np.atleast_1d(weights[0]))
    for number, (w, b) in enumerate(zip(weights, biases, strict=True), 1):
        if w.shape != (inputs, len(b)):
            raise InputError(
                f"w{number} has the shape {w.shape}, which does not fit its neighbours; "
                "save each w as (inputs, outputs), with a bias for each output",
                path,
            )
        inputs = len(b)


def _activation(arrays: Arrays, biases: list[Array], path: StrPath) -> str:
    if "activation" in arrays:
        if (name := "".join(arrays["activation"].astype(str).flat).lower()) in ACTIVATIONS:
            return name
    elif len(biases) == 1:
        return "relu"  # There is no hidden layer for it to follow.
    elif len(biases[-1]) == 1:  # As the networks of the regression and primes labs have.
        log.info("%s names no activation, so its hidden layers are taken to be sigmoid.", path)
        return "sigmoid"
    choices = " or ".join(f"activation={name!r}" for name in ACTIVATIONS)
    raise InputError(f"the hidden layers' activation is unknown; save it with {choices}", path)
