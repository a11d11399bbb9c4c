"""A trained network names a digit, in plain Python lists.

Each function builds on the one before: a neuron, a layer, a network, a picture.
"""

import math

from numerink.basics.arrays import also_on_arrays
from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.text_images import read_text_image
from numerink.files.text_weights import read_text_weights

Vector = list[float]
Matrix = list[Vector]


def linear(x: Vector, w: Vector, b: float) -> float:
    """Compute one neuron: w · x + b.

    >>> linear([1.0, 3.5], [3.8, 1.5], -1.7)
    7.35
    """
    products = [weight * value for weight, value in zip(w, x, strict=True)]
    # fsum rounds once, at the end; adding the terms one by one gives 7.3500000000000005.
    return math.fsum([*products, b])


@also_on_arrays
def linear_layer(x: Vector, w: Matrix, b: Vector) -> Vector:
    """Compute a layer of neurons that see the same input, each with its row of `w` and its bias.

    >>> linear_layer([1.0, 3.5], [[3.8, 1.5], [-1.2, 1.1]], [-1.7, 2.5])
    [7.35, 5.15]
    """
    return [linear(x, row, bias) for row, bias in zip(w, b, strict=True)]


@also_on_arrays
def inner_layer(x: Vector, w: Matrix, b: Vector) -> Vector:
    """Compute a layer whose negative outputs become 0. Without this, a stack of layers is just one.

    >>> inner_layer([1, 0], [[2.1, -3.1], [-0.7, 4.1]], [-1.1, 4.2])
    [1.0, 3.5]
    """
    return [max(0.0, output) for output in linear_layer(x, w, b)]


@also_on_arrays
def inference(x: Vector, w: list[Matrix], b: list[Vector]) -> Vector:
    """Run the whole network: each inner layer feeds the next, and the last one gives the scores.

    >>> w = [[[2.1, -3.1], [-0.7, 4.1]], [[3.8, 1.5], [-1.2, 1.1]]]
    >>> inference([1, 0], w, [[-1.1, 4.2], [-1.7, 2.5]])
    [7.35, 5.15]
    """
    for weights, biases in zip(w[:-1], b[:-1], strict=True):
        x = inner_layer(x, weights, biases)
    return linear_layer(x, w[-1], b[-1])


def read_weights_biases(filename: StrPath) -> tuple[list[Matrix], list[Vector]]:
    """Read the weights under each #w line of a file, and the biases under each #b line."""
    return read_text_weights(filename)


def read_image(filename: StrPath) -> Vector:
    """Read a text picture's pixels as one list, row after row: 0 for white and 1 for black."""
    return list(read_text_image(filename))


@also_on_arrays
def argmax(x: Vector) -> int:
    """Return the position of the largest value; the first such, if there is a tie.

    >>> argmax([1.3, -1.52, 3.9, 0.1, 3.9])
    2
    """
    return x.index(max(x))


def predict_number(image_file_name: StrPath, weights_biases_file_name: StrPath) -> int:
    """Return the digit to which the network gives the highest score."""
    x = read_image(image_file_name)
    w, b = read_weights_biases(weights_biases_file_name)
    inputs = len(w[0][0])
    if len(x) != inputs:
        raise InputError(
            f"the image has {len(x)} pixels but the network in {weights_biases_file_name} takes "
            f"{inputs}; use an image of that size",
            image_file_name,
        )
    return argmax(inference(x, w, b))
