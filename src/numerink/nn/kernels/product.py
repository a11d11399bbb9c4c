"""One matrix product for every dense and convolutional pass, forwards and backwards.

    out[i, :] = bias + Σₖ a[rows[i] + terms[k]] · b[k, :]

The left matrix is never built: two tables of offsets find its elements in the flat array `a`. With
pixels as rows and the places in a window as terms, this is a convolution. Swapping the two tables
transposes the matrix, which gives the gradient of the weights.
"""

from collections.abc import Callable

import numpy as np

from numerink.nn.kernels.cores import TOTAL, claim, finish_and_claim
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.lanes import (
    LANES,
    TWO_REGISTERS,
    Lanes,
    Pointer,
    load,
    load_two_registers,
    pointer,
    store,
)
from numerink.nn.layer import Array

TILE_ROWS = 6  # Twelve registers of running totals keep a core's multipliers busy.
BLOCK_TERMS = 160  # So many rows of `b` stay in the cache while every tile passes over them.
_MULTIPLES = np.outer(range(TILE_ROWS + 1), range(TILE_ROWS))


@kernel
def product(
    first: int, last: int, a: Array, rows: Array, terms: Array, b: Array, bias: Array, out: Array
) -> None:
    """Fill rows `first` to `last` of `out`. Every array is flat."""
    columns = len(bias)
    for term in range(0, len(terms), BLOCK_TERMS):
        block = terms[term : term + BLOCK_TERMS]
        # The first block adds to the bias, and each later one to the totals so far.
        start, start_stride = (pointer(out, 0), columns) if term else (pointer(bias, 0), 0)
        for row in range(first, last, TILE_ROWS):
            column = 0
            while column < columns:
                tile = (
                    row, last - 1, pointer(a, 0), pointer(rows, 0), block,
                    pointer(b, term * columns + column), columns,
                    pointer(start, column), start_stride, pointer(out, column), columns,
                )  # fmt: skip
                # Told that all lanes count, the compiler drops the masks.
                if column + TWO_REGISTERS <= columns:
                    column += _tile(*tile, TWO_REGISTERS, load_two_registers)
                elif column + LANES <= columns:
                    column += _tile(*tile, LANES, load)
                else:
                    column += _tile(*tile, columns - column, load)


@kernel
def shared_product(
    parts: Array, core: int, a: Array, rows: Array, terms: Array, b: Array, bias: Array, out: Array
) -> None:
    """`product` of all rows, as `Cores` runs it."""
    tiles, total = -(-len(rows) // TILE_ROWS), parts[TOTAL]
    part = claim(parts)
    while part >= 0:
        first, last = tiles * part // total * TILE_ROWS, tiles * (part + 1) // total * TILE_ROWS
        product(first, min(last, len(rows)), a, rows, terms, b, bias, out)
        part = finish_and_claim(parts)


@kernel
def mix(
    matrix: Pointer, height: int, width: int, first: int, last: int,
    lines: Pointer, stride: int, zeros: Array, out: Pointer, out_stride: int, length: int,
) -> None:  # fmt: skip
    """out[i] = Σₖ matrix[i, k]·lines[k] for k from `first` to `last`; the matrix is up to 6 × 6."""
    rows, terms = pointer(_MULTIPLES[width], 0), _MULTIPLES[1, first:last]
    for column in range(0, length, LANES):
        tile = (
            0, height - 1, matrix, rows, terms,
            pointer(lines, first * stride + column), stride,
            pointer(zeros, 0), 0, pointer(out, column), out_stride,
        )  # fmt: skip
        if column + LANES <= length:
            _tile(*tile, LANES, load)
        else:
            _tile(*tile, length - column, load)


@inline
def _tile(
    i0: int, final: int, a: Pointer, rows: Pointer, terms: Array, b: Pointer, b_stride: int,
    start: Pointer, start_stride: int, out: Pointer, out_stride: int, count: int,
    load: Callable[..., Lanes],
) -> int:  # fmt: skip
    # A tile that runs past the final row does that row several times over, to the same effect.
    i1, i2, i3 = min(i0 + 1, final), min(i0 + 2, final), min(i0 + 3, final)
    i4, i5 = min(i0 + 4, final), min(i0 + 5, final)
    a0, total0 = pointer(a, rows[i0]), load(start, i0 * start_stride, count)
    a1, total1 = pointer(a, rows[i1]), load(start, i1 * start_stride, count)
    a2, total2 = pointer(a, rows[i2]), load(start, i2 * start_stride, count)
    a3, total3 = pointer(a, rows[i3]), load(start, i3 * start_stride, count)
    a4, total4 = pointer(a, rows[i4]), load(start, i4 * start_stride, count)
    a5, total5 = pointer(a, rows[i5]), load(start, i5 * start_stride, count)
    for k in range(len(terms)):
        term, factors = terms[k], load(b, k * b_stride, count)
        total0 += a0[term] * factors
        total1 += a1[term] * factors
        total2 += a2[term] * factors
        total3 += a3[term] * factors
        total4 += a4[term] * factors
        total5 += a5[term] * factors
    store(out, i0 * out_stride, count, total0)
    store(out, i1 * out_stride, count, total1)
    store(out, i2 * out_stride, count, total2)
    store(out, i3 * out_stride, count, total3)
    store(out, i4 * out_stride, count, total4)
    store(out, i5 * out_stride, count, total5)
    return count
