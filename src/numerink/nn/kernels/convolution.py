"""Convolution as matrix products, in half the multiplications where the window is 3 rows high.

For those windows this uses Winograd's F(4, 3) down the picture. A band of 6 input rows is mixed
into 6 others, each is convolved with one row of mixed weights, and the 6 results are mixed into 4
output rows: 6 row convolutions in place of 12. Other windows take one plain product.

Arrays are flat, and start at the first of `count` pictures.
"""

import numpy as np

from numerink.nn.kernels.jit import kernel, not_literal
from numerink.nn.kernels.lanes import pointer
from numerink.nn.kernels.offsets import BAND_INPUTS, BAND_OUTPUTS, Sweep
from numerink.nn.kernels.product import mix, product
from numerink.nn.layer import Array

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


def weights_for(sweep: Sweep, w: Array) -> Array:
    """`w` as `apply` takes it."""
    w = np.ascontiguousarray(w, np.float32)
    return (WEIGHT_MIX @ w.reshape(3, -1) if sweep.bands else w).ravel()


def weight_gradient_from(sweep: Sweep, gradient: Array) -> Array:
    """The gradient of `w`, from that of `weights_for(sweep, w)`."""
    return WEIGHT_MIX.T @ gradient.reshape(BAND_INPUTS, -1) if sweep.bands else gradient


@kernel
def unfold(x: Array, count: int, sweep: Sweep, zeros: Array, unfolded: Array) -> None:
    """Frame the pictures in zeros, and mix their bands."""
    height, (rows, line), (top, left) = sweep.input_height, sweep.unfolded_shape, sweep.margins
    inside, six = line - 2 * left, not_literal(BAND_INPUTS)
    for n in range(count):
        for row in range(rows):
            out = pointer(unfolded, (n * rows + row) * line)
            for place in range(left):
                out[place] = out[left + inside + place] = 0
            if not sweep.bands:
                within = top <= row < top + height
                source = (
                    pointer(x, (n * height + row - top) * inside) if within else pointer(zeros, 0)
                )
                for place in range(inside):
                    out[left + place] = source[place]
        for band in range(sweep.bands):
            first = band * BAND_OUTPUTS - top
            mix(
                pointer(INPUT_MIX, 0), six, six,
                max(0, -first), min(BAND_INPUTS, height - first),
                pointer(x, (n * height + first) * inside), inside, zeros,
                pointer(unfolded, (n * rows + band * BAND_INPUTS) * line + left), line, inside,
            )  # fmt: skip


@kernel
def apply(
    unfolded: Array, count: int, sweep: Sweep, w: Array, b: Array, zeros: Array,
    space: Array, out: Array,
) -> None:  # fmt: skip
    """out = x ∗ w + b"""
    (down, across), line, top = sweep.shape, sweep.unfolded_shape[1], not_literal(0)
    positions, out_line = count * (sweep.bands or down) * across, across * len(b)
    if not sweep.bands:
        product(top, positions, unfolded, sweep.starts, sweep.window, w, b, out)
        return
    each, six = positions * len(b), not_literal(BAND_INPUTS)
    for i in range(BAND_INPUTS):
        row_w, bias = w[i * len(w) // BAND_INPUTS :], b if i == CARRIES_BIAS else zeros[: len(b)]
        rows = unfolded[i * line :]
        product(top, positions, rows, sweep.starts, sweep.window, row_w, bias, space[i * each :])
    for band in range(count * sweep.bands):
        n, first = band // sweep.bands, band % sweep.bands * BAND_OUTPUTS
        mix(
            pointer(OUTPUT_MIX, 0), min(BAND_OUTPUTS, down - first), six, top, six,
            pointer(space, band * out_line), each, zeros,
            pointer(out, (n * down + first) * out_line), out_line, out_line,
        )  # fmt: skip


@kernel
def weight_gradient(
    unfolded: Array, count: int, sweep: Sweep, dz: Array, outputs: int, zeros: Array,
    space: Array, dw: Array,
) -> None:  # fmt: skip
    """The gradient of the weights that `apply` took."""
    (down, across), line, top = sweep.shape, sweep.unfolded_shape[1], not_literal(0)
    starts, window = sweep.starts[: count * (sweep.bands or down) * across], sweep.window
    if not sweep.bands:
        product(top, len(window), unfolded, window, starts, dz, zeros[:outputs], dw)
        return
    each, out_line = len(starts) * outputs, across * outputs
    six, four = not_literal(BAND_INPUTS), not_literal(BAND_OUTPUTS)
    for band in range(count * sweep.bands):
        n, first = band // sweep.bands, band % sweep.bands * BAND_OUTPUTS
        mix(
            pointer(GRADIENT_MIX, 0), six, four, top, min(BAND_OUTPUTS, down - first),
            pointer(dz, (n * down + first) * out_line), out_line, zeros,
            pointer(space, band * out_line), each, out_line,
        )  # fmt: skip
    for i in range(BAND_INPUTS):
        rows, row_dw = unfolded[i * line :], dw[i * len(dw) // BAND_INPUTS :]
        product(top, len(window), rows, window, starts, space[i * each :], zeros[:outputs], row_dw)


@kernel
def fold(windows: Array, count: int, sweep: Sweep, framed: Array, x: Array) -> None:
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
