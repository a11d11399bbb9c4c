"""What the place of a number in its table says against it, however clearly it is written."""

from itertools import pairwise

import numpy as np

from numerink.vision.ink import Array
from numerink.vision.tables.cells import Cell, Writing, box_of
from numerink.vision.tables.flat import Flat
from numerink.vision.tables.numbers import box_around, is_faint

SHARED = "runs into another cell"
# In heights of the writing.
WITHIN_A_NUMBER = 0.5
ROOMY = 2.5


def doubt_about(writing: Writing, strokes: Array) -> str | None:
    heights = np.ptp(writing.boxes[strokes, 1::2], axis=1)
    if (writing.is_cut[strokes] & (heights > 0.3 * writing.size)).any():
        return SHARED
    return "is much fainter than the other writing" if is_faint(writing, strokes) else None


def doubt_overflows(cells: list[Cell], flat: Flat, writing: Writing) -> None:
    """A digit that hugs the side of a roomy cell may end the number just beyond that side."""
    for before, after in pairwise(cells):
        if before.row != after.row or not len(before.parts) == len(after.parts) == 1:
            continue
        (start, end), (next_start, next_end) = (
            box_around(writing, cell.parts[0])[::2] for cell in (before, after)
        )
        (left, wall), (_, right) = (box_of(cell, flat)[::2] for cell in (before, after))
        if next_start - end < WITHIN_A_NUMBER * writing.size and any(
            width > ROOMY * writing.size and used < 0.4 * width
            for used, width in ((wall - start, wall - left), (next_end - wall, right - wall))
        ):
            before.doubt = after.doubt = SHARED
