"""Whether made-up writing can still be read once it is on paper.

A label that the picture does not show teaches only to guess. Above all, points that get lost would
teach the recogniser to suspect one wherever the paper is rough.
"""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.numbers import digits_of
from numerink.vision.boxes import HEIGHT, WIDTH, grown
from numerink.vision.crops import crop

LARGEST_POINT = 0.36  # In heights of the writing, as are these margins.
MARGINS = np.array([0.6, 0.4, 0.6, 0.4])
FAINTEST_POINT = 0.2  # Of the digits' contrast.


def points_in(is_inked: Array, height: float) -> Array:
    """Return the centres of the marks that are as small as a point, in writing `height` high."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(is_inked.view(np.uint8))
    sides, areas = stats[1:, 2:4].max(axis=1), stats[1:, 4]
    return np.asarray(centres[1:][(sides < LARGEST_POINT * height) & (areas > 2)] + 0.5)


def is_roomy(box: Array, text: str) -> bool:
    """Tell whether an entry's digits have a few pixels each, and are not squeezed into a blot."""
    return bool(box[WIDTH] > (len(digits_of(text)) - 1) * max(6.5, 0.45 * box[HEIGHT]))


def shows_points(picture: Array, box: Array, points: Array, is_light: bool) -> bool:
    """Tell whether points, in shares of their box, are darker than what else is at their level."""
    grey = crop(picture, grown(box, MARGINS), is_light)
    height = len(grey) / (1 + MARGINS[1] + MARGINS[3])
    left, top = (MARGINS[:2] * height).astype(int)
    ink = np.median(grey) - cv2.GaussianBlur(grey, (0, 0), 0.04 * height)
    least = FAINTEST_POINT * np.quantile(ink[top:-top, left:-left], 0.95)
    peaks = cv2.dilate(ink, np.ones((3, 3), np.uint8))
    places = points * (len(ink.T) - 2 * left, height) + (left, top)
    for x, y in places.astype(int).clip(0, np.subtract(ink.shape[::-1], 1)):
        beside = np.r_[peaks[y, : left // 2], peaks[y, -left // 2 :]]
        if peaks[y, x] - np.quantile(beside, 0.3) < least:
            return False
    return True
