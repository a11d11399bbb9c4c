"""Rules that turn a gradient into a step, and schedules for the size of that step.

An optimiser sees all weights as one vector. What it remembers between steps is in `memory`, one
row for each thing remembered, which the training loop owns and checkpoints.
"""

from dataclasses import dataclass
from typing import ClassVar, TypeAlias, final

import numpy as np

from numerink.nn.layer import Array


@final
@dataclass(frozen=True)
class SGD:
    """Gradient descent that keeps `momentum` of its last step's velocity."""

    momentum: float = 0.9

    memory_rows: ClassVar[int] = 1

    def update(
        self, weights: Array, gradient: Array, memory: Array, rate: float, step: int
    ) -> None:
        velocity = memory[0]
        velocity[:] = self.momentum * velocity + gradient
        weights -= rate * velocity


@final
@dataclass(frozen=True)
class AdamW:
    """Steps scaled by each weight's recent gradients, with all weights pulled towards zero."""

    weight_decay: float = 0.01
    momentum: float = 0.9
    square_momentum: float = 0.99

    memory_rows: ClassVar[int] = 2
    EPSILON: ClassVar[float] = 1e-8

    def update(
        self, weights: Array, gradient: Array, memory: Array, rate: float, step: int
    ) -> None:
        mean, square = memory
        mean += (1 - self.momentum) * (gradient - mean)
        square += (1 - self.square_momentum) * (gradient * gradient - square)
        # Both averages start at zero, so the early ones are too small by a known factor.
        direction = mean / (1 - self.momentum**step)
        size = np.sqrt(square / (1 - self.square_momentum**step))
        weights -= rate * (direction / (size + self.EPSILON) + self.weight_decay * weights)


Optimiser: TypeAlias = SGD | AdamW


def constant(progress: Array) -> Array:
    """The full learning rate from start to end."""
    return np.ones_like(progress)


def one_cycle(progress: Array) -> Array:
    """The share of the learning rate as `progress` goes from 0 to 1: quickly up, slowly down."""
    return np.asarray(np.interp(progress, [0, 0.15, 1], [0.04, 1, 0]))
