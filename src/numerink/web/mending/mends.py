"""What a person has said about how a page lies."""

from dataclasses import dataclass

import numpy as np

from numerink.errors import InputError
from numerink.page import Box
from numerink.reader.settings import check_turn
from numerink.web.mending.meshes import Mesh, Points

MOST_CELLS = 50_000
SMALLEST_CROP = 16  # Pixels.
FARTHEST = 10**6
WHOLE = 0, 0, FARTHEST, FARTHEST


@dataclass(frozen=True)
class Mends:
    """All places are in the pixels of the whole picture."""

    turn: int | None = None
    """Degrees anticlockwise that make it upright."""
    crop: Box | None = None
    grids: tuple[Points, ...] = ()
    """Each takes the place of whatever is found inside it, earlier grids included."""
    fields_at: Points | None = None
    """The corners of the box round all of a form's fields, for a sheet that does not match it."""

    def __post_init__(self) -> None:
        check_turn(self.turn)
        left, top, right, bottom = self.crop or WHOLE
        if min(left, top) < 0 or min(right - left, bottom - top) < SMALLEST_CROP:
            raise InputError("that part is too small, or off the picture; drag a larger one")
        for points in (*self.grids, *filter(None, [self.fields_at])):
            _check_grid(points)
        if sum(len(points) * len(points[0]) for points in self.grids) > MOST_CELLS:
            raise InputError(f"there are over {MOST_CELLS:,} cells; remove some lines")

    def keeps(self, box: Box) -> bool:
        """Tell whether the middle of a box is in the part of the picture that is read."""
        crop = self.crop or WHOLE
        return all(crop[n] <= (box[n] + box[n + 2]) / 2 <= crop[n + 2] for n in (0, 1))


def _check_grid(points: Points) -> None:
    lengths = {len(row) for row in points}
    if len(lengths) != 1 or min(len(points), *lengths) < 2 or np.abs(points).max() > FARTHEST:
        raise InputError("a grid is two or more equal rows of two or more points")
    if Mesh(np.array(points, float)).is_folded:
        raise InputError("the lines cross each other; move that one back")
