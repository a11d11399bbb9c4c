"""Convolution, batch norm, ReLU and max pooling, in two passes each way.

Batch norm needs the whole batch's figures, which is why there are two. It keeps or reverses the
order of a channel's values, by the sign of its gain, so pooling can come before it:

    convolve            z = x ∗ w + b; each picture's mean and variance; picked = pool(z)
    activate            y = max((picked − mean)·scale + shift, floor)
    gate                passed = dy·scale where y is above the floor; the sums for gain and shift
    convolve_backwards  dz from passed; dw; dx

The large array z is then written once and read once, a few pictures at a time. Arrays of pictures
are (batch, pixels, channels), and `line` holds the mean, scale, shift and floor.
"""

from typing import NamedTuple

from numerink.nn.kernels.convolution import Convolution, apply, fold, unfold, weight_gradient
from numerink.nn.kernels.cores import claim, finish_and_claim
from numerink.nn.kernels.jit import inline, kernel
from numerink.nn.kernels.offsets import Pooling
from numerink.nn.kernels.simd import LANES, broadcast, load, store, where_equal, where_greater
from numerink.nn.layer import Array


class Batch(NamedTuple):
    """What the way forwards leaves for the way back."""

    groups: Array
    """The bounds of the groups of pictures, which are the parts that cores claim."""
    pooling: Pooling
    unfolded: Array
    z: Array
    picked: Array
    spaces: Array
    """Three working arrays for each core."""


class Gradients(NamedTuple):
    passed: Array
    through_batch: Array
    """The slope and the level of what reaches z through the batch's mean and variance."""
    dw: Array
    """Each group's own part."""
    dx: Array
    """Empty if it is not wanted."""


@kernel
def convolve(
    parts: Array, core: int, x: Array, conv: Convolution, batch: Batch, signs: Array, moments: Array
) -> None:
    groups, pooling, unfolded, z, picked, spaces = batch
    group = claim(parts)
    while group >= 0:
        start, stop = groups[group], groups[group + 1]
        for n in range(start, stop):
            unfold(conv.sweep, x[n], conv.sweep.margins[0], unfolded[n])
        own, out = unfolded[start:], z[start:]
        apply(conv, own.reshape(own.size), stop - start, spaces[core, 0], out.reshape(out.size))
        for n in range(start, stop):
            _measure(z[n], moments[n])
            if len(pooling.window) > 1:
                _pool(z[n], pooling, signs, picked[n])
        group = finish_and_claim(parts)


@kernel
def activate(parts: Array, core: int, picked: Array, line: Array, y: Array) -> None:
    _, pixels, channels = y.shape
    n = claim(parts)
    while n >= 0:
        for channel in range(0, channels, LANES):
            count = min(LANES, channels - channel)
            mean, scale = load(line, channel, count), load(line, channels + channel, count)
            shift = load(line, 2 * channels + channel, count)
            floor = load(line, 3 * channels + channel, count)
            for pixel in range(n * pixels, (n + 1) * pixels):
                at = pixel * channels + channel
                value = (load(picked, at, count) - mean) * scale + shift
                store(y, at, count, where_greater(value, floor, value, floor))
        n = finish_and_claim(parts)


@kernel
def gate(
    parts: Array, core: int, picked: Array, line: Array, dy: Array, passed: Array, sums: Array
) -> None:
    """Pass `dy` back through ReLU, and set sums[n] = (Σdy, Σdy·(picked − mean)) for picture n."""
    _, pixels, channels = dy.shape
    zero = broadcast(0)
    n = claim(parts)
    while n >= 0:
        for channel in range(0, channels, LANES):
            count = min(LANES, channels - channel)
            mean, scale = load(line, channel, count), load(line, channels + channel, count)
            shift = load(line, 2 * channels + channel, count)
            floor = load(line, 3 * channels + channel, count)
            total = weighted = zero
            for pixel in range(n * pixels, (n + 1) * pixels):
                at = pixel * channels + channel
                centred = load(picked, at, count) - mean
                gradient = where_greater(centred * scale + shift, floor, load(dy, at, count), zero)
                store(passed, at, count, gradient * scale)
                total += gradient
                weighted += gradient * centred
            store(sums, 2 * n * channels + channel, count, total)
            store(sums, (2 * n + 1) * channels + channel, count, weighted)
        n = finish_and_claim(parts)


