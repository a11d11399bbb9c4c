"""What finding gives to reading: pictures of single numbers or cells, each with its place."""

from dataclasses import dataclass

import numpy as np

from numerink.vision.ink import Array, Grey


@dataclass(frozen=True)
class Field:
    picture: Grey
    """Upright, with dark ink."""
    corners: Array
    """Points, (count, 2), that enclose it in the picture where it was found."""
    row: int = 1
    column: int = 1
    table: int | None = None
    row_span: int = 1
    column_span: int = 1
    doubt: str | None = None
    """Why a number read here needs a look, however clear it is."""
    fewest_characters: int = 0
    """How many were seen to stand apart, so that a reading with fewer has lost one."""


def corners_of(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
