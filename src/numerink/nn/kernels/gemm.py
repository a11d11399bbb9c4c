"""One matrix product (GEMM) for every dense and convolutional pass, forwards and backwards.

    out[i, :] = bias + Σₖ a[rows[i] + terms[k]] · b[k, :]

The left matrix is never built: two tables of offsets find its elements in the flat array `a`. With
pixels as rows and the places in a window as terms, this is a convolution with no im2col. Swapping
the two tables transposes the matrix, which gives the gradient of the weights.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from numerink.nn.kernels.cores import TOTAL, claim, finish_and_claim
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.simd import (
    LANES,
    TWO_REGISTERS,
    Pointer,
    Vector,
    load,
    load_two_registers,
    pointer,
    registers,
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
def gemm(
    a: Array, rows: Array, terms: Array, b: Array, columns: int, bias: Array, out: Array
) -> None:
    """Multiply, tile by tile. Every array is flat, and `bias` may be empty."""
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
def shared_gemm(
    parts: Array, core: int, a: Array, rows: Array, terms: Array, b: Array, bias: Array, out: Array
) -> None:
    """Run `gemm` on the parts of the rows that this core claims."""
    tiles, total, columns = -(-len(rows) // TILE_ROWS), parts[TOTAL], len(out) // len(rows)
    part = claim(parts)
    while part >= 0:
        first, last = tiles * part // total * TILE_ROWS, tiles * (part + 1) // total * TILE_ROWS
        gemm(a, rows[first:last], terms, b, columns, bias, out[first * columns :])
        part = finish_and_claim(parts)


@inline
def mix(
    matrix: Array, height: int, terms: tuple[int, int], lines: Lines, out: Lines, length: int
) -> None:
    """Set out[i] = Σₖ matrix[i, k]·lines[k], for up to 6 rows, `height`, and 6 terms."""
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
def _tile(tile: tuple[Any, ...], width: int, load: Callable[..., Vector]) -> int:
    """Set out = start + a·b for six rows from the first on, and return `width`, their columns.

    A tile that runs past the final row does that row several times over, to the same effect.
    """
    first, final, (a, rows, terms), (b, b_stride), (start, start_stride), (out, out_stride) = tile
    totals, lines = registers(load(b, 0, 0)), registers(a)
    for i in range(TILE_ROWS):
        row = min(first + i, final)
        totals[i], lines[i] = load(start, row * start_stride, width), pointer(a, rows[row])
    for k in range(len(terms)):
        term, factors = terms[k], load(b, k * b_stride, width)
        for i in range(TILE_ROWS):
            totals[i] += lines[i][term] * factors
    for i in range(TILE_ROWS):
        store(out, min(first + i, final) * out_stride, width, totals[i])
    return width
