"""The optimisers in one pass over the weights."""

from typing import NamedTuple

import numpy as np

from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.layer import Array
from numerink.nn.optimisers import AdamW
from numerink.nn.steppers import Learner

EPSILON = np.float32(AdamW.EPSILON)
# An average that only decays ends among the denormal numbers, which some processors crawl through.
NEGLIGIBLE = np.float32(1e-30)


class Descent(NamedTuple):
    """A learner as numbers: its weights, and its optimiser's state and settings."""

    weights: Array
    state: Array
    settings: Array


class Step(NamedTuple):
    number: int
    rate: float
    examples: int
    """How many a gradient is summed over."""


def descent_of(learner: Learner) -> Descent:
    optimiser = learner.optimiser
    settings = [optimiser.momentum]
    if isinstance(optimiser, AdamW):
        settings += [optimiser.square_momentum, optimiser.weight_decay]
    return Descent(learner.weights, learner.state, np.array(settings, float))


@kernel
def update(descent: Descent, summed_gradient: Array, step: Step) -> None:
    """Move the weights along their mean gradient."""
    (weights, state, settings), (number, rate, count) = descent, step
    share, momentum = np.float32(1 / count), np.float32(settings[0])
    if len(state) == 1:
        velocity, pace = state[0], np.float32(rate)
        for i in range(len(weights)):
            new_velocity = _flushed(momentum * velocity[i] + share * summed_gradient[i])
            velocity[i] = new_velocity
            weights[i] -= pace * new_velocity
        return
    means, squares = state[0], state[1]
    mean_rate, square_rate = np.float32(1 - settings[0]), np.float32(1 - settings[1])
    pace = np.float32(rate / (1 - settings[0] ** number))
    square_factor = np.float32(1 / (1 - settings[1] ** number))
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
