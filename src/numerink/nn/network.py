"""A network: layers in a row, some with a skip connection round them, and a loss at the end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import ArrayLike

from numerink.nn.layer import PREDICTING, Array, Backward, Layer, Mode
from numerink.nn.losses import LossLayer

# Prediction takes this many input values at a time, so that its work stays in the cache.
VALUES_AT_ONCE = 32_768


def chain(layers: Sequence[Layer], x: Array, mode: Mode) -> tuple[Array, Backward]:
    """Run layers in a row. Backpropagation is their backward functions in reverse."""
    backwards = []
    for layer in layers:
        x, layer_backward = layer.forward(x, mode)
        backwards.append(layer_backward)

    def backward(gradient: Array) -> Array:
        for layer_backward in reversed(backwards):
            gradient = layer_backward(gradient)
        return gradient

    return x, backward


@final
@dataclass(eq=False)
class SkipLayer(Layer):
    """A skip connection: y = x + layers(x).

    One is a residual block (He et al., 2016). Nested, round layers that shrink the picture and
    enlarge it again, they make a U-Net (Ronneberger et al., 2015).
    """

    layers: Sequence[Layer]

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        change, backward = chain(self.layers, x, mode)
        if change.shape != x.shape:
            raise ValueError(f"skipped layers must keep the shape {x.shape}, not {change.shape}")
        return x + change, lambda dy: dy + backward(dy)

    def update_weights(self, learning_rate: float) -> None:
        for layer in self.layers:
            layer.update_weights(learning_rate)


def named_layers(layers: Sequence[Layer], prefix: str = "") -> Iterator[tuple[str, Layer]]:
    """Yield every layer under its position, such as `3`, or `3.0` for the first within a skip."""
    for position, layer in enumerate(layers):
        yield f"{prefix}{position}", layer
        if isinstance(layer, SkipLayer):
            yield from named_layers(layer.layers, f"{prefix}{position}.")


class NeuralNet:
    """Layers and a loss. Use it as it is, or subclass it and pass yours to `super().__init__`."""

    def __init__(self, layers: Sequence[Layer], loss: LossLayer) -> None:
        identities = [id(layer) for _, layer in named_layers(layers)]
        if len(set(identities)) < len(identities):
            raise ValueError("a layer remembers one step, so make a new one for each place")
        self.layers = list(layers)
        self.loss = loss

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        """Return the last layer's output, and the function that takes gradients back."""
        return chain(self.layers, x, mode)

    def predict(self, x: ArrayLike) -> Array:
        """Return the outputs for any number of examples.

        It stores nothing, so threads may share it.
        """
        x = np.asarray(x)
        parts = min(len(x), -(-x.size // VALUES_AT_ONCE))
        return np.concatenate(
            [self.forward(part, PREDICTING)[0].copy() for part in np.array_split(x, parts)]
        )

    def trace(self, x: Array) -> Iterator[tuple[Layer, Array]]:
        """Yield each layer with its output, as in prediction."""
        for layer in self.layers:
            x, _ = layer.forward(x, PREDICTING)
            yield layer, x

    def arrays(self) -> dict[str, Array]:
        """Return all that the network has learnt or measured, under names like `0.w`."""
        return {
            f"{position}.{name}": getattr(layer, name)
            for position, layer in named_layers(self.layers)
            for name in layer.learnt + layer.measured
        }

    def load_arrays(self, arrays: Mapping[str, Array]) -> None:
        """Copy in what `arrays()` gave for a network of the same shape."""
        for name, array in self.arrays().items():
            if arrays[name].shape != array.shape:
                raise ValueError(f"{name} has the shape {arrays[name].shape}, not {array.shape}")
            array[...] = arrays[name]

    def learnt(self) -> list[tuple[Layer, str]]:
        """List the layer and the name of each learnt array."""
        return [(layer, name) for _, layer in named_layers(self.layers) for name in layer.learnt]

    def count_weights(self) -> int:
        return sum(getattr(layer, name).size for layer, name in self.learnt())

    # The three methods below remember the last step, so that it can be followed by hand.

    def compute_activations(self, x: ArrayLike, target: ArrayLike) -> tuple[Array, float]:
        """Run every layer forwards; return the last one's output and the loss."""
        output = np.asarray(x)
        for layer in self.layers:
            output = layer.compute_activations(output)
        return output, self.loss.compute_activations(output, target)

    def compute_gradients(self) -> None:
        """Pass the loss's gradient back through every layer."""
        self.loss.compute_gradients()
        gradient = self.loss._input_error_gradient
        for layer in reversed(self.layers):
            layer._output_error_gradient = gradient
            layer.compute_gradients()
            gradient = layer._input_error_gradient

    def update_weights(self, learning_rate: float) -> None:
        """Take one step of plain gradient descent in every layer."""
        for layer in self.layers:
            layer.update_weights(learning_rate)
