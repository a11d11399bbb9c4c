"""The layers that treat an example as a picture: (batch, height, width, channels)."""

from dataclasses import InitVar, dataclass, field
from functools import reduce
from typing import final

import numpy as np

from numerink.nn.layer import Array, Backward, Layer, Mode, initial_weights


@final
@dataclass(eq=False)
class ConvLayer(Layer):
    """A dense layer applied to every `window` of the picture, after `padding` it with zeros.

    The window moves by `stride`. `w` is (window height, window width, inputs, outputs).
    """

    inputs: int
    outputs: int
    window: tuple[int, int] = (3, 3)
    padding: tuple[int, int] = (1, 1)
    rng: InitVar[np.random.Generator | None] = None
    stride: tuple[int, int] = field(default=(1, 1), kw_only=True)

    learnt = ("w", "b")

    def __post_init__(self, rng: np.random.Generator | None) -> None:
        if not all(0 <= pad < side for pad, side in zip(self.padding, self.window, strict=True)):
            raise ValueError(f"padding {self.padding} must be less than the window {self.window}")
        if min(self.stride) < 1:
            raise ValueError(f"the stride {self.stride} must be at least 1")
        self.w = initial_weights((*self.window, self.inputs, self.outputs), rng)
        self.b: Array = np.zeros(self.outputs, np.float32)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        down, across = self.stride
        every_window = _windows(x, self.window, self.padding)
        windows = every_window[:, ::down, ::across]
        y = _applied(self.w, windows)
        y += self.b

        def backward(dy: Array) -> Array:
            self.dw: Array = np.tensordot(windows, dy, axes=([0, 1, 2], [0, 1, 2]))
            self.db: Array = dy.sum(axis=(0, 1, 2))
            at_every_window = np.zeros((*every_window.shape[:3], self.outputs), dy.dtype)
            at_every_window[:, ::down, ::across] = dy
            # Each input reached the outputs around it, so its gradient is a convolution too.
            around = _windows(at_every_window, self.window, self.padding_backwards)
            return _applied(self.w_backwards, around)

        return y, backward

    @property
    def w_backwards(self) -> Array:
        """The weights turned half a circle, from outputs to inputs."""
        return self.w[::-1, ::-1].swapaxes(2, 3)

    @property
    def padding_backwards(self) -> tuple[int, int]:
        return self.window[0] - 1 - self.padding[0], self.window[1] - 1 - self.padding[1]


def _windows(x: Array, window: tuple[int, int], padding: tuple[int, int]) -> Array:
    """View `x` as (batch, height, width, window height, window width, channels)."""
    count, height, width, channels = x.shape
    top, left = padding
    padded = np.zeros((count, height + 2 * top, width + 2 * left, channels), x.dtype)
    padded[:, top : top + height, left : left + width] = x
    places = padded.shape[1] - window[0] + 1, padded.shape[2] - window[1] + 1
    # Moving within a window takes the same strides as moving the window.
    strides = padded.strides[:3] + padded.strides[1:]
    return np.ndarray((count, *places, *window, channels), x.dtype, padded, strides=strides)


def _applied(w: Array, windows: Array) -> Array:
    """Apply the weights by one GEMM, with a row for each window (im2col)."""
    matrix = w.reshape(-1, w.shape[3])
    return np.asarray(windows.reshape(-1, len(matrix)) @ matrix).reshape(*windows.shape[:3], -1)


@final
@dataclass(eq=False)
class MaxPoolLayer(Layer):
    """Max pooling, which keeps each `window`'s largest value and drops what fills no window."""

    window: tuple[int, int] = (2, 2)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        rows, columns = self.window
        height, width = x.shape[1] // rows * rows, x.shape[2] // columns * columns
        places = [
            np.s_[:, row:height:rows, column:width:columns]
            for row in range(rows)
            for column in range(columns)
        ]
        y = reduce(np.maximum, (x[place] for place in places))

        def backward(dy: Array) -> Array:
            dx = np.zeros(x.shape, dy.dtype)
            for place in places:
                won = x[place] == y
                dx[place] = dy * won
                dy = dy * ~won  # Of equal values, only the first counts.
            return dx

        return y, backward


@final
@dataclass(eq=False)
class PixelShuffleLayer(Layer):
    """An upsampling that deals each pixel's channels out over a `window` of pixels, row by row.

    After a 1×1 convolution, this is a learnt enlargement (Shi et al., 2016).
    """

    window: tuple[int, int] = (2, 2)

    def forward(self, x: Array, mode: Mode) -> tuple[Array, Backward]:
        (count, height, width, _), (rows, columns) = x.shape, self.window
        dealt = x.reshape(count, height, width, rows, -1).swapaxes(2, 3)
        y = dealt.reshape(count, height * rows, width * columns, -1)
        return y, lambda dy: dy.reshape(dealt.shape).swapaxes(2, 3).reshape(x.shape)
