"""Choosing what shows through a transparent picture.

No one colour will do. White hides white ink, and anything but the paper's own colour turns the
transparent corners of a scan into marks.
"""

import cv2
import numpy as np
from PIL import Image, ImageStat

_BACKDROP_GREYS = (255, 0, 128)  # In order of preference.
_CLEAR_CONTRAST = 48  # Grey levels.
_TOLERABLE_LOSS = 0.1  # The share of the ink, such as its fringe, that may match the backdrop.
_SHEET_SOLIDITY = 0.9  # A sheet fills this much of its convex hull; strokes fill far less.


def flatten(picture: Image.Image) -> Image.Image:
    """Lay the picture on a backdrop that keeps ink visible and paper plain, in mode "RGB"."""
    if picture.mode == "La":
        picture = picture.convert("LA")
    if picture.mode != "RGBA":
        picture = picture.convert("RGBA")
    alpha = picture.getchannel("A")
    clearest, densest = ImageStat.Stat(alpha).extrema[0]
    if clearest == densest:
        return picture.convert("RGB")

    visible = alpha.point(lambda opacity: 255 * (opacity >= 0.9 * densest))
    greys = picture.convert("L").histogram(visible)
    if _is_sheet(visible, greys):
        backdrop = tuple(ImageStat.Stat(picture, visible).median[:3])
    else:
        backdrop = (_contrasting_grey(greys),) * 3
    flat = Image.new("RGB", picture.size, backdrop)
    flat.paste(picture, mask=alpha)
    return flat


def _is_sheet(visible: Image.Image, greys: list[int]) -> bool:
    """Tell whether the visible part is paper, written on or blank, rather than the ink itself."""
    outlines, _ = cv2.findContours(np.asarray(visible), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(np.concatenate(outlines))
    _, _, width, height = cv2.boundingRect(hull)
    area, whole = sum(greys), visible.width * visible.height
    is_solid = area >= _SHEET_SOLIDITY * cv2.contourArea(hull)
    is_upright_stroke = height > 3 * width and area < whole / 4
    has_marks = bool(np.ptp(np.flatnonzero(greys)) >= _CLEAR_CONTRAST)
    # A page turned by 45 degrees still reaches every edge and covers about half of its picture.
    fills_picture = len(outlines) == 1 and width * height > 0.9 * whole and area > 0.45 * whole
    return is_solid and not is_upright_stroke and (has_marks or fills_picture)


def _contrasting_grey(greys: list[int]) -> int:
    """Choose the backdrop that hides least of the ink whose histogram is `greys`."""

    def loss(backdrop: int) -> float:
        hidden = greys[max(backdrop - _CLEAR_CONTRAST, 0) : backdrop + _CLEAR_CONTRAST]
        return max(sum(hidden) / sum(greys), _TOLERABLE_LOSS)

    return min(_BACKDROP_GREYS, key=loss)
