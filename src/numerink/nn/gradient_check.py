"""Checking a derivative against its formula, by finite differences."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
from numpy.typing import ArrayLike

from numerink.nn.layer import Array, Layer, Mode
from numerink.nn.losses import LossLayer
from numerink.nn.network import NeuralNet, named_layers

NUDGE = 1e-6


class GradientError(AssertionError):
    """A backward function disagrees with its forward one."""


def check_gradients(
    subject: Layer | LossLayer | NeuralNet,
    x: ArrayLike,
    target: ArrayLike | None = None,
    tolerance: float = 1e-5,
) -> dict[str, float]:
    """Compare the gradients of the input and of each learnt array with finite differences.

    A loss or a network needs a `target`. Works on a copy, in float64. Returns each gradient's
    relative error, or raises `GradientError` for the first above `tolerance`.
    """
    x = np.array(x, np.float64)
    net, target = _as_network(deepcopy(subject), x, target)
    for layer, name in net.learnt():
        setattr(layer, name, np.array(getattr(layer, name), np.float64))

    def total_loss() -> float:
        return net.loss.total(net.forward(x, _seeded_mode())[0], target)

    prediction, backward = net.forward(x, _seeded_mode())
    claims = {"the input": (x, backward(net.loss.forward(prediction, target)[1]()))}
    for position, layer in named_layers(net.layers):
        for name in layer.learnt:
            title = f"{name} of layer {position} ({type(layer).__name__})"
            claims[title] = getattr(layer, name), getattr(layer, f"d{name}")

    slopes = {title: _slopes(total_loss, array) for title, (array, _) in claims.items()}
    steepest = max(np.abs(slope).max() for slope in slopes.values())
    if steepest == 0:
        raise GradientError("every gradient is zero at this input, which proves nothing")
    errors = {}
    for title, (array, claimed) in claims.items():
        if claimed.shape != array.shape:
            raise GradientError(f"the gradient of {title} is {claimed.shape}, not {array.shape}")
        # A gradient that is truly zero has only rounding to compare with.
        scale = max(np.abs(slopes[title]).max(), 1e-2 * steepest)
        errors[title] = float(np.abs(claimed - slopes[title]).max() / scale)
        if not errors[title] <= tolerance:
            raise GradientError(
                f"the gradient of {title} is off by {errors[title]:.2g} of its size"
            )
    return errors


def _as_network(
    subject: Layer | LossLayer | NeuralNet, x: Array, target: ArrayLike | None
) -> tuple[NeuralNet, Array]:
    if isinstance(subject, Layer):
        shape = subject.forward(x, _seeded_mode())[0].shape
        return NeuralNet([subject], _WeightedSum()), np.random.default_rng(1).normal(size=shape)
    if target is None:
        raise TypeError("checking a loss or a network needs a target")
    net = subject if isinstance(subject, NeuralNet) else NeuralNet([], subject)
    return net, np.asarray(target)


class _WeightedSum(LossLayer):
    """A loss that gives each output a gradient of its own, so that no mistake cancels out."""

    def forward(self, prediction: Array, target: Array) -> tuple[float, Callable[[], Array]]:
        return float(np.sum(prediction * target)) / len(prediction), lambda: target


def _seeded_mode() -> Mode:
    return Mode(training=True, rng=np.random.default_rng(0))


def _slopes(loss: Callable[[], float], array: Array) -> Array:
    slopes = np.empty_like(array)
    for place in np.ndindex(array.shape):
        value = array[place]
        array[place] = value + NUDGE
        above = loss()
        array[place] = value - NUDGE
        slopes[place] = (above - loss()) / (2 * NUDGE)
        array[place] = value
    return slopes
