"""Telling ink from paper, whatever the light."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Grey: TypeAlias = NDArray[np.uint8]
"""A picture of bytes, (height, width)."""
Ink: TypeAlias = NDArray[np.float32]
"""A float32 picture in which paper is 0 and the darkest ink is at most 1."""

FAINTEST_INK = 0.045  # The share of the paper's light that a mark must take away to count.
GRAIN_FACTOR = 4.75  # Ink stands this many times further from the paper than its grain does.
SMALLEST_HALVED = 400
_DIM_PAPER = 40  # Below this level, noise would pass for large shares of the light.


def resized(picture: Array, scale: float, halvings: Sequence[Array] = ()) -> Array:
    """Scale a picture. Shrinking averages, so that a hairline fades and does not vanish.

    Given its `halvings`, this starts from the smallest that is large enough.
    """
    size = tuple(max(1, round(side * scale)) for side in picture.shape[1::-1])
    *_, source = picture, *(half for n, half in enumerate(halvings, 1) if scale <= 0.5**n)
    return cv2.resize(source, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def halvings_of(picture: Array) -> list[Array]:
    """Halve a picture again and again, which is many times quicker than other shrinking."""
    halvings = []
    while min(picture.shape[:2]) > SMALLEST_HALVED:
        picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        halvings.append(picture)
    return halvings


def emboldened(picture: Array) -> Array:
    """Widen dark strokes by a seventieth of the picture."""
    return cv2.erode(picture, np.ones((min(picture.shape[:2]) // 70 | 1,) * 2, np.uint8))


def luminance(colour: Array) -> Grey:
    return np.asarray(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY))


def with_dark_ink(grey: Grey) -> Grey:
    return 255 - grey if has_light_ink(grey) else grey


def has_light_ink(grey: Grey) -> bool:
    """Tell whether a picture's strokes are lighter than what surrounds them."""
    small = resized(grey, min(1, 256 / max(grey.shape)))
    # Whatever lies around the sheet shows at the edges, so the middle counts most.
    middle = np.outer(*(np.hanning(side + 2)[1:-1] for side in small.shape)).astype(np.float32)
    # Fine writing shows in a small neighbourhood and fat strokes in a large one. Each has a vote.
    light, dark = np.array([_marks(small, max(small.shape) // n | 1, middle) for n in (16, 6, 2)]).T
    votes = (light - dark) / (light + dark + 0.25 * max(light + dark) + 1)
    return bool(votes.sum() > 0)


def _marks(grey: Grey, reach: int, weights: Array) -> list[float]:
    """Measure how much is light, and dark, for its place and too narrow for a sheet's corner."""
    usual, window = cv2.medianBlur(grey, reach), np.ones((reach // 2 | 1,) * 2, np.uint8)
    light = cv2.subtract(grey, np.maximum(usual, cv2.morphologyEx(grey, cv2.MORPH_OPEN, window)))
    dark = cv2.subtract(np.minimum(usual, cv2.morphologyEx(grey, cv2.MORPH_CLOSE, window)), grey)
    return [float(np.vdot(weights * marks * marks, marks)) for marks in (light, dark)]


def darkness(grey: Grey, widest_stroke: int) -> Ink:
    """Return the share of the paper's light that each pixel lacks. Shadows count as paper."""
    window = np.ones((widest_stroke | 1, widest_stroke | 1), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, window)
    # The blur spread the light a pixel over the edge of every shadow, which would look like a line.
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8)).astype(np.float32)
    return np.asarray(np.maximum(paper - grey, 0) / np.maximum(paper, _DIM_PAPER))


def inner_darkness(grey: Grey, widest_stroke: int) -> Ink:
    """Return `darkness`, taking whatever lies along an edge to go on beyond it, as a desk does."""
    margin = widest_stroke + 1
    ink = darkness(np.pad(grey, margin, mode="edge"), widest_stroke)
    return ink[margin:-margin, margin:-margin].copy()


def stroke_width(mask: Array) -> float:
    """Measure the strokes' mean width: a thin shape's area is half its outline times that."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) + 2 for outline in outlines)
    return float(2 * np.count_nonzero(mask) / max(length, 1))


def disc(diameter: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (max(1, round(diameter)),) * 2)


def cropped(ink: Array, level: float = 0.2) -> Array:
    """Return the smallest part that holds all ink above `level`."""
    x, y, width, height = cv2.boundingRect((ink > level).astype(np.uint8))
    return ink[y : y + height, x : x + width]
