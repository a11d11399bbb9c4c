"""One matrix product for every dense and convolutional pass, forwards and backwards.

    out[i, :] = bias + Σₖ a[rows[i] + terms[k]] · b[k, :]

The left matrix is never built: two tables of offsets find its elements in the flat array `a`. With
pixels as rows and the places in a window as terms, this is a convolution. Swapping the two tables
transposes the matrix, which gives the gradient of the weights.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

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
_ZEROS = np.zeros(TWO_REGISTERS, np.float32)

Lines: TypeAlias = tuple[Pointer, int]
"""Where the first line starts, and the stride to the next."""


@kernel
def product(
    a: Array, rows: Array, terms: Array, b: Array, columns: int, bias: Array, out: Array
) -> None:
    """Every array is flat, and `bias` may be empty."""
    for term in range(0, len(terms), BLOCK_TERMS):
        block = terms[term : term + BLOCK_TERMS]
        for row in range(0, len(rows), TILE_ROWS):
            column = 0
            while column < columns:
                # The first block adds to the bias, and each later one to the totals so far.
                start = (pointer(bias, column) if len(bias) else pointer(_ZEROS, 0)), 0
                own = pointer(out, column), columns
                left = pointer(a, 0), pointer(rows, 0), block
                right = pointer(b, term * columns + column), columns
                tile = row, len(rows) - 1, left, right, own if term else start, own
                # Told that all lanes count, the compiler drops the masks.
                if column + TWO_REGISTERS <= columns:
                    column += _tile(tile, TWO_REGISTERS, load_two_registers)
                elif column + LANES <= columns:
                    column += _tile(tile, LANES, load)
                else:
                    column += _tile(tile, columns - column, load)


@kernel
def shared_product(
    parts: Array, core: int, a: Array, rows: Array, terms: Array, b: Array, bias: Array, out: Array
) -> None:
    """`product`, as `Cores` runs it."""
    tiles, total, columns = -(-len(rows) // TILE_ROWS), parts[TOTAL], len(out) // len(rows)
    part = claim(parts)
    while part >= 0:
        first, last = tiles * part // total * TILE_ROWS, tiles * (part + 1) // total * TILE_ROWS
        product(a, rows[first:last], terms, b, columns, bias, out[first * columns :])
        part = finish_and_claim(parts)


@inline
def mix(
    matrix: Array, height: int, terms: tuple[int, int], lines: Lines, out: Lines, length: int
) -> None:
    """out[i] = Σₖ matrix[i, k]·lines[k], for `height` rows and a range of terms, at most 6 each."""
    (first, last), (start, stride) = terms, lines
    left = pointer(matrix, 0), pointer(_MULTIPLES[matrix.shape[1]], 0), _MULTIPLES[1, first:last]
    for column in range(0, length, LANES):
        right, own = (pointer(start, first * stride + column), stride), pointer(out[0], column)
        tile = 0, height - 1, left, right, (pointer(_ZEROS, 0), 0), (own, out[1])
        if column + LANES <= length:
            _tile(tile, LANES, load)
        else:
            _tile(tile, length - column, load)


@inline
def _tile(tile: tuple[Any, ...], count: int, load: Callable[..., Lanes]) -> int:
    """out = start + a·b, for six rows from `i0` on and `count` columns."""
    i0, final, (a, rows, terms), (b, b_stride), (start, start_stride), (out, out_stride) = tile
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
