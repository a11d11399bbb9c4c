"""Readings that no paper gave, and a page reader that needs no model."""

import os
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from numerink.reader.settings import Settings
from numerink.records import Reading, Status

CRASHES, RAISES, HANGS, SLOW = 251, 252, 253, 254
"""Shades on which the stand-in reader misbehaves."""


def reading(text, row=1, column=1, table=1, file="a.jpg", page=1, **rest):
    """`12?` is doubtful, `w` is words, `-` is a dash, and nothing is blank."""
    status, reason = Status.OK, None
    if text.endswith("?"):
        text, status, reason = text[:-1], Status.REVIEW, "is not clear"
    elif text in ("w", "-"):
        text, status, reason = "", Status.OTHER, "dash" if text == "-" else "not a number"
    elif not text:
        status = Status.BLANK
    box = 100 * column, 40 * row, 100 * column + 100, 40 * row + 40
    return Reading(file, page, table, row, column, text, 0.9, status, box, reason, **rest)


def grid(*rows, **rest):
    """A table from rows such as `12|7?||w`."""
    return [
        reading(text, row, column, **rest)
        for row, line in enumerate(rows, start=1)
        for column, text in enumerate(line.split("|"), start=1)
    ]


def error(file):
    return Reading(file, None, None, None, None, "", 0, Status.ERROR, None, None, f"{file}: bad")


def save_shades(path, *shades):
    """A file with a plain grey page for each shade."""
    first, *others = (Image.new("L", (40, 30), shade) for shade in shades)
    first.save(path, **{"save_all": True, "append_images": others} if others else {})
    return str(path)


class ShadeReader:
    """Reads a page's shade as its number."""

    def read(self, picture, file, page):
        shade = picture.convert("L").getpixel((picture.width // 2, picture.height // 2))
        if shade == CRASHES:
            os._exit(1)
        if shade == RAISES:
            raise MemoryError
        time.sleep({HANGS: 600, SLOW: 0.2}.get(shade, 0))
        return [reading(str(shade), table=None, file=file, page=page)]


@dataclass(frozen=True)
class ShadeSettings(Settings):
    model: Path = Path(__file__)

    def page_reader(self):
        return ShadeReader()
