"""A clean blank form, from what some aligned copies of it share."""

from collections.abc import Sequence

import cv2
import numpy as np

from numerink.vision.ink import Array, resized

WIDEST_PRINT = 0.05  # Of the longer side. What is dark and wider than this is a shadow or the desk.
COARSE = 4


def _evenly_lit(picture: Array) -> Array:
    """Return a colour picture of a sheet as a scanner would give it, on white paper."""
    small = resized(picture, 1 / COARSE)
    window = np.ones((round(WIDEST_PRINT * max(small.shape)) | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.blur(small, (3, 3)), cv2.MORPH_CLOSE, window)
    paper = cv2.resize(np.maximum(paper, 40), picture.shape[1::-1])
    return np.asarray(cv2.divide(picture, paper, scale=250))


def blank_of(copies: Sequence[Array]) -> Array:
    """Return the median of each pixel or, of two, the lighter."""
    stack = np.stack([_evenly_lit(copy) for copy in copies], axis=-1)
    # NumPy sorts bytes by counting them if it is asked to be stable.
    return np.sort(stack, kind="stable")[..., len(copies) // 2].copy()
