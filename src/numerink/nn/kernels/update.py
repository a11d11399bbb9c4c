"""The optimisers in one pass over the weights."""

import numpy as np

from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.layer import Array
from numerink.nn.optimisers import SGD, AdamW

EPSILON = np.float32(AdamW.EPSILON)
# An average that only decays ends among the denormal numbers, which some processors crawl through.
NEGLIGIBLE = np.float32(1e-30)


def settings_of(optimiser: SGD | AdamW) -> Array:
    """The optimiser as `update` takes it."""
    if isinstance(optimiser, SGD):
        return np.array([optimiser.momentum])
    return np.array([optimiser.momentum, optimiser.square_momentum, optimiser.weight_decay], float)


@kernel
def update(
    weights: Array, summed_gradient: Array, count: int, memory: Array, settings: Array,
    rate: float, step: int,
) -> None:  # fmt: skip
    """Take one step along the mean gradient of `count` examples."""
    share, momentum = np.float32(1 / count), np.float32(settings[0])
    if len(memory) == 1:
        velocity, pace = memory[0], np.float32(rate)
        for i in range(len(weights)):
            new_velocity = _flushed(momentum * velocity[i] + share * summed_gradient[i])
            velocity[i] = new_velocity
            weights[i] -= pace * new_velocity
        return
    means, squares = memory[0], memory[1]
    mean_rate, square_rate = np.float32(1 - settings[0]), np.float32(1 - settings[1])
    pace = np.float32(rate / (1 - settings[0] ** step))
    square_factor = np.float32(1 / (1 - settings[1] ** step))
    kept = np.float32(1 - rate * settings[2])
    for i in range(len(weights)):
        gradient = share * summed_gradient[i]
        mean = _flushed(means[i] + mean_rate * (gradient - means[i]))
        square = _flushed(squares[i] + square_rate * (gradient * gradient - squares[i]))
        means[i], squares[i] = mean, square
        weights[i] = kept * weights[i] - pace * mean / (np.sqrt(square * square_factor) + EPSILON)


@inline
def _flushed(value: np.float32) -> np.float32:
    return np.float32(0) if abs(value) < NEGLIGIBLE else value
