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
from numerink.page import Cell, Outline, outline_of
from numerink.records import Reading
from numerink.vision.boxes import corners as corners_of
from numerink.vision.boxes import grown

Cropper: TypeAlias = Callable[[Reading], Image.Image | None]
"""Gives None where there is nothing to show."""

MARGIN = 0.12  # Of the box's shorter side: a lost sign or point often lies just outside it.
ROOM = np.array([1, 0.3, 1, 0.3])  # Round a writing's frame, in its heights, for a missed digit.


def cropper(open_page: Callable[[str, int], Scan]) -> Cropper:
    """Give a way to crop pages by file and number. Asked for in order, each is opened once."""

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


def round_its_writing(cell: Cell) -> Outline:
    """Return the part of a cell that is near its writing, since a large cell shows that tiny."""
    corners = np.array(cell.outline, float)
    sides = _sides_of(corners)
    if not cell.writings or not np.linalg.det(sides):
        return cell.outline
    frames = np.array([writing.frame for writing in cell.writings], float)
    points = corners_of(grown(frames, ROOM)).reshape(-1, 2)
    shares = (0.5 + (points - corners.mean(axis=0)) @ np.linalg.inv(sides)).clip(0, 1)
    (left, top), (right, bottom) = shares.min(axis=0), shares.max(axis=0)
    places = (left, top), (right, top), (right, bottom), (left, bottom)
    weights = [[(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y] for x, y in places]
    return tuple((round(x), round(y)) for x, y in weights @ corners)


def _sides_of(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the mean vectors along and down an outline."""
    first, second, third, fourth = corners
    along, down = second + third - first - fourth, third + fourth - first - second
    return np.array([along / 2, down / 2])
