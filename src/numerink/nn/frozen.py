"""Prediction with a trained network: in NumPy at first, and with kernels once they pay.

Loading the kernels takes longer than reading a photo, and compiling them takes far longer. So a
process rents until it could have bought: it counts its seconds of prediction in NumPy, and moves
to the kernels when those exceed what the move costs. The outputs differ only by rounding.
"""

import sys
import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from numerink.nn.folding import folded
from numerink.nn.layer import PREDICTING, Array, Layer
from numerink.nn.network import VALUES_AT_ONCE, NeuralNet, SkipLayer
from numerink.nn.spatial import ConvLayer

LOADING_SECONDS, COMPILING_SECONDS = 0.6, 6.0
# Without NumPy's copies of every window, this many input values at a time stay in the cache.
MANY_VALUES_AT_ONCE = 262_144


class _Rent:
    """What this process has spent on prediction in NumPy."""

    def __init__(self) -> None:
        self.seconds, self._has_bought = 0.0, False

    def kernels_pay(self) -> bool:
        if not self._has_bought and (
            self.seconds >= LOADING_SECONDS or "numerink.nn.kernels" in sys.modules
        ):
            from numerink.nn.kernels.inference import is_mostly_compiled

            self._has_bought = self.seconds > COMPILING_SECONDS or is_mostly_compiled()
        return self._has_bought


_rent = _Rent()


def expect_much_work() -> None:
    """Move to the kernels with the next prediction, unless they must be compiled first."""
    _rent.seconds = max(_rent.seconds, LOADING_SECONDS)


class FrozenNet:
    """A copy of a network that only predicts. Threads may share it, and it can be pickled."""

    def __init__(self, net: NeuralNet) -> None:
        self._layers = folded(net).layers
        has_windows = any(isinstance(layer, ConvLayer | SkipLayer) for layer in self._layers)
        self._values_in_numpy = VALUES_AT_ONCE if has_windows else MANY_VALUES_AT_ONCE
        self._values_in_kernels = 8 * self._values_in_numpy

    def predict(self, x: ArrayLike) -> Array:
        """Return the outputs for any number of examples."""
        x, outputs = np.asarray(x, np.float32), []
        while len(x):
            if _rent.kernels_pay():
                part, x = _split(x, self._values_in_kernels)
                outputs.append(_through(self._fused_layers, part))
            else:
                part, x = _split(x, self._values_in_numpy)
                start = time.thread_time()
                outputs.append(_through(self._layers, part))
                _rent.seconds += time.thread_time() - start
        return outputs[0] if len(outputs) == 1 else np.concatenate(outputs)

    @cached_property
    def _fused_layers(self) -> list[Layer]:
        from numerink.nn.kernels.inference import fused

        return fused(self._layers)


def _split(x: Array, values: int) -> tuple[Array, Array]:
    count = max(1, values // x[0].size)
    return x[:count], x[count:]


def _through(layers: Sequence[Layer], x: Array) -> Array:
    """Run layers in a row, and let go of what each would need for a way back."""
    for layer in layers:
        if isinstance(layer, SkipLayer):
            x = x + _through(layer.layers, x)
        else:
            x = layer.forward(x, PREDICTING)[0]
    return x
