"""Convolution as matrix products, in half the multiplications where the window is 3 rows high.

For those windows this uses Winograd's F(4, 3) down the picture. A band of 6 input rows is mixed
into 6 others, each is convolved with one row of mixed weights, and the 6 results are mixed into 4
output rows: 6 row convolutions in place of 12. Other windows take one plain GEMM.

Arrays are flat, and start at the first of `count` pictures.
"""

from typing import NamedTuple

import numpy as np

from numerink.nn.kernels.gemm import gemm, mix
from numerink.nn.kernels.jit import kernel
from numerink.nn.kernels.offsets import BAND_INPUTS, BAND_OUTPUTS, Sweep
from numerink.nn.kernels.simd import pointer
from numerink.nn.layer import Array
from numerink.nn.steppers import aligned_zeros

# Polynomials evaluated at 0, 1, −1, 2, −2 and infinity (Lavin and Gray, 2016).
INPUT_MIX = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
WEIGHT_MIX = np.array(
    [[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float32
) / np.float32(24)
OUTPUT_MIX = np.array(
    [[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32
)
GRADIENT_MIX = OUTPUT_MIX.T.copy()
CARRIES_BIAS = 1  # This product reaches every output row with a factor of one.


class Convolution(NamedTuple):
    sweep: Sweep
    w: Array
    """From `weights_for`."""
    outputs: int
    b: Array
    """May be empty."""


def weights_for(is_banded: bool, w: Array) -> Array:
    """Return `w` as `apply` takes it."""
    w = WEIGHT_MIX @ w.reshape(3, -1) if is_banded else w
    aligned = aligned_zeros(w.size)
    aligned.reshape(w.shape)[...] = w
    return aligned


def weight_gradient_from(sweep: Sweep, gradient: Array) -> Array:
    """Return the gradient of `w`, from that of the weights which `apply` took."""
    return WEIGHT_MIX.T @ gradient.reshape(BAND_INPUTS, -1) if sweep.bands else gradient


@kernel
def unfold(sweep: Sweep, picture: Array, top: int, unfolded: Array) -> None:
    """Frame one picture in zeros, `top` rows of them above it, and mix its bands.

    A negative `top` starts that many rows down the picture.
    """
    (rows, line), left = sweep.unfolded_shape, sweep.margins[1]
    inside = line - 2 * left
    height = len(picture) // inside
    for row in range(rows):
        out, source = pointer(unfolded, row * line), pointer(picture, (row - top) * inside)
        for place in range(left):
            out[place] = out[left + inside + place] = 0
        if not sweep.bands:
            for place in range(inside):
                out[left + place] = source[place] if top <= row < top + height else np.float32(0)
    for band in range(sweep.bands):
        first = band * BAND_OUTPUTS - top
        within = max(0, -first), max(0, min(BAND_INPUTS, height - first))
        lines = pointer(picture, first * inside), inside
        mixed = pointer(unfolded, band * BAND_INPUTS * line + left), line
        mix(INPUT_MIX, BAND_INPUTS, within, lines, mixed, inside)


@kernel
def apply(conv: Convolution, unfolded: Array, count: int, space: Array, out: Array) -> None:
    """Set out = x ∗ w + b, for `count` unfolded pictures."""
    sweep, w, outputs, b = conv
    (down, across), line = sweep.shape, sweep.unfolded_shape[1]
    starts = sweep.starts[: count * (sweep.bands or down) * across]
    if not sweep.bands:
        gemm(unfolded, starts, sweep.window, w, outputs, b, out)
        return
    each, out_line = len(starts) * outputs, across * outputs
    for i in range(BAND_INPUTS):
        row_w, bias = w[i * len(w) // BAND_INPUTS :], b if i == CARRIES_BIAS else b[:0]
        gemm(unfolded[i * line :], starts, sweep.window, row_w, outputs, bias, space[i * each :])
    for band in range(count * sweep.bands):
        n, first = band // sweep.bands, band % sweep.bands * BAND_OUTPUTS
        lines = pointer(space, band * out_line), each
        mixed = pointer(out, (n * down + first) * out_line), out_line
        mix(OUTPUT_MIX, min(BAND_OUTPUTS, down - first), (0, BAND_INPUTS), lines, mixed, out_line)


@kernel
def weight_gradient(
    conv: Convolution, unfolded: Array, count: int, dz: Array, space: Array, dw: Array
) -> None:
    """Set `dw` to the gradient of the weights that `apply` took."""
    sweep, outputs, no_bias = conv.sweep, conv.outputs, conv.b[:0]
    (down, across), line = sweep.shape, sweep.unfolded_shape[1]
    starts = sweep.starts[: count * (sweep.bands or down) * across]
    if not sweep.bands:
        gemm(unfolded, sweep.window, starts, dz, outputs, no_bias, dw)
        return
    each, out_line = len(starts) * outputs, across * outputs
    for band in range(count * sweep.bands):
        n, first = band // sweep.bands, band % sweep.bands * BAND_OUTPUTS
        lines = pointer(dz, (n * down + first) * out_line), out_line
        mixed = pointer(space, band * out_line), each
        mix(GRADIENT_MIX, BAND_INPUTS, (0, min(BAND_OUTPUTS, down - first)), lines, mixed, out_line)
    for i in range(BAND_INPUTS):
        rows, row_dw = unfolded[i * line :], dw[i * len(dw) // BAND_INPUTS :]
        gemm(rows, sweep.window, starts, space[i * each :], outputs, no_bias, row_dw)


@kernel
def fold(sweep: Sweep, windows: Array, count: int, framed: Array, x: Array) -> None:
    """Add a row of `windows` to each window of the pictures (col2im), and take off their frames."""
    height, (rows, line), (top, left) = sweep.input_height, sweep.unfolded_shape, sweep.margins
    inside, size = line - 2 * left, len(sweep.window)
    framed[: count * rows * line] = 0
    for position in range(count * sweep.shape[0] * sweep.shape[1]):
        for first in range(0, size, sweep.run):
            source = pointer(windows, position * size + first)
            out = pointer(framed, sweep.starts[position] + sweep.window[first])
            for place in range(sweep.run):
                out[place] += source[place]
    for row in range(count * height):
        source = pointer(framed, (row // height * rows + top + row % height) * line + left)
        out = pointer(x, row * inside)
        for place in range(inside):
            out[place] = source[place]
