"""Layers that compute what the NumPy layers do, with kernels, on the same weights.

A twin reuses its arrays from one batch to the next, so it serves one thread, and an output lasts
only until the next call.
"""

import math
from collections import deque
from collections.abc import Sequence
from typing import TypeVar, cast

import cv2
import numpy as np

from numerink.nn.kernels import block
from numerink.nn.kernels.convolution import weight_gradient_from, weights_for
from numerink.nn.kernels.cores import Cores
from numerink.nn.kernels.offsets import groups_of, pooling_of, rows_and_terms, sweep_of
from numerink.nn.kernels.product import shared_product
from numerink.nn.layer import Array, Backward, Layer, Mode
from numerink.nn.layers import BatchNormLayer, DenseLayer, ReLULayer
from numerink.nn.network import NeuralNet, SkipLayer
from numerink.nn.spatial import ConvLayer, MaxPoolLayer
from numerink.nn.steppers import aligned_zeros

_NO_GRADIENT: Array = np.empty(0, np.float32)
_NO_SPACE = _NO_GRADIENT, _NO_GRADIENT
Kind = TypeVar("Kind", bound=Layer)
PASS_COST = 30  # Reading and writing a value takes about as long as this many multiplications.


def compiled_twin(net: NeuralNet) -> NeuralNet:
    """`net` with a twin in place of each layer that has one. It gives no gradient for its input."""
    return NeuralNet(_twins_of(net.layers, Cores(), is_within=False), net.loss)


def _twins_of(layers: Sequence[Layer], cores: Cores, is_within: bool) -> list[Layer]:
    twins: list[Layer] = []
    remaining = deque(layers)

    def take(kind: type[Kind]) -> Kind | None:
        return cast(Kind, remaining.popleft()) if remaining and type(remaining[0]) is kind else None

    while remaining:
        passes_back = is_within or bool(twins)
        if dense := take(DenseLayer):
            twins.append(DenseTwin(dense, cores, passes_back))
        elif conv := take(ConvLayer):
            parts = conv, take(BatchNormLayer), take(ReLULayer), take(MaxPoolLayer)
            twins.append(BlockTwin(*parts, cores, passes_back))
        elif skip := take(SkipLayer):
            twins.append(SkipLayer(_twins_of(skip.layers, cores, is_within=True)))
        else:
            twins.append(remaining.popleft())
    return twins


class Twin(Layer):
    def __init__(self, cores: Cores, passes_back: bool) -> None:
        self.cores, self.passes_back = cores, passes_back
        self._spaces: dict[str, tuple[Array, Array]] = {}

    def space(self, purpose: str, *shape: int) -> Array:
        """An array to overwrite, in the same memory as the last one for this purpose."""
        memory, last = self._spaces.get(purpose, _NO_SPACE)
        if last.shape != shape:
            size = math.prod(shape)
            memory = memory if len(memory) >= size else aligned_zeros(size)
            last = memory[:size].reshape(shape)
            self._spaces[purpose] = memory, last
        return last


class DenseTwin(Twin):
    def __init__(self, layer: DenseLayer, cores: Cores, passes_back: bool) -> None:
        super().__init__(cores, passes_back)
        self.layer = layer

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        layer = self.layer
        _require(layer.w.shape == (*x.shape[1:], *layer.b.shape) and x.ndim == 2, layer, x)
        examples, inputs = rows_and_terms(*x.shape)
        y = self._multiply("y", x, examples, inputs, layer.w, layer.b)

        def backward(dy: Array) -> Array:
            layer.dw = self._multiply("dw", x, inputs, examples, dy, np.zeros_like(layer.b))
            layer.db = dy.sum(axis=0)
            if not self.passes_back:
                return _NO_GRADIENT
            zeros = np.zeros(len(inputs), np.float32)
            w_backwards = cv2.transpose(layer.w)  # Several times quicker than NumPy's copy.
            return self._multiply("dx", dy, *rows_and_terms(*dy.shape), w_backwards, zeros)

        return y, backward

    def _multiply(
        self, purpose: str, a: Array, rows: Array, terms: Array, b: Array, bias: Array
    ) -> Array:
        out = self.space(purpose, len(rows), len(bias))
        arguments = _flat(a), rows, terms, _flat(b), _flat(bias), out.ravel()
        self.cores.share(shared_product, 2 * self.cores.count, out.size * len(terms), *arguments)
        return out


