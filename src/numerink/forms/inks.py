"""The ink of a flat page, in levels from 0 for bare paper to 255 for black."""

import cv2
import numpy as np

from numerink.forms.areas import padded, part_of
from numerink.vision.ink import Array, Grey, darkness

# In pixels of the flat form:
WIDEST_STROKE = 15
STROKE = 12  # The area of the least digit.
SLIP = 5  # How far the same print may lie apart on two aligned pages.
DARKER = 1.5  # And how many times darker it may be than the rest would suggest.
FAINTEST = 10


def ink_of(grey: Grey, scale: float = 1) -> Grey:
    """Return a page's ink as bytes. `scale` is the picture's to the form."""
    ink = darkness(grey, round(WIDEST_STROKE * scale))
    return np.asarray(255 * np.maximum(ink - np.median(ink[::4, ::4]), 0), np.uint8)


def ink_beyond(ink: Grey, other: Grey, contrast: float, slip: int = SLIP) -> Grey:
    """Return the ink that another page lacks, whose print is `contrast` times paler."""
    spread = cv2.dilate(other, np.ones((slip, slip), np.uint8))
    return np.asarray(cv2.addWeighted(ink, 1, spread, -DARKER * contrast, 0))


def strengths_in(ink: Grey, boxes: Array) -> Array:
    """Return the level of the darkest stroke in each box. A speck is none."""
    parts = (np.sort(part_of(ink, rectangle), axis=None) for rectangle in padded(boxes, 0.1))
    return np.array([part[-STROKE:].min(initial=255) for part in parts], float)
