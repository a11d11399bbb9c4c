"""A dense layer that skips zeros. Four fifths of a digit's picture is blank paper.

For each input, one integer has a bit for each example in which that input is not zero. Both passes
then go through the weights once, in order, visiting only those examples.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from numerink.nn.kernels.jit import kernel
from numerink.nn.kernels.simd import TWO_REGISTERS as LANES
from numerink.nn.kernels.simd import load_two_registers as load
from numerink.nn.kernels.simd import pointer, registers, store
from numerink.nn.layer import Array

GROUP = 64  # Examples to an integer.
VECTORS = 4  # So many fit the registers at once.
COLUMNS = VECTORS * LANES
FULLEST = 0.35  # With a larger share of non-zero inputs, `gemm` is quicker.
SAMPLE = 4096
ONE = np.uint64(1)


@kernel
def pays(x: Array, outputs: int) -> bool:
    """Tell whether a layer is wide enough for this, and its first inputs empty enough."""
    filled, sample = 0, x[:SAMPLE]
    for value in sample:
        filled += value != 0
    return outputs % COLUMNS == 0 and filled < FULLEST * len(sample)


@kernel
def forward(x: Array, count: int, filled: Array, w: Array, b: Array, y: Array) -> None:
    """Set y = x·w + b. This leaves the bits in `filled`, (groups, inputs), for the way back."""
    inputs, outputs, row = filled.shape[1], len(b), registers(load(w, 0, 0))
    filled[:] = 0
    for n in range(count):
        bits, bit = filled[n // GROUP], np.uint64(n % GROUP)
        values = pointer(x, n * inputs)
        for k in range(inputs):
            bits[k] |= np.uint64(values[k] != 0) << bit
        for column in range(0, outputs, LANES):
            store(y, n * outputs + column, LANES, load(b, column, LANES))
    for group in range(len(filled)):
        for k in range(inputs):
            for column in range(0, outputs, COLUMNS):
                for i in range(VECTORS):
                    row[i] = load(w, k * outputs + column + i * LANES, LANES)
                remaining = filled[group, k]
                while remaining:
                    example = group * GROUP + np.intp(trailing_zeros(remaining))
                    remaining &= remaining - ONE
                    value = pointer(x, k)[example * inputs]
                    out = pointer(y, example * outputs + column)
                    for i in range(VECTORS):
                        store(out, i * LANES, LANES, load(out, i * LANES, LANES) + value * row[i])


@kernel
def weight_gradient(x: Array, filled: Array, dy: Array, outputs: int, dw: Array) -> None:
    """Set dw = xᵀ·dy."""
    inputs, totals = filled.shape[1], registers(load(dy, 0, 0))
    for k in range(inputs):
        for column in range(0, outputs, COLUMNS):
            for i in range(VECTORS):
                totals[i] = load(dy, 0, 0)  # Zeros.
            for group in range(len(filled)):
                remaining = filled[group, k]
                while remaining:
                    example = group * GROUP + np.intp(trailing_zeros(remaining))
                    remaining &= remaining - ONE
                    value = pointer(x, k)[example * inputs]
                    for i in range(VECTORS):
                        totals[i] += value * load(dy, example * outputs + column + i * LANES, LANES)
            for i in range(VECTORS):
                store(dw, k * outputs + column + i * LANES, LANES, totals[i])
