"""The layers that treat an example as a list of numbers, each with its derivative under it."""

from collections.abc import Callable, Sequence
from dataclasses import InitVar, dataclass
from itertools import pairwise
from typing import final

import numpy as np

from numerink.nn.layer import Array, Backward, Layer, Mode, initial_weights

HALF = np.float32(0.5)


@final
@dataclass(eq=False)
class DenseLayer(Layer):
    """A fully connected layer: y = x·w + b, with `x` (batch, inputs) and `w` (inputs, outputs)."""

    inputs: int
    outputs: int
    rng: InitVar[np.random.Generator | None] = None

    learnt = ("w", "b")

    def __post_init__(self, rng: np.random.Generator | None) -> None:
        self.w = initial_weights((self.inputs, self.outputs), rng)
        self.b: Array = np.zeros(self.outputs, np.float32)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        y = x @ self.w + self.b

        def backward(dy: Array) -> Array:
            self.dw: Array = x.T @ dy
            self.db: Array = dy.sum(axis=0)
            dx: Array = dy @ self.w.T
            return dx

        return y, backward


class Activation(Layer):
    """A layer that puts each value through a `curve`, whose `slope` can be told from the output.

    The kernels compile these two for single numbers, so they are written nowhere else.
    """

    curve: Callable[[Array], Array]
    slope: Callable[[Array], Array]

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        y = self.curve(x)
        return y, lambda dy: dy * self.slope(y)


@final
@dataclass(eq=False)
class SigmoidLayer(Activation):
    """The logistic curve: y = 1 / (1 + e^−x)."""

    @staticmethod
    def curve(x: Array) -> Array:
        return HALF + HALF * np.tanh(HALF * x)  # The same, in a form that cannot overflow.

    @staticmethod
    def slope(y: Array) -> Array:
        return y * (1 - y)  # type: ignore[no-any-return]


@final
@dataclass(eq=False)
class TanhLayer(Activation):
    """The hyperbolic tangent: y = tanh x."""

    @staticmethod
    def curve(x: Array) -> Array:
        return np.tanh(x)

    @staticmethod
    def slope(y: Array) -> Array:
        return 1 - y * y  # type: ignore[no-any-return]


@final
@dataclass(eq=False)
class ReLULayer(Activation):
    """The rectifier: y = max(x, 0)."""

    @staticmethod
    def curve(x: Array) -> Array:
        return np.maximum(x, 0)

    @staticmethod
    def slope(y: Array) -> Array:
        return y > 0


ACTIVATIONS: dict[str, type[Layer]] = {
    "relu": ReLULayer,
    "sigmoid": SigmoidLayer,
    "tanh": TanhLayer,
}


def dense_stack(
    widths: Sequence[int], rng: np.random.Generator | None = None, activation: str = "relu"
) -> list[Layer]:
    """Build dense layers from each width to the next, with the `activation` between them."""
    layers: list[Layer] = []
    for inputs, outputs in pairwise(widths):
        layers += [DenseLayer(inputs, outputs, rng), ACTIVATIONS[activation]()]
    return layers[:-1]


@final
@dataclass(eq=False)
class DropoutLayer(Layer):
    """Dropout: training silences a random `share` of the values, and scales the rest up."""

    share: float

    def __post_init__(self) -> None:
        if not 0 <= self.share < 1:
            raise ValueError(f"dropout needs a share from 0 up to but not 1, not {self.share}")

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        if not mode.training:
            return x, lambda dy: dy
        kept = mode.rng.random(x.shape, np.float32) >= self.share
        factor = kept * np.float32(1 / (1 - self.share))
        return x * factor, lambda dy: dy * factor


@final
@dataclass(eq=False)
class FlattenLayer(Layer):
    """A reshaping from (batch, ...) to (batch, values)."""

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        return x.reshape(len(x), -1), lambda dy: dy.reshape(x.shape)


@final
@dataclass(eq=False)
class BatchNormLayer(Layer):
    """Batch norm: y = gain · (x − mean) / √variance + shift, for each channel (the last axis).

    Training uses the batch's own mean and variance. Prediction uses their running averages.
    """

    channels: int

    learnt = ("gain", "shift")
    measured = ("mean", "variance")
    EPSILON = 1e-5
    AVERAGING_RATE = 0.1

    def __post_init__(self) -> None:
        self.gain: Array = np.ones(self.channels, np.float32)
        self.shift: Array = np.zeros(self.channels, np.float32)
        self.mean: Array = np.zeros(self.channels, np.float32)
        self.variance: Array = np.ones(self.channels, np.float32)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        batch = tuple(range(x.ndim - 1))
        mean, variance = self.mean, self.variance
        if mode.training:
            mean, variance = x.mean(batch), x.var(batch)
            self.track(mean, variance)
        spread = np.sqrt(variance + self.EPSILON)
        standard = (x - mean) / spread
        y = self.gain * standard + self.shift

        def backward(dy: Array) -> Array:
            self.dgain: Array = (dy * standard).sum(batch)
            self.dshift: Array = dy.sum(batch)
            if mode.training:  # Each x also moved the batch's mean and variance.
                dy = dy - (self.dshift + standard * self.dgain) / (x.size // self.channels)
            dx: Array = dy * (self.gain / spread)
            return dx

        return y, backward

    def track(self, mean: Array, variance: Array) -> None:
        """Move the running averages towards one batch's figures."""
        self.mean += self.AVERAGING_RATE * (mean - self.mean)
        self.variance += self.AVERAGING_RATE * (variance - self.variance)
