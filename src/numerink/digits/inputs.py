"""One example from a picture or a text image, as a network takes it."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from numerink.digits.preparation import PictureInput, Preparation, RowInput, ink_scale
from numerink.errors import InputError
from numerink.files.datasets.dataset import picture_side
from numerink.files.datasets.tables import TABLE_SUFFIXES
from numerink.files.pictures import PictureSource, open_picture
from numerink.files.text_images import read_text_image
from numerink.nn import Array
from numerink.vision.glyph import Glyph, find_glyph
from numerink.vision.ink import Grey, cropped


class Example(NamedTuple):
    """A network's input, with the character that it was made from."""

    seen: Array
    """What the network is given."""
    glyph: Glyph | None = None
    """The character before it was framed. A row of numbers has none."""


def example_in(picture: PictureSource, preparation: Preparation) -> Example | None:
    """Prepare a picture, or the values in a text file. None means that there is no ink."""
    path = Path(picture) if isinstance(picture, str | Path) else None
    if path and path.suffix.lower() in TABLE_SUFFIXES:
        return _from_values(np.array(read_text_image(path), float), preparation, path)
    if isinstance(preparation, RowInput):
        raise InputError("this model takes rows of numbers; give them in a .csv file", path)
    return _from_photo(np.asarray(open_picture(picture).convert("L")), preparation)


def _from_photo(grey: Grey, preparation: PictureInput) -> Example | None:
    glyph = find_glyph(grey)
    return Example(preparation.from_glyph(glyph.ink), glyph) if glyph else None


def _from_values(values: Array, preparation: Preparation, path: Path) -> Example | None:
    shape, side = preparation.shape, picture_side(len(values))
    fits = len(values) == math.prod(shape)
    if isinstance(preparation, RowInput):
        if fits:
            return Example(preparation.from_rows(values))
    elif fits or side:
        picture = values.reshape(shape[:2] if fits else (side or 0, -1))
        ink = ink_scale(picture[None])(picture)
        if fits and ink.any():
            return Example(preparation.from_ink(ink), Glyph(cropped(ink), is_alone=True))
        return _from_photo(np.rint(255 - 255 * ink).astype(np.uint8), preparation)
    raise InputError(
        f"there are {len(values)} values but the model takes {math.prod(shape)}; "
        "give that many, in all or on each row",
        path,
    )
