"""Layers for prediction alone: a convolution with its pooling and ReLU, a few rows at a time.

They keep nothing for a way back, their weights are mixed once, and threads may share them.
"""

import math
import os
import threading
from collections.abc import Sequence
from functools import cache

import numpy as np

from numerink.nn.kernels import sparse
from numerink.nn.kernels.arrays import Spaces, flat, require
from numerink.nn.kernels.convolution import Convolution, apply, unfold, weights_for
from numerink.nn.kernels.cores import Cores, claim, finish_and_claim
from numerink.nn.kernels.jit import inline, is_compiled, kernel
from numerink.nn.kernels.offsets import Pair, Pooling, Slabs, slabs_of
from numerink.nn.kernels.simd import LANES, broadcast, load, store, where_greater
from numerink.nn.layer import Array, Backward, Layer, Mode
from numerink.nn.layers import DenseLayer, ReLULayer
from numerink.nn.network import SkipLayer
from numerink.nn.spatial import ConvLayer, MaxPoolLayer
from numerink.nn.steppers import aligned_zeros


def is_mostly_compiled() -> bool:
    """Tell whether the slow part of compiling is done, by an earlier prediction or by training."""
    return is_compiled(apply)


def fused(originals: Sequence[Layer]) -> list[Layer]:
    """Return layers that predict what those of a folded network do."""
    layers: list[Layer] = []
    for layer in originals:
        last = layers[-1] if layers else None
        if isinstance(layer, ConvLayer | DenseLayer):
            layers.append(FusedLayer(layer))
        elif isinstance(layer, MaxPoolLayer) and isinstance(last, FusedLayer) and not last.pool:
            last.pool = layer.window
        elif isinstance(layer, ReLULayer) and isinstance(last, FusedLayer):
            last.floor = 0.0
        else:
            layers.append(SkipLayer(fused(layer.layers)) if isinstance(layer, SkipLayer) else layer)
    return layers


class FusedLayer(Layer):
    """y = max(pool(x ∗ w + b), floor). A dense layer is a convolution of a single pixel."""

    def __init__(self, layer: ConvLayer | DenseLayer) -> None:
        self.layer, self.floor = layer, -math.inf
        self.pool: Pair | None = None
        self._weights: dict[bool, Array] = {}

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        layer = self.layer
        *_, inputs, outputs = layer.w.shape
        fits = x.ndim == layer.w.ndim and x.shape[-1] == inputs and layer.b.shape == (outputs,)
        require(fits, layer, x)
        if isinstance(layer, DenseLayer) and sparse.pays(flat(x), outputs):
            return self._skipping_zeros(flat(x).reshape(x.shape)), _no_way_back
        if isinstance(layer, ConvLayer):
            geometry = x.shape[1:], layer.w.shape, layer.padding, layer.stride
        else:
            geometry = (1, 1, inputs), (1, 1, inputs, outputs), (0, 0), (1, 1)
        slabs, shape = slabs_of(*geometry, self.pool or (1, 1))
        require(min(shape) > 0, layer, x)

        sweep, cores = slabs.sweep, _cores_of(os.getpid())
        conv = Convolution(sweep, self._weights_for(sweep.bands > 0), outputs, flat(layer.b))
        rows, line = sweep.unfolded_shape
        room = slabs.together * rows * max(line, sweep.shape[1] * outputs)
        spaces = _local.space("work", cores.count, 3, -(-room // LANES) * LANES)
        y = np.empty((len(x), math.prod(shape), outputs), np.float32)
        parts, work = -(-len(x) * slabs.each // slabs.together), y.size // outputs * layer.w.size
        pictures = flat(x).reshape(len(x), -1)
        cores.share(_predict, parts, work, pictures, conv, slabs, self.floor, spaces, y)
        return y.reshape(len(x), *shape[: x.ndim - 2], outputs), _no_way_back

    def _skipping_zeros(self, x: Array) -> Array:
        w, b, cores = self._weights_for(False), flat(self.layer.b), _cores_of(os.getpid())
        y = aligned_zeros(len(x) * len(b)).reshape(len(x), -1)
        filled = np.empty((cores.count, 1, x.shape[1]), np.uint64)
        cores.share(
            _predict_sparsely, -(-len(x) // sparse.GROUP), len(x) * len(w), x, filled, w, b, y
        )
        return np.maximum(y, self.floor, out=y)

    def _weights_for(self, is_banded: bool) -> Array:
        if is_banded not in self._weights:
            self._weights[is_banded] = weights_for(is_banded, self.layer.w)
        return self._weights[is_banded]


def _no_way_back(gradient: Array) -> Array:
    raise TypeError("a fused layer only predicts")


class _Local(threading.local):
    def __init__(self) -> None:
        self.space = Spaces()


_local = _Local()


@cache
def _cores_of(process: int) -> Cores:
    """Return a process's own threads. A forked one has none of its parent's."""
    return Cores()


@kernel
def _predict(
    parts: Array, core: int, x: Array, conv: Convolution, slabs: Slabs, floor: float,
    spaces: Array, y: Array,
) -> None:  # fmt: skip
    unfolded, space, z = spaces[core, 0], spaces[core, 1], spaces[core, 2]
    (rows, line), (down, across) = conv.sweep.unfolded_shape, conv.sweep.shape
    part = claim(parts)
    while part >= 0:
        first = part * slabs.together
        count = min(slabs.together, len(x) * slabs.each - first)
        for place in range(count):
            n, slab = divmod(first + place, slabs.each)
            unfold(conv.sweep, x[n], slabs.top - slab * slabs.step, unfolded[place * rows * line :])
        apply(conv, unfolded, count, space, z)
        for place in range(count):
            n, slab = divmod(first + place, slabs.each)
            out = y[n, slab * len(slabs.pooling.corners) :]
            _pool(z[place * down * across * conv.outputs :], slabs.pooling, floor, out)
        part = finish_and_claim(parts)


@kernel
def _predict_sparsely(
    parts: Array, core: int, x: Array, filled: Array, w: Array, b: Array, y: Array
) -> None:
    part = claim(parts)
    while part >= 0:
        own = x[part * sparse.GROUP : (part + 1) * sparse.GROUP]
        sparse.forward(own, len(own), filled[core], w, b, y[part * sparse.GROUP :])
        part = finish_and_claim(parts)


@inline
def _pool(z: Array, pooling: Pooling, floor: float, y: Array) -> None:
    pixels, channels = y.shape
    for pixel in range(min(pixels, len(pooling.corners))):
        for channel in range(0, channels, LANES):
            count, best = min(LANES, channels - channel), broadcast(floor)
            for place in range(len(pooling.window)):
                value = load(z, pooling.corners[pixel] + pooling.window[place] + channel, count)
                best = where_greater(value, best, value, best)
            store(y, pixel * channels + channel, count, best)