class BlockTwin(Twin):
    """A convolution with whichever of batch norm, ReLU and pooling follow it, in that order."""

    def __init__(
        self,
        conv: ConvLayer,
        norm: BatchNormLayer | None,
        relu: ReLULayer | None,
        pool: MaxPoolLayer | None,
        cores: Cores,
        passes_back: bool,
    ) -> None:
        super().__init__(cores, passes_back)
        self.conv, self.norm = conv, norm
        self.floor = 0.0 if relu else -math.inf
        self.pool = pool.window if pool else (1, 1)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        conv, norm, count, channels = self.conv, self.norm, len(x), self.conv.outputs
        _require(x.shape[3:] == (conv.inputs,) and conv.b.shape == (channels,), conv, x)
        _require(conv.w.shape == (*conv.window, conv.inputs, channels), conv, x)
        ahead = sweep_of(x.shape, conv.window, conv.padding, conv.stride)
        height, width = ahead.shape
        pooling = pooling_of((height, width, channels), self.pool)
        _require(min(pooling.shape) > 0 and (not norm or norm.gain.shape == (channels,)), conv, x)
        groups = groups_of(count, height * width)
        work = count * height * width * conv.w.size

        # For col2im, each output is spread over its window: a 1×1 convolution.
        way_back = ((1, 1), (0, 0)) if ahead.folds_back else (conv.window, conv.padding_backwards)
        back = sweep_of((count, height, width, channels), *way_back, (1, 1))
        # Every step's array for one group fits in this much.
        longest_line = max(conv.inputs, channels) * (width + 2 * conv.window[1])
        if ahead.folds_back:
            longest_line = max(longest_line, ahead.unfolded_shape[1], width * len(ahead.window))
        room = int(groups[1]) * max(ahead.unfolded_shape[0], back.unfolded_shape[0]) * longest_line
        spaces = self.space("work", self.cores.count, 3, -(-room // 16) * 16)
        zeros, w = self.space("zeros", max(16, longest_line)), weights_for(ahead, conv.w)

        unfolded = self.space("unfolded", count * math.prod(ahead.unfolded_shape))
        z = self.space("z", count, height * width, channels)
        pooled_shape = count, len(pooling.corners), channels
        picked = z if self.pool == (1, 1) else self.space("picked", *pooled_shape)
        sums = self.space("sums", count, 2, channels)
        gain = norm.gain if norm else np.ones(channels)
        self.cores.share(
            block.convolve, len(groups) - 1, work, groups, _flat(x), ahead, unfolded,
            w, _flat(conv.b), zeros, spaces.reshape(len(spaces), -1),
            z, sums, pooling, _flat(np.copysign(1, gain)), picked,
        )  # fmt: skip

        mean, spread, shift = np.zeros(channels), np.ones(channels), np.zeros(channels)
        if norm:
            mean, variance = norm.mean, norm.variance
            if mode.training:
                mean, variance = sums.sum(axis=0) / count
                between = sums[:, 0] - mean
                variance += np.einsum("nc,nc->c", between, between) / count
                norm.track(mean, variance)
            spread, shift = np.sqrt(variance + norm.EPSILON), norm.shift
        line = np.array([mean, gain / spread, shift], np.float32)
        y = self.space("y", *pooled_shape)
        self.cores.share(block.activate, count, y.size * PASS_COST, picked, line, self.floor, y)

        def backward(dy: Array) -> Array:
            dy, passed = _flat(dy).reshape(pooled_shape), self.space("passed", *pooled_shape)
            self.cores.share(
                block.gate, count, y.size * PASS_COST, picked, line, self.floor, dy, passed, sums
            )
            total, weighted = sums.sum(axis=0)
            through_batch = np.zeros((2, channels), np.float32)
            conv.db = total * line[1]
            if norm:
                norm.dshift, norm.dgain = total, weighted / spread
            if norm and mode.training:
                pull = -line[1] / (count * height * width)
                slope = pull * norm.dgain / spread
                through_batch[:] = slope, pull * total - slope * mean
                conv.db[:] = 0  # Batch norm takes away whatever the bias adds.

            dw = self.space("dw", len(groups) - 1, len(w))
            dx = self.space("dx", *x.shape) if self.passes_back else _NO_GRADIENT
            w_back = conv.w.reshape(-1, channels).T if ahead.folds_back else conv.w_backwards
            self.cores.share(
                block.convolve_backwards, len(dw), work, groups, z, through_batch, pooling,
                picked, passed, zeros, spaces, ahead, unfolded, dw,
                back, weights_for(back, w_back), conv.inputs, dx.ravel(),
            )  # fmt: skip
            conv.dw = weight_gradient_from(ahead, dw.sum(axis=0)).reshape(conv.w.shape)
            return dx

        return y.reshape(count, *pooling.shape, channels), backward


def _require(fits: bool, layer: Layer, x: Array) -> None:
    """The kernels check no bounds, so a network that does not fit its input must stop here."""
    if not fits:
        raise ValueError(f"{layer} does not fit an input of shape {x.shape}")


def _flat(array: Array) -> Array:
    return np.ascontiguousarray(array, np.float32).ravel()
