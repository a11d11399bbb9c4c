"""A first dense layer that skips zeros. Four fifths of a digit's picture is blank paper.

For each input, one integer has a bit for each example in which that input is not zero. Both passes
then go through the weights once, in order, visiting only those examples.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.lanes import TWO_REGISTERS as LANES
from numerink.nn.kernels.lanes import load_two_registers as load
from numerink.nn.kernels.lanes import pointer, store
from numerink.nn.layer import Array

GROUP = 64  # Examples to an integer.
COLUMNS = 4 * LANES  # So many outputs fit the registers at once.
FULLEST = 0.35  # With a larger share of non-zero inputs, `product` is quicker.


@inline
def pays(sample: Array, outputs: int) -> bool:
    filled = 0
    for value in sample:
        filled += value != 0
    return outputs % COLUMNS == 0 and filled < FULLEST * len(sample)


@kernel
def forward(x: Array, count: int, filled: Array, w: Array, b: Array, y: Array) -> None:
    """y = x·w + b. Leaves the bits in `filled`, (groups, inputs), for `weight_gradient`."""
    inputs, outputs = filled.shape[1], len(b)
    filled[:] = 0
    for example in range(count):
        bits, values, bit = filled[example // GROUP], pointer(x, example * inputs), example % GROUP
        for k in range(inputs):
            bits[k] |= (values[k] != 0) << bit
        for column in range(0, outputs, LANES):
            store(y, example * outputs + column, LANES, load(b, column, LANES))
    for group in range(len(filled)):
        for k in range(inputs):
            for column in range(0, outputs, COLUMNS):
                row, remaining = pointer(w, k * outputs + column), filled[group, k]
                w0, w1 = load(row, 0, LANES), load(row, LANES, LANES)
                w2, w3 = load(row, 2 * LANES, LANES), load(row, 3 * LANES, LANES)
                while remaining:
                    example = group * GROUP + trailing_zeros(remaining)
                    remaining &= remaining - 1
                    value = pointer(x, k)[example * inputs]
                    out = pointer(y, example * outputs + column)
                    store(out, 0, LANES, load(out, 0, LANES) + value * w0)
                    store(out, LANES, LANES, load(out, LANES, LANES) + value * w1)
                    store(out, 2 * LANES, LANES, load(out, 2 * LANES, LANES) + value * w2)
                    store(out, 3 * LANES, LANES, load(out, 3 * LANES, LANES) + value * w3)


@kernel
def weight_gradient(x: Array, filled: Array, dy: Array, outputs: int, dw: Array) -> None:
    """dw = xᵀ·dy"""
    inputs = filled.shape[1]
    for k in range(inputs):
        for column in range(0, outputs, COLUMNS):
            total0 = total1 = total2 = total3 = load(dy, 0, 0)  # Zeros.
            for group in range(len(filled)):
                remaining = filled[group, k]
                while remaining:
                    example = group * GROUP + trailing_zeros(remaining)
                    remaining &= remaining - 1
                    value = pointer(x, k)[example * inputs]
                    row = pointer(dy, example * outputs + column)
                    total0 += value * load(row, 0, LANES)
                    total1 += value * load(row, LANES, LANES)
                    total2 += value * load(row, 2 * LANES, LANES)
                    total3 += value * load(row, 3 * LANES, LANES)
            out = pointer(dw, k * outputs + column)
            store(out, 0, LANES, total0)
            store(out, LANES, LANES, total1)
            store(out, 2 * LANES, LANES, total2)
            store(out, 3 * LANES, LANES, total3)