@kernel
def convolve_backwards(
    parts: Array, core: int, conv: Convolution, back: Convolution, batch: Batch, found: Gradients
) -> None:
    groups, pooling, unfolded, z, picked, spaces = batch
    passed, through_batch, dw, dx = found
    dz, around, space = spaces[core, 0], spaces[core, 1], spaces[core, 2]
    size, (rows, line) = z[0].size, back.sweep.unfolded_shape
    group = claim(parts)
    while group >= 0:
        start, count = groups[group], groups[group + 1] - groups[group]
        for n in range(start, start + count):
            _unpool(z[n], through_batch, pooling, picked[n], passed[n], dz[(n - start) * size :])
        own = unfolded[start:]
        weight_gradient(conv, own.reshape(own.size), count, dz, space, dw[group])
        out = dx[start * len(dx) // len(z) :]
        if len(dx) and conv.sweep.folds_back:
            apply(back, dz, count, space, space)
            fold(conv.sweep, space, count, around, out)
        elif len(dx):
            for n in range(count):
                picture = dz[n * size : (n + 1) * size]
                unfold(back.sweep, picture, back.sweep.margins[0], around[n * rows * line :])
            apply(back, around, count, space, out)
        group = finish_and_claim(parts)


@inline
def _measure(z: Array, moments: Array) -> None:
    """Measure one picture's mean and variance."""
    pixels, channels = z.shape
    for channel in range(0, channels, LANES):
        count = min(LANES, channels - channel)
        origin = load(z, channel, count)  # Far from zero, the variance would be lost to rounding.
        total = squares = broadcast(0)
        for pixel in range(pixels):
            difference = load(z, pixel * channels + channel, count) - origin
            total += difference
            squares += difference * difference
        share = broadcast(1 / pixels)
        drift = total * share
        store(moments, channel, count, origin + drift)
        store(moments, channels + channel, count, squares * share - drift * drift)


@inline
def _pool(z: Array, pooling: Pooling, signs: Array, picked: Array) -> None:
    channels, window = z.shape[1], pooling.window
    for channel in range(0, channels, LANES):
        count = min(LANES, channels - channel)
        sign = load(signs, channel, count)
        for pixel in range(len(pooling.corners)):
            corner = pooling.corners[pixel] + channel
            best = load(z, corner, count) * sign
            for place in range(1, len(window)):
                value = load(z, corner + window[place], count) * sign
                best = where_greater(value, best, value, best)
            store(picked, pixel * channels + channel, count, best * sign)


@inline
def _unpool(
    z: Array, through_batch: Array, pooling: Pooling, picked: Array, passed: Array, dz: Array
) -> None:
    """Set dz = z·through_batch[0] + through_batch[1], plus what passed where z was picked."""
    (pixels, channels), window, zero = z.shape, pooling.window, broadcast(0)
    for channel in range(0, channels, LANES):
        count = min(LANES, channels - channel)
        slope = load(through_batch, channel, count)
        level = load(through_batch, channels + channel, count)
        if len(pooling.corners) * len(window) < pixels:  # Some pixels are in no window.
            for pixel in range(pixels):
                at = pixel * channels + channel
                store(dz, at, count, load(z, at, count) * slope + level)
        for pixel in range(len(pooling.corners)):
            best = load(picked, pixel * channels + channel, count)
            gradient = load(passed, pixel * channels + channel, count)
            for place in range(len(window)):
                at = pooling.corners[pixel] + window[place] + channel
                value = load(z, at, count)
                share = where_equal(value, best, gradient, zero)
                gradient = gradient - share  # Of equal values, only the first counts.
                store(dz, at, count, value * slope + level + share)
