"""The smallest network that computes XOR, and gradient descent on its nine weights.

The weights come in threes, a bias and then two inputs' weights: those of the first hidden node,
of the second, and of the output node.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from numerink.basics.arrays import also_on_arrays

PATTERNS = (((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0))


class Activation(NamedTuple):
    """A node's curve, and the slope of that curve where it gives the output y."""

    curve: Callable[[float], float]
    slope: Callable[[float], float]


def sigmoid(x: float) -> float:
    """Compute 1 / (1 + e^−x), in a form that cannot overflow."""
    return 0.5 + 0.5 * math.tanh(0.5 * x)


SIGMOID = Activation(sigmoid, lambda y: y * (1 - y))
TANH = Activation(math.tanh, lambda y: 1 - y * y)
RELU = Activation(lambda x: max(x, 0.0), lambda y: y > 0)


def nodes(
    inputs: Sequence[float], weights: Sequence[float], activation: Activation = SIGMOID
) -> tuple[float, float, float]:
    """Return what the two hidden nodes and the output node give."""
    x1, x2 = inputs
    a0, a1, a2, b0, b1, b2, c0, c1, c2 = weights
    a = activation.curve(a0 + a1 * x1 + a2 * x2)
    b = activation.curve(b0 + b1 * x1 + b2 * x2)
    return a, b, activation.curve(c0 + c1 * a + c2 * b)


def xor_net(
    inputs: Sequence[float], weights: Sequence[float], activation: Activation = SIGMOID
) -> float:
    """Return the network's output. Below, the hidden nodes are OR and AND, and it is their XOR.

    >>> weights = [-5, 10, 10, -15, 10, 10, -5, 10, -10]
    >>> [round(xor_net(inputs, weights), 2) for inputs, _ in PATTERNS]
    [0.01, 0.99, 0.99, 0.01]
    """
    return nodes(inputs, weights, activation)[-1]


def mse(weights: Sequence[float], activation: Activation = SIGMOID) -> float:
    """Return the mean squared error over the four patterns.

    >>> mse([0] * 9)
    0.25
    """
    errors = [xor_net(inputs, weights, activation) - target for inputs, target in PATTERNS]
    return sum(error * error for error in errors) / len(PATTERNS)


def misclassified(weights: Sequence[float], activation: Activation = SIGMOID) -> int:
    """Count the patterns that are wrong, if an output above 0.5 means 1."""
    return sum(
        (xor_net(inputs, weights, activation) > 0.5) != target for inputs, target in PATTERNS
    )


@also_on_arrays
def grdmse(weights: Sequence[float], activation: Activation = SIGMOID) -> list[float]:
    """Return the derivative of `mse` by each weight, from the chain rule.

    A node's delta is the derivative of the error by the sum that goes into the node. A weight's
    derivative is its node's delta times the value that the weight multiplies.
    """
    *_, c1, c2 = weights
    by_pattern = []
    for (x1, x2), target in PATTERNS:
        a, b, c = nodes((x1, x2), weights, activation)
        delta_c = 2 * (c - target) * activation.slope(c)
        delta_a = delta_c * c1 * activation.slope(a)
        delta_b = delta_c * c2 * activation.slope(b)
        by_pattern.append([
            delta_a, delta_a * x1, delta_a * x2,
            delta_b, delta_b * x1, delta_b * x2,
            delta_c, delta_c * a, delta_c * b,
        ])  # fmt: skip
    return [sum(slopes) / len(PATTERNS) for slopes in zip(*by_pattern, strict=True)]


class Step(NamedTuple):
    """The weights at one step of a descent, and how wrong they are."""

    weights: Sequence[float]
    mse: float
    misclassified: int


def descend(
    weights: Sequence[float], eta: float, activation: Activation = SIGMOID
) -> Iterator[Step]:
    """Yield the start, and then each step of gradient descent at the rate `eta`, without end."""
    while True:
        yield Step(weights, mse(weights, activation), misclassified(weights, activation))
        weights = _step_down(weights, eta, activation)


@also_on_arrays
def _step_down(weights: Sequence[float], eta: float, activation: Activation) -> list[float]:
    gradient = grdmse(weights, activation)
    return [weight - eta * slope for weight, slope in zip(weights, gradient, strict=True)]
