"""Fields that have a box for each digit."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.forms.areas import OUTWARDS, part_of
from numerink.forms.crosses import is_cross
from numerink.forms.inks import FAINTEST, STROKE
from numerink.vision.ink import Array, Grey

PITCHES = 0.8, 3.2  # In heights of the writing.
CLEAR, TICK, SLIP = 2, 5, 3  # Pixels: off the field's edge, the least wall, and how far amiss.
FAINTEST_WALL = 20.0  # In levels of ink.
AS_CLEAR = 0.7
PALEST_DIGIT = 0.2  # Of the darkest ink in its field.


class Comb(NamedTuple):
    boxes: Array
    are_inked: Array
    """For each box, whether there is handwriting between its walls."""
    are_crossed: Array
    """And whether that has the shape of a cross."""


def comb_of(area: Array, inks: list[Grey], new: Grey, size: float) -> Comb | None:
    """Return the boxes into which evenly spaced walls part a field, given the page's `new` ink.

    The walls must be in all the `inks`, so that they are nobody's handwriting.
    """
    if (count := _box_count(area, inks, size)) < 2:
        return None
    boxes, edges = np.tile(area, (count, 1)), np.linspace(area[0], area[2], count + 1)
    boxes[:, 0], boxes[:, 2] = edges[:-1], edges[1:]
    level = max(FAINTEST, PALEST_DIGIT * part_of(new, area).max())
    insides = (part_of(new, box - SLIP * OUTWARDS) for box in boxes)
    kinds = [(inked := (own > level).sum() >= STROKE, inked and is_cross(own)) for own in insides]
    return Comb(boxes, *np.transpose(kinds))


def _box_count(area: Array, inks: list[Grey], size: float) -> int:
    left, _, right, _ = area
    lines = np.array([_lines_in(part_of(ink, area)) for ink in inks])
    most, fewest = (right - left) / np.multiply(PITCHES, size)
    best, clearest = 1, FAINTEST_WALL
    for count in range(max(2, int(np.ceil(fewest))), int(most) + 1):
        # Six boxes have the walls of three, so only the others tell them apart.
        further = np.flatnonzero(np.arange(count) * best % count)
        walls = lines[:, (further * (right - left) / count).astype(int)]
        strength = min(walls.min(axis=0).mean(), 2 * walls.max(axis=0).min())
        if strength > max(FAINTEST_WALL, AS_CLEAR * clearest):
            best, clearest = count, max(clearest, strength)
    return best


def _lines_in(field: Grey) -> Array:
    """Return how dark a line rises from the foot, or hangs from the top, near each column."""
    ridges = cv2.morphologyEx(field, cv2.MORPH_TOPHAT, np.ones((1, 7), np.uint8))
    ends = (np.median(rows[CLEAR : CLEAR + TICK], axis=0) for rows in (ridges, ridges[::-1]))
    return np.asarray(cv2.dilate(np.maximum(*ends)[None], np.ones((1, 2 * SLIP + 1)))[0])
