"""Telling a sheet from the desk that it lies on."""

import cv2
import numpy as np

from numerink.vision.alignment import WIDEST_STROKE
from numerink.vision.ink import Array, Grey
from numerink.vision.stencil import blots_in, grown

EDGE = 0.1  # The light changes by this share at the sheet's edge, and more gently in a shadow.
DARKER = 0.85


def desk_around(grey: Grey, points: Array) -> Array:
    """Where a darker ground reaches in from the picture's edge. `points` are on the sheet."""
    light = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((WIDEST_STROKE,) * 2, np.uint8))
    change = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    _, regions = cv2.connectedComponents((change < EDGE * light).view(np.uint8), connectivity=4)
    x, y = points.T
    is_sheet = np.isin(regions, regions[y, x]) & (regions > 0)
    border, desk = np.ones_like(grey), np.zeros_like(grey)
    border[1:-1, 1:-1] = 0
    for blot in blots_in((light < DARKER * np.median(light[y, x])) & ~is_sheet):
        if blot.share_in(border):
            desk[blot.area] |= blot.mask
    return grown(desk, WIDEST_STROKE // 3) > 0
