"""Taking the steps of gradient descent for a run of batches."""

from typing import Protocol

import numpy as np

from numerink.nn.layer import Array, Mode
from numerink.nn.network import NeuralNet
from numerink.nn.optimisers import Optimiser


class Learner:
    """A network with all its weights in one vector, and the optimiser that moves them."""

    def __init__(self, net: NeuralNet, optimiser: Optimiser) -> None:
        self.net = net
        self.optimiser = optimiser
        self.weights = aligned_zeros(net.count_weights())
        self.memory = np.zeros((optimiser.memory_rows, len(self.weights)), np.float32)
        self.steps_taken = 0
        start = 0
        for layer, name in net.learnt():
            array = getattr(layer, name)
            view = self.weights[start : start + array.size].reshape(array.shape)
            view[...] = array
            setattr(layer, name, view)
            start += array.size

    def summed_gradient(self) -> Array:
        """What the last backward pass left in the layers, in the order of `weights`."""
        parts = [getattr(layer, f"d{name}").ravel() for layer, name in self.net.learnt()]
        return np.concatenate(parts, dtype=np.float32)


class Stepper(Protocol):
    @property
    def net(self) -> NeuralNet:
        """The learner's network, or a faster twin that shares its weights."""

    def run(self, x: Array, y: Array, batch_size: int, rates: Array, mode: Mode) -> float:
        """Take a step for each batch, at its own rate. Return the mean loss of the examples."""


class NumpyStepper:
    """Mini-batch gradient descent, as defined."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.net = learner.net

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
        learner = self.learner
        learner.optimiser.update(
            learner.weights, summed_gradient / count, learner.memory, rate, learner.steps_taken
        )


def aligned_zeros(size: int) -> Array:
    """A float32 vector that starts on a cache line, so that no vector load straddles two."""
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // spare.itemsize
    return spare[start : start + size]
