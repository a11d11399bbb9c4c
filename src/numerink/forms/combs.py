"""Fields that have a box for each digit."""

import cv2
import numpy as np

from numerink.forms.areas import part_of
from numerink.vision.ink import Array, Grey

# In heights of the writing:
TICK = 0.3  # The least that a wall rises from the foot of its field.
WIDTHS = 0.6, 3
FAINTEST_WALL = 12  # In levels of ink.
UNEVEN = 1.35  # How much wider than the narrowest box the widest may be.
CLEAR = 3  # Pixels from the middle of a line.


def digit_boxes(area: Array, inks: list[Grey], size: float) -> Array:
    """Return the boxes that walls part a field into, or none.

    A wall must be in all the `inks`, so that it is nobody's handwriting.
    """
    left, top, right, bottom = np.rint(area)
    foot = np.array([left, bottom - CLEAR - max(2, TICK * size), right, bottom - CLEAR])
    is_wall = np.all([_walls_in(part_of(ink, foot)) for ink in inks], axis=0)
    edges = np.flatnonzero(np.diff(np.r_[True, is_wall, True])).reshape(-1, 2) + left
    edges = edges[edges[:, 1] - edges[:, 0] > WIDTHS[0] * size]
    widths = edges[:, 1] - edges[:, 0]
    if len(edges) < 2 or widths.max() > min(UNEVEN * widths.min(), WIDTHS[1] * size):
        return np.empty((0, 4))
    return np.array([(start, top + CLEAR, end, bottom - CLEAR) for start, end in edges])


def _walls_in(foot: Grey) -> Array:
    profile = np.median(foot, axis=0).astype(np.uint8)[None]
    ridges = cv2.morphologyEx(profile, cv2.MORPH_TOPHAT, np.ones((1, 9), np.uint8))
    return np.asarray(cv2.dilate(ridges, np.ones((1, 3), np.uint8))[0] > FAINTEST_WALL)
