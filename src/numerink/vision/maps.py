"""What the detector is shown, and the maps that it answers with."""

import cv2
import numpy as np

from numerink.vision.boxes import HEIGHT, WIDTH
from numerink.vision.ink import Array

STRIDE = 4
"""The network answers once for this many pixels each way."""
CORE, ACROSS, DOWN = slice(0, 4), slice(4, 8), slice(8, 12)
"""Logits for the four quarters of that square: the middle of writing, and ruling lines."""
HANDWRITTEN, NUMERIC, LIGHT, CONTINUED = range(12, 16)
"""Logits about the writing there: it is by hand, a number, lighter than its ground, and goes on
after a gap, as in the next digit box."""
LOG_HEIGHT, COS, SIN = 16, 17, 18
"""The last two are of twice its angle, which is the same for writing that is upside down."""
BINARY_MAPS, MAPS = 16, 19
USUAL_HEIGHT = 18  # LOG_HEIGHT is 0 for writing so many pixels high.
HEIGHTS = 4, 80
"""Writing that is lower or taller than this, in pixels, is left for another scale."""
# A box's core is shrunk so that neighbours stay apart (Zhou et al., 2017). In heights:
CORE_HEIGHT, CORE_INSET = 0.4, 0.25

_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 16)


def contrast(picture: Array) -> Array:
    """Return how each colour differs from its surroundings, whatever the light and the polarity."""
    difference: Array = cv2.LUT(picture, _LOGARITHMS)
    spare = cv2.blur(difference, (31, 31))
    difference -= spare
    # A root brings pencil nearer to black print. Fresh arrays would take longer than the sums.
    root = np.sqrt(np.add(np.abs(difference, out=spare), 0.04, out=spare), out=spare)
    difference /= root
    difference *= 2
    return np.asarray(difference)


def cores_of(boxes: Array) -> Array:
    cores, heights = boxes.copy(), boxes[:, HEIGHT]
    cores[:, HEIGHT] = CORE_HEIGHT * heights
    cores[:, WIDTH] = np.maximum(boxes[:, WIDTH] - 2 * CORE_INSET * heights, cores[:, HEIGHT])
    return cores


def fine(maps: Array, quarters: slice) -> Array:
    """Return one of the maps that have quarters, at half the picture's size."""
    rows, columns, _ = maps.shape
    squares = maps[..., quarters].reshape(rows, columns, 2, 2)
    return squares.swapaxes(1, 2).reshape(2 * rows, 2 * columns)
