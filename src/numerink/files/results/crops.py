"""The piece of paper behind a reading."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray
from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.page import outline_of
from numerink.records import Reading

Cropper: TypeAlias = Callable[[Reading], Image.Image | None]
"""Gives None where there is nothing to show."""

MARGIN = 0.12  # Of the box's shorter side: a lost sign or point often lies just outside it.


def cropper(open_page: Callable[[str, int], Scan]) -> Cropper:
    """Crops from pages that are opened by file and number, each once if asked for in order."""

    @lru_cache(maxsize=1)
    def picture_of(file: str, number: int) -> Image.Image | None:
        try:
            return open_page(file, number).picture
        except InputError:  # Its readings are still good if a file has gone since.
            return None

    def crop(reading: Reading) -> Image.Image | None:
        picture = picture_of(reading.file, reading.page or 1)
        return picture and crop_of(picture, reading)

    return crop


def crop_of(picture: Image.Image, reading: Reading) -> Image.Image | None:
    """Return the reading's place with a little around it, upright and level."""
    if not reading.box:
        return None
    outline = reading.outline or outline_of(reading.box, reading.rotation)
    corners = np.array(outline, float)
    along, down = _sides_of(corners)
    if not (along.any() and down.any()):
        return None
    margin = round(MARGIN * min(norm(along), norm(down)))
    outwards = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ [
        along / norm(along),
        down / norm(down),
    ]
    corners = (corners + margin * outwards).clip(0, picture.size)
    width, height = (round(norm(side)) for side in _sides_of(corners))
    if not (width and height):
        return None
    anticlockwise = corners[[0, 3, 2, 1]].ravel().tolist()
    return picture.transform(
        (width, height), Image.Transform.QUAD, anticlockwise, Image.Resampling.BICUBIC
    )


def _sides_of(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the mean vectors along and down an outline."""
    first, second, third, fourth = corners
    along, down = second + third - first - fourth, third + fourth - first - second
    return np.array([along / 2, down / 2])
