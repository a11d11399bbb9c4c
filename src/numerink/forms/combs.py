"""Fields that have a box for each digit."""

import cv2
import numpy as np

from numerink.forms.areas import part_of
from numerink.vision.ink import Array, Grey

PITCHES = 0.8, 3.2  # In heights of the writing.
CLEAR, TICK, SLIP = 2, 5, 3  # Pixels: off the field's edge, the least wall, and how far amiss.
FAINTEST_WALL = 20.0  # In levels of ink.
AS_CLEAR = 0.7


def box_count(area: Array, inks: list[Grey], size: float) -> int:
    """Return how many boxes evenly spaced walls part a field into.

    The walls must be in all the `inks`, so that they are nobody's handwriting.
    """
    left, _, right, _ = area
    lines = np.array([_lines_in(part_of(ink, area)) for ink in inks])
    most, fewest = (right - left) / np.multiply(PITCHES, size)
    best, clearest = 1, FAINTEST_WALL
    for count in range(max(2, int(np.ceil(fewest))), int(most) + 1):
        edges = np.linspace(left, right, count + 1)
        walls = lines[:, (edges[1:-1] - left).astype(int)]
        strength = min(walls.min(axis=0).mean(), 2 * walls.max(axis=0).min())
        # Every second wall of four boxes is that of two.
        if strength > max(FAINTEST_WALL, AS_CLEAR * clearest):
            best, clearest = count, max(clearest, strength)
    return best


def _lines_in(field: Grey) -> Array:
    """Return how dark a line rises from the foot, or hangs from the top, near each column."""
    ridges = cv2.morphologyEx(field, cv2.MORPH_TOPHAT, np.ones((1, 7), np.uint8))
    ends = (np.median(rows[CLEAR : CLEAR + TICK], axis=0) for rows in (ridges, ridges[::-1]))
    return np.asarray(cv2.dilate(np.maximum(*ends)[None], np.ones((1, 2 * SLIP + 1)))[0])
