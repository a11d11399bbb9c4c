"""Which of a page's writing, and which of its cells, lie in an outline."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.nn import Array
from numerink.page import Cell, Line, Outline, Page, Writing
from numerink.vision.boxes import HEIGHT, WIDTH, axes, corners, corners_of, from_corners, grown
from numerink.vision.crops import LEAST_MARGINS

REACH = 3  # In heights of the writing. A digit that was missed is no further from the others.


class Piece(NamedTuple):
    """A piece of writing. Outside a table that is a whole cell."""

    cell: int
    """Its cell's place among all of the page's."""
    writings: tuple[Writing, ...]
    is_loose: bool

    @property
    def is_printed(self) -> bool:
        return bool(self.writings) and all(writing.is_printed for writing in self.writings)


class Overlap(NamedTuple):
    """The area that an outline and something under it have in common."""

    of_outline: float
    of_other: float
    """Each is a share of that one's own area."""
    of_length: float
    """How much of the other it spans, in the direction of reading."""

    @property
    def is_same_writing(self) -> bool:
        return max(self.of_outline, self.of_other) > 0.5

    @property
    def iou(self) -> float:
        return 1 / (1 / self.of_outline + 1 / self.of_other - 1)


class Places:
    def __init__(self, page: Page) -> None:
        self.cells = list(page.cells)
        are_loose = [isinstance(block, Line) for block in page.blocks for _ in block.cells]
        self._in_tables = [n for n, is_loose in enumerate(are_loose) if not is_loose]
        self._pieces: list[Piece] = []
        inks: list[Array] = []
        for n, (cell, is_loose) in enumerate(zip(self.cells, are_loose, strict=True)):
            if not is_loose:
                self._pieces += [Piece(n, (writing,), False) for writing in cell.writings]
                inks += map(_ink_of, cell.writings)
            elif cell.writings or cell.typed:
                self._pieces.append(Piece(n, cell.writings, True))
                inks.append(np.array(cell.outline))
        self._inks = np.reshape(inks, (-1, 4, 2))
        self._outlines = np.reshape([self.cells[n].outline for n in self._in_tables], (-1, 4, 2))

    def pieces_under(self, outline: Outline) -> dict[Piece, Overlap]:
        return {self._pieces[n]: shared for n, shared in _overlaps(outline, self._inks).items()}

    def writing_in(self, outline: Outline) -> list[Piece]:
        under = self.pieces_under(outline)
        return [piece for piece, overlap in under.items() if overlap.is_same_writing]

    def nearest(self, outline: Outline) -> int | None:
        """Return the table's cell that an outline is most in or, within its own height, next to."""
        frame = from_corners(np.array(outline, float))
        for reach in 0, 0.5, 1:
            if under := _overlaps(corners(grown(frame, np.full(4, reach))), self._outlines):
                return self._in_tables[max(under, key=lambda n: under[n].of_outline)]
        return None

    def table_cell_for(self, outline: Outline, pieces: list[Piece]) -> int | None:
        """Return the cell that holds an outline's `pieces` or, without any, the one under it."""
        under = {self._in_tables[n]: o for n, o in _overlaps(outline, self._outlines).items()}
        fits = {n: overlap.iou for n, overlap in under.items()}
        options = [piece.cell for piece in pieces if not piece.is_loose]
        options += [n for n, fit in fits.items() if fit > 0.5]
        if not options and not pieces and sum(o.of_outline for o in under.values()) > 0.3:
            return max(under, key=lambda n: under[n].of_outline)
        return max(options, key=lambda n: fits.get(n, 0), default=None)


def frame_round(cell: Cell) -> Array:
    """Return the tilted box in which to see a cell: all its writing, also beyond its lines.

    Of a long cell it takes only the stretch round the writing, which would otherwise be tiny.
    """
    frame = from_corners(np.array(cell.outline, float))
    if not cell.writings:
        return frame
    own_axes, half = np.array(axes(frame)), frame[[WIDTH, HEIGHT]] / 2
    inks = corners(np.array([writing.frame for writing in cell.writings]))
    inks = (inks.reshape(-1, 2) - frame[:2]) @ own_axes.T
    first, last = inks.min(axis=0), inks.max(axis=0)
    reach = REACH * (last - first)[1]
    low, high = (-half).clip(first - reach, first), half.clip(last, last + reach)
    return from_corners(corners_of(*low, *high) @ own_axes + frame[:2])


def upright_centre(outline: Outline, rotation: int) -> Array:
    """Return an outline's middle on the page as it is turned to be read."""
    cos, sin = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
    return np.asarray(np.mean(outline, axis=0) @ [[cos, -sin], [sin, cos]])


def run_alike(one: Outline, other: Outline) -> bool:
    """Tell whether the writing in two outlines is read in about the same direction."""
    first, second = (complex(*np.subtract(points[1], points[0])) for points in (one, other))
    return bool(abs(np.angle(first * second.conjugate())) < np.pi / 4)


def _ink_of(writing: Writing) -> Array:
    return corners(grown(np.array(writing.frame, float), -0.7 * LEAST_MARGINS))


def _overlaps(outline: Outline | Array, others: Array) -> dict[int, Overlap]:
    own = np.array(outline, np.float32)
    meet = (others.min(axis=1) < own.max(axis=0)) & (others.max(axis=1) > own.min(axis=0))
    overlaps = {}
    for n in np.flatnonzero(meet.all(axis=1)).tolist():
        other = others[n].astype(np.float32)
        shared, points = cv2.intersectConvexConvex(own, other)
        if shared >= 1:
            of_outline, of_other = (shared / max(shared, cv2.contourArea(o)) for o in (own, other))
            along = other[1] - other[0]
            overlaps[n] = Overlap(of_outline, of_other, np.ptp(points @ along) / (along @ along))
    return overlaps
