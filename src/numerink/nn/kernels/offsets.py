"""The tables of offsets by which kernels walk through flat arrays."""

import math
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from numerink.nn.layer import Array

MOST_GROUPS = 16
SMALLEST_GROUP_PIXELS = 512
BAND_INPUTS, BAND_OUTPUTS = 6, 4
FEWEST_BANDED_CHANNELS = 8  # With fewer, mixing the rows costs more than it saves.
SLAB_VALUES = 32_768

Pair: TypeAlias = tuple[int, int]


class Sweep(NamedTuple):
    """A window's way over a batch of unfolded pictures; see convolution.py."""

    input_height: int
    shape: tuple[int, int]
    """Pixels of an output picture, down and across."""
    bands: int
    """In each picture; 0 for a plain convolution."""
    unfolded_shape: tuple[int, int]
    """Rows of an unfolded picture, and values in each."""
    margins: tuple[int, int]
    """Rows of zeros above a picture, and zeros to its left."""
    starts: Array
    window: Array
    run: int
    """How many values of a window lie side by side."""
    folds_back: bool
    """Whether outputs are so few that gradients go back by col2im, and not by a convolution."""


class Pooling(NamedTuple):
    """The pooling windows of one picture."""

    shape: tuple[int, int]
    corners: Array
    window: Array


class Slabs(NamedTuple):
    """How prediction cuts a convolution's output into runs of rows that stay in the cache."""

    sweep: Sweep
    pooling: Pooling
    """Like `sweep`, it takes a slab for a picture."""
    each: int
    """Slabs in a picture. The last may reach beyond it."""
    together: int
    """Slabs in one product."""
    top: int
    step: int
    """Rows of the input from one slab to the next."""


@lru_cache(maxsize=256)
def rows_and_terms(height: int, width: int) -> tuple[Array, Array]:
    """Return the tables of a plain matrix."""
    return _grid((height, width)), _grid((width, 1))


@lru_cache(maxsize=512)
def sweep_of(shape: tuple[int, ...], window: Pair, padding: Pair, stride: Pair) -> Sweep:
    count, height, width, channels = shape
    rows, line = height + 2 * padding[0], (width + 2 * padding[1]) * channels
    down = (rows - window[0]) // stride[0] + 1
    across = (line // channels - window[1]) // stride[1] + 1
    bands, run = 0, window[1] * channels
    folds_back = stride != (1, 1) or 2 * down <= height
    if window[0] == 3 and not folds_back and down >= 3 and channels >= FEWEST_BANDED_CHANNELS:
        bands = -(-down // BAND_OUTPUTS)
        rows = bands * BAND_INPUTS
        starts = _grid((count * bands, BAND_INPUTS * line), (across, channels))
    else:
        starts = _grid(
            (count, rows * line), (down, stride[0] * line), (across, stride[1] * channels)
        )
    places = _grid((1 if bands else window[0], line), (run, 1))
    margins = padding[0], padding[1] * channels
    return Sweep(
        height, (down, across), bands, (rows, line), margins, starts, places, run, folds_back
    )


@lru_cache(maxsize=256)
def pooling_of(shape: tuple[int, int, int], window: tuple[int, int]) -> Pooling:
    (height, width, channels), (rows, columns) = shape, window
    down, across, line = height // rows, width // columns, width * channels
    corners = _grid((down, rows * line), (across, columns * channels))
    return Pooling((down, across), corners, _grid((rows, line), (columns, channels)))


@lru_cache(maxsize=2048)
def slabs_of(
    shape: tuple[int, ...], w_shape: tuple[int, ...], padding: Pair, stride: Pair, pool: Pair
) -> tuple[Slabs, Pair]:
    """Return the slabs for pictures of this shape, and the height and width of their output."""
    (height, width, channels), (*window, _, outputs) = shape, w_shape
    down = (height + 2 * padding[0] - window[0]) // stride[0] + 1
    across = (width + 2 * padding[1] - window[1]) // stride[1] + 1
    line, unit = max(across * outputs, width * channels), math.lcm(BAND_OUTPUTS, pool[0])
    rows = max(1, min(down, max(1, SLAB_VALUES // line // unit) * unit))
    together = max(1, SLAB_VALUES // (rows * line))
    slab = together, (rows - 1) * stride[0] + window[0], width, channels
    sweep = sweep_of(slab, tuple(window), (0, padding[1]), stride)
    pooling = pooling_of((rows, across, outputs), pool)
    slabs = Slabs(sweep, pooling, -(-down // rows), together, padding[0], rows * stride[0])
    return slabs, (down // pool[0], across // pool[1])


@lru_cache(maxsize=256)
def groups_of(count: int, pixels: int) -> Array:
    """Return the bounds of the groups, largest first, in which a batch is taken.

    They depend on the batch alone, so that sums come out the same on any number of cores.
    """
    groups = MOST_GROUPS
    while groups > 1 and (groups > count or count * pixels < groups * SMALLEST_GROUP_PIXELS):
        groups //= 2
    return -(-np.arange(groups + 1, dtype=np.int64) * count // groups)


def _grid(*axes: tuple[int, int]) -> Array:
    """Return the offsets of a grid whose axes each have a (length, stride)."""
    steps = np.ix_(*(np.arange(length) * stride for length, stride in axes))
    return np.asarray(sum(steps), np.int64).ravel()
