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
from numerink.nn.kernels.arrays import EMPTY, Spaces, flat, require
from numerink.nn.kernels.convolution import Convolution, weight_gradient_from, weights_for
from numerink.nn.kernels.cores import Cores
from numerink.nn.kernels.gemm import shared_gemm
from numerink.nn.kernels.offsets import Sweep, groups_of, pooling_of, rows_and_terms, sweep_of
from numerink.nn.layer import Array, Backward, Layer, Mode
from numerink.nn.layers import BatchNormLayer, DenseLayer, ReLULayer
from numerink.nn.network import NeuralNet, SkipLayer
from numerink.nn.spatial import ConvLayer, MaxPoolLayer

Kind = TypeVar("Kind", bound=Layer)
PASS_COST = 30  # Reading and writing a value takes about as long as this many multiplications.


def compiled_twin(net: NeuralNet) -> NeuralNet:
    """Put a twin in place of each layer that has one. No gradient reaches the network's input."""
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
        self.cores, self.passes_back, self.space = cores, passes_back, Spaces()


class DenseTwin(Twin):
    def __init__(self, layer: DenseLayer, cores: Cores, passes_back: bool) -> None:
        super().__init__(cores, passes_back)
        self.layer = layer

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        layer = self.layer
        require(layer.w.shape == (*x.shape[1:], *layer.b.shape) and x.ndim == 2, layer, x)
        examples, inputs = rows_and_terms(*x.shape)
        y = self._multiply("y", (x, examples, inputs), layer.w, layer.b)

        def backward(dy: Array) -> Array:
            layer.dw = self._multiply("dw", (x, inputs, examples), dy)
            layer.db = dy.sum(axis=0)
            if not self.passes_back:
                return EMPTY
            w_backwards = cv2.transpose(layer.w)  # Several times quicker than NumPy's copy.
            return self._multiply("dx", (dy, *rows_and_terms(*dy.shape)), w_backwards)

        return y, backward

    def _multiply(
        self, purpose: str, left: tuple[Array, Array, Array], b: Array, bias: Array = EMPTY
    ) -> Array:
        a, rows, terms = left
        out = self.space(purpose, len(rows), b.shape[1])
        arguments = flat(a), rows, terms, flat(b), flat(bias), out.ravel()
        self.cores.share(shared_gemm, 2 * self.cores.count, out.size * len(terms), *arguments)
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
        self._shape: tuple[int, ...] = ()

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        if x.shape != self._shape:
            self._plan, self._shape = self._plan_for(x), x.shape
        (sweep, sweep_back, batch), share = self._plan, self.cores.share
        layer, norm, (count, pixels, channels) = self.conv, self.norm, batch.z.shape
        groups, work = len(batch.groups) - 1, count * pixels * layer.w.size
        conv = Convolution(sweep, weights_for(sweep.bands > 0, layer.w), channels, flat(layer.b))
        signs = np.copysign(1, norm.gain if norm else np.ones(channels))
        sums, y = self.space("sums", count, 2, channels), self.space("y", *batch.picked.shape)
        pictures = flat(x).reshape(count, -1)
        share(block.convolve, groups, work, pictures, conv, batch, flat(signs), sums)

        line = self.space("line", 4, channels)
        mean, scale, shift, floor = line
        mean[:], scale[:], shift[:], floor[:] = 0, 1, 0, self.floor
        if norm:
            mean[:], variance = (
                _moments(norm, sums) if mode.training else (norm.mean, norm.variance)
            )
            spread = np.sqrt(variance + norm.EPSILON)
            scale[:], shift[:] = norm.gain / spread, norm.shift
        share(block.activate, count, y.size * PASS_COST, batch.picked, line, y)

        def backward(dy: Array) -> Array:
            dy, passed = flat(dy).reshape(y.shape), self.space("passed", *y.shape)
            share(block.gate, count, y.size * PASS_COST, batch.picked, line, dy, passed, sums)
            total, weighted = sums.sum(axis=0)
            through_batch = np.zeros((2, channels), np.float32)
            layer.db = total * scale
            if norm:
                norm.dshift, norm.dgain = total, weighted / spread
            if norm and mode.training:
                pull = scale / -(count * pixels)
                slope = pull * norm.dgain / spread
                through_batch[:] = slope, pull * total - slope * mean
                layer.db[:] = 0  # Batch norm takes away whatever the bias adds.

            dw = self.space("dw", groups, len(conv.w))
            dx = self.space("dx", *x.shape) if self.passes_back else EMPTY
            w = layer.w.reshape(-1, channels).T if sweep.folds_back else layer.w_backwards
            back = Convolution(sweep_back, weights_for(sweep_back.bands > 0, w), w.shape[-1], EMPTY)
            found = block.Gradients(passed, through_batch, dw, dx.ravel())
            share(block.convolve_backwards, groups, work, conv, back, batch, found)
            layer.dw = weight_gradient_from(sweep, dw.sum(axis=0)).reshape(layer.w.shape)
            return dx

        return y.reshape(count, *batch.pooling.shape, channels), backward

    def _plan_for(self, x: Array) -> tuple[Sweep, Sweep, block.Batch]:
        """Return the sweeps forwards and back, and the arrays, for batches of this shape."""
        conv, norm, count, channels = self.conv, self.norm, len(x), self.conv.outputs
        require(x.shape[3:] == (conv.inputs,) and conv.b.shape == (channels,), conv, x)
        require(conv.w.shape == (*conv.window, conv.inputs, channels), conv, x)
        ahead = sweep_of(x.shape, conv.window, conv.padding, conv.stride)
        height, width = ahead.shape
        pooling = pooling_of((height, width, channels), self.pool)
        require(min(pooling.shape) > 0 and (not norm or norm.gain.shape == (channels,)), conv, x)
        groups = groups_of(count, height * width)

        # For col2im, each output is spread over its window: a 1×1 convolution.
        way_back = ((1, 1), (0, 0)) if ahead.folds_back else (conv.window, conv.padding_backwards)
        back = sweep_of((count, height, width, channels), *way_back, (1, 1))
        # Every step's array for one group fits in this much.
        longest_line = max(conv.inputs, channels) * (width + 2 * conv.window[1])
        if ahead.folds_back:
            longest_line = max(longest_line, ahead.unfolded_shape[1], width * len(ahead.window))
        room = int(groups[1]) * max(ahead.unfolded_shape[0], back.unfolded_shape[0]) * longest_line
        spaces = self.space("work", self.cores.count, 3, -(-room // 16) * 16)

        unfolded = self.space("unfolded", count, math.prod(ahead.unfolded_shape))
        picked = z = self.space("z", count, height * width, channels)
        if self.pool != (1, 1):
            picked = self.space("picked", count, len(pooling.corners), channels)
        return ahead, back, block.Batch(groups, pooling, unfolded, z, picked, spaces)


def _moments(norm: BatchNormLayer, of_pictures: Array) -> tuple[Array, Array]:
    """Return a batch's mean and variance from those of its pictures, and let `norm` track them."""
    mean, variance = of_pictures.sum(axis=0) / len(of_pictures)
    between = of_pictures[:, 0] - mean
    variance += np.einsum("nc,nc->c", between, between) / len(of_pictures)
    norm.track(mean, variance)
    return mean, variance
