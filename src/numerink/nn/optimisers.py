"""Rules that turn a gradient into a step, and schedules for the size of that step.

An optimiser sees all weights as one vector. What it keeps between steps is its `state`, with a
row for each running average, which the training loop owns and checkpoints.
"""

import math
from dataclasses import dataclass
from typing import ClassVar, TypeAlias, final

import numpy as np

from numerink.nn.layer import Array


@final
@dataclass(frozen=True)
class SGD:
    """Gradient descent that keeps `momentum` of its last step's velocity."""

    momentum: float = 0.9

    state_rows: ClassVar[int] = 1

    def update(self, weights: Array, gradient: Array, state: Array, rate: float, step: int) -> None:
        velocity = state[0]
        velocity[:] = self.momentum * velocity + gradient
        weights -= rate * velocity


@final
@dataclass(frozen=True)
class AdamW:
    """Steps scaled by recent gradients, with weight decay (Loshchilov and Hutter, 2019)."""

    weight_decay: float = 0.01
    momentum: float = 0.9
    square_momentum: float = 0.99

    state_rows: ClassVar[int] = 2
    EPSILON: ClassVar[float] = 1e-8

    def update(self, weights: Array, gradient: Array, state: Array, rate: float, step: int) -> None:
        mean, square = state
        mean += (1 - self.momentum) * (gradient - mean)
        square += (1 - self.square_momentum) * (gradient * gradient - square)
        # Both averages start at zero, so the early ones are too small by a known factor.
        direction = mean / (1 - self.momentum**step)
        size = np.sqrt(square / (1 - self.square_momentum**step))
        weights -= rate * (direction / (size + self.EPSILON) + self.weight_decay * weights)


@final
@dataclass(frozen=True)
class Muon:
    """Momentum, with each hidden layer's step made orthogonal (Jordan et al., 2024).

    A few directions make up most of a layer's gradient. Giving all directions the same step
    learns more from each batch. Steps are as long as AdamW's, which moves the other weights.
    """

    weight_decay: float = 0.01
    momentum: float = 0.95

    state_rows: ClassVar[int] = 2

    def update_array(
        self, weights: Array, gradient: Array, state: Array, rate: float, step: int, hidden: bool
    ) -> None:
        """Move one learnt array. `gradient` and the rows of `state` have its shape."""
        if not hidden or weights.ndim < 2:
            adam = AdamW(self.weight_decay if weights.ndim > 1 else 0)
            adam.update(weights, gradient, state, rate, step)
            return
        velocity = state[0]
        velocity *= self.momentum
        velocity += gradient
        ahead = (gradient + self.momentum * velocity).reshape(-1, weights.shape[-1])
        direction = orthogonalised(ahead).reshape(weights.shape)
        weights *= 1 - rate * self.weight_decay
        weights -= rate * 0.2 * math.sqrt(max(ahead.shape)) * direction


def orthogonalised(matrix: Array) -> Array:
    """Bring a matrix's singular values near 1, by five Newton-Schulz iterations."""
    if len(matrix) < len(matrix.T):
        return orthogonalised(matrix.T).T
    x: Array = matrix / (np.linalg.norm(matrix) + 1e-12)
    # Each iteration multiplies x by a polynomial of xᵀx, so all can be done on that smaller matrix.
    gram, identity = x.T @ x, np.eye(len(x.T), dtype=x.dtype)
    factor = identity
    for _ in range(5):
        polynomial = 2.0315 * (gram @ gram) - 4.775 * gram + 3.4445 * identity
        factor, gram = factor @ polynomial, polynomial @ gram @ polynomial
    return np.asarray(x @ factor)


Optimiser: TypeAlias = SGD | AdamW | Muon


def constant(progress: Array) -> Array:
    """Return the full learning rate from start to end."""
    return np.ones_like(progress)


def one_cycle(progress: Array) -> Array:
    """Give the learning rate's share as `progress` goes from 0 to 1: quickly up, slowly down."""
    return np.asarray(np.interp(progress, [0, 0.15, 1], [0.04, 1, 0]))
