"""What every layer is: a formula that hands back its own derivative."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Backward: TypeAlias = Callable[[Array], Array]
"""Takes the loss's gradient at a layer's output, and returns it at the layer's input."""


@dataclass(frozen=True)
class Mode:
    """The kind of a pass: whether it is for training, and its random numbers if so."""

    training: bool
    rng: np.random.Generator = field(default_factory=np.random.default_rng)


PREDICTING = Mode(training=False)


class Layer(ABC):
    """The base of all layers: subclass it, write `forward`, and name the arrays that it learns.

    The backward function stores the gradient of each learnt array under the array's name with a
    `d` in front (`w` and `dw`), summed over the batch.
    """

    learnt: ClassVar[tuple[str, ...]] = ()
    measured: ClassVar[tuple[str, ...]] = ()
    """Arrays that are saved with the layer but that no gradient changes."""

    _backward: Backward
    _output_error_gradient: Array
    _input_error_gradient: Array

    @abstractmethod
    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        """Return the output for the batch `x`, and the function that takes gradients back."""

    # The three methods below remember the last step, so that it can be followed by hand.

    def compute_activations(self, x: ArrayLike) -> Array:
        """Run the layer forwards, as in training."""
        output, self._backward = self.forward(np.asarray(x), Mode(training=True))
        return output

    def compute_gradients(self) -> None:
        """From `_output_error_gradient`, find `_input_error_gradient` and the layer's own."""
        self._input_error_gradient = self._backward(np.asarray(self._output_error_gradient))

    def update_weights(self, learning_rate: float) -> None:
        """Take one step of plain gradient descent."""
        for name in self.learnt:
            setattr(self, name, getattr(self, name) - learning_rate * getattr(self, f"d{name}"))


def initial_weights(shape: tuple[int, ...], rng: np.random.Generator | None) -> Array:
    """Draw weights, outputs last, that keep a signal's size through the layers (LeCun's rule)."""
    inputs_per_output = np.prod(shape[:-1])
    weights = np.random.default_rng(rng).standard_normal(shape) / np.sqrt(inputs_per_output)
    return np.asarray(weights, np.float32)
