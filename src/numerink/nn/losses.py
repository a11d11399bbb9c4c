"""Losses: how wrong a batch of predictions is, and which way to move them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike

from numerink.nn.layer import Array

Gradient: TypeAlias = Callable[[], Array]


class LossLayer(ABC):
    """A loss, which reports a mean so that batches compare, and passes back a sum's gradient."""

    _gradient: Gradient
    _input_error_gradient: Array

    @abstractmethod
    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        """Return the loss, and the function that gives its gradient at the prediction."""

    def total(self, prediction: Array, target: Array) -> float:
        """Return the sum whose gradient `forward` passes back."""
        return self.forward(prediction, target)[0] * len(prediction)

    def compute_activations(self, prediction: ArrayLike, target: ArrayLike) -> float:
        """Return the loss, and remember it for `compute_gradients`."""
        loss, self._gradient = self.forward(np.asarray(prediction), np.asarray(target))
        return loss

    def compute_gradients(self) -> None:
        """Find `_input_error_gradient`, where backpropagation starts."""
        self._input_error_gradient = self._gradient()

    def update_weights(self, learning_rate: float) -> None:  # noqa: B027
        """Do nothing: a loss has no weights."""


@final
class L2LossLayer(LossLayer):
    """The mean squared error, which passes back the gradient of ½·Σ(prediction − target)²."""

    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        error = prediction - target.reshape(prediction.shape)
        return float(np.mean(error * error)), lambda: error

    def total(self, prediction: Array, target: Array) -> float:
        return self.forward(prediction, target)[0] * prediction.size / 2


@final
@dataclass(eq=False)
class CrossEntropyLossLayer(LossLayer):
    """The cross-entropy, −Σ wanted·log(softmax(prediction)), for the class in `target`.

    `smoothing` spreads that share of the target over all classes, so that scores stop growing once
    they are right, and learning goes to the examples that are not.
    """

    smoothing: float = 0

    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        if not 0 <= target.min() <= target.max() < prediction.shape[1]:
            raise ValueError(f"the classes do not fit {prediction.shape[1]} outputs")
        log_probability = log_softmax(prediction)
        wanted = np.full_like(log_probability, self.smoothing / prediction.shape[1])
        wanted[np.arange(len(target)), target.reshape(len(prediction))] += 1 - self.smoothing
        loss = -float(np.vdot(wanted, log_probability)) / len(prediction)
        return loss, lambda: np.exp(log_probability) - wanted


def log_softmax(scores: Array) -> Array:
    """Turn scores into logarithms of probabilities that sum to one along the last axis."""
    scores = scores - scores.max(axis=-1, keepdims=True)  # So that exp cannot overflow.
    return np.asarray(scores - np.log(np.exp(scores).sum(axis=-1, keepdims=True)))


def softmax(scores: Array) -> Array:
    """Turn scores into probabilities that sum to one along the last axis."""
    return np.asarray(np.exp(log_softmax(scores)))
