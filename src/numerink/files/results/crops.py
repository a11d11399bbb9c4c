"""The piece of paper behind a reading."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import Scan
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
    """The reading's box with a little around it, turned as it was read."""
    if not reading.box:
        return None
    left, top, right, bottom = reading.box
    margin = round(MARGIN * min(right - left, bottom - top))
    left, right = max(0, left - margin), min(picture.width, right + margin)
    top, bottom = max(0, top - margin), min(picture.height, bottom + margin)
    if left >= right or top >= bottom:
        return None
    # Whole quarter turns only: a slight tilt is easier on the eye than resampled strokes.
    return picture.crop((left, top, right, bottom)).rotate(
        90 * round(reading.rotation / 90), expand=True
    )
