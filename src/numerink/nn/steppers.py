"""Taking the steps of gradient descent for a run of batches."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from numerink.nn.layer import Array, Mode
from numerink.nn.network import NeuralNet
from numerink.nn.optimisers import Muon, Optimiser


class Learner:
    """A network with all its weights in one vector, and the optimiser that moves them."""

    def __init__(self, net: NeuralNet, optimiser: Optimiser) -> None:
        self.net = net
        self.optimiser = optimiser
        self.weights = aligned_zeros(net.count_weights())
        self.state = np.zeros((optimiser.state_rows, len(self.weights)), np.float32)
        self.steps_taken = 0
        for (layer, name), view in zip(net.learnt(), self._split(self.weights), strict=True):
            view[...] = getattr(layer, name)
            setattr(layer, name, view)

    def step(self, gradient: Array, rate: float) -> None:
        """Move the weights along a mean gradient."""
        if not isinstance(self.optimiser, Muon):
            self.optimiser.update(self.weights, gradient, self.state, rate, self.steps_taken)
            return
        layers = [layer for layer, _ in self.net.learnt()]
        arrays = map(self._split, (self.weights, gradient, self.state))
        for layer, weights, slope, state in zip(layers, *arrays, strict=True):
            hidden = layer is not layers[0] and layer is not layers[-1]
            self.optimiser.update_array(weights, slope, state, rate, self.steps_taken, hidden)

    def _split(self, vectors: Array) -> Iterator[Array]:
        """View the last axis in the shapes of the learnt arrays."""
        start = 0
        for layer, name in self.net.learnt():
            array = getattr(layer, name)
            yield vectors[..., start : start + array.size].reshape(vectors.shape[:-1] + array.shape)
            start += array.size

    def summed_gradient(self) -> Array:
        """Gather what the last backward pass left in the layers, in the order of `weights`."""
        parts = [getattr(layer, f"d{name}").ravel() for layer, name in self.net.learnt()]
        return np.concatenate(parts, dtype=np.float32)


class Stepper(Protocol):
    """Anything that takes a learner's steps: NumPy, or the kernels."""

    @property
    def net(self) -> NeuralNet:
        """The learner's network, or a faster twin that shares its weights."""

    def run(self, x: Array, y: Array, batch_size: int, rates: Array, mode: Mode) -> float:
        """Take a step for each batch, at its own rate. Return the mean loss of the examples."""


class NumpyStepper:
    """Mini-batch gradient descent, as defined."""

    def __init__(self, learner: Learner, net: NeuralNet) -> None:
        self.learner, self.net = learner, net

    def run(self, x: Array, y: Array, batch_size: int, rates: Array, mode: Mode) -> float:
        total_loss = 0.0
        for start, rate in zip(range(0, len(x), batch_size), rates, strict=True):
            batch = slice(start, start + batch_size)
            prediction, backward = self.net.forward(x[batch], mode)
            loss, loss_gradient = self.net.loss.forward(prediction, y[batch])
            backward(loss_gradient())
            self.learner.steps_taken += 1
            self.update(self.learner.summed_gradient(), len(prediction), float(rate))
            total_loss += loss * len(prediction)
        return total_loss / len(x)

    def update(self, summed_gradient: Array, count: int, rate: float) -> None:
        self.learner.step(summed_gradient / count, rate)


def aligned_zeros(size: int) -> Array:
    """Make a float32 vector that starts on a cache line, so that no SIMD load straddles two."""
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size]
