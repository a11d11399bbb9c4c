"""Deciding whether a grid is a table, and cutting it into fields."""

from dataclasses import dataclass, replace
from itertools import chain

import cv2
import numpy as np

from numerink.vision.fields import Field
from numerink.vision.ink import Array, Grey
from numerink.vision.tables import numbers
from numerink.vision.tables.boxes import find_boxes
from numerink.vision.tables.cells import Cell, Writing, box_of, cells_of
from numerink.vision.tables.doubts import doubt_about, doubt_overflows
from numerink.vision.tables.flat import Flat, flattened
from numerink.vision.tables.grid import NARROWEST, Grid
from numerink.vision.tables.networks import find_grids
from numerink.vision.tables.strips import with_strips
from numerink.vision.views import View

EMPTY: Grey = np.empty((0, 0), np.uint8)
"""The picture of a cell in which there is clearly nothing."""
FEWEST_CELLS = 6  # Large letters have fewer, so a smaller grid must be drawn clearly.
FILLED_SQUARES = 0.4  # Squared paper is a table once this share of its squares is written in.
MOST_LINES = 4  # A cell with more is a frame round other things.


@dataclass(frozen=True)
class Table:
    outline: Array
    fields: list[Field]
    """In reading order, with at least one for every cell. A lone strip of boxes has one cell."""

    @property
    def is_strip(self) -> bool:
        return all(field.row == field.column == 1 for field in self.fields)


def find_tables(view: View, original: Grey, insist: bool = False) -> list[Table]:
    """The grids and strips of boxes in an upright view, with their cells cut from the original.

    To insist is to take any grid, even what looks like squared paper.
    """
    tables: list[Table] = []
    for grid in chain(find_grids(view.grey), find_boxes(view.grey)):
        middle = grid.outline.mean(axis=0).tolist()
        is_known = any(cv2.pointPolygonTest(table.outline, middle, False) > 0 for table in tables)
        if is_known or len(grid.heights) * len(grid.widths) < 2:
            continue
        flat = flattened(grid, original, view.to_original)
        cells, writing = cells_of(flat, grid)
        if not _is_frame(flat, cells, writing) and (
            insist or _is_kept_to(grid, flat, cells, writing)
        ):
            cells = with_strips(cells, grid, writing)
            doubt_overflows(cells, flat, writing)
            fields = [field for cell in cells for field in _fields(cell, grid, flat, writing)]
            tables.append(Table(grid.outline.astype(np.float32), fields))
    return tables


def covered(tables: list[Table], shape: tuple[int, ...]) -> Array:
    """Where the tables are, borders included."""
    mask = np.zeros(shape, np.uint8)
    for table in tables:
        outline = np.rint(table.outline).astype(np.int32)
        cv2.fillPoly(mask, [outline], 1)
        cv2.polylines(mask, [outline], True, 1, max(3, max(shape) // 150))
    return mask > 0


def _is_frame(flat: Flat, cells: list[Cell], writing: Writing) -> bool:
    framed = sum(
        np.ptp(box_of(cell, flat).reshape(2, 2), axis=0).prod()
        for cell in cells
        if any(
            len(numbers.lines_of(writing, strokes)) > MOST_LINES
            for strokes in cell.parts
            if len(strokes) > MOST_LINES
        )
    )
    return bool(framed > np.ptp(flat.xs) * np.ptp(flat.ys) / 2)


def _is_kept_to(grid: Grid, flat: Flat, cells: list[Cell], writing: Writing) -> bool:
    """Whether the writer kept to the cells, as people do in a table and not on squared paper."""
    parts = [strokes for cell in cells for strokes in cell.parts]
    if _is_squared_paper(grid) and len(parts) < FILLED_SQUARES * len(cells):
        return False
    if _is_ruled_paper(grid):
        return False
    if not parts:
        return len(cells) >= 2 * FEWEST_CELLS
    if len(cells) < FEWEST_CELLS and not _is_clear(grid):
        return False
    if writing.size > flat.scale * np.median(grid.heights):
        return False
    strokes = np.concatenate(parts)
    weights = np.ptp(writing.boxes[strokes, 1::2], axis=1) * writing.strengths[strokes]
    return bool(np.average(writing.is_cut[strokes], weights=weights) < 0.5)


def _is_squared_paper(grid: Grid) -> bool:
    if min(len(grid.heights), len(grid.widths)) < 4:
        return False
    small, large = np.quantile([*grid.heights[1:-1], *grid.widths[1:-1]], [0.1, 0.9])
    return bool(large < 1.3 * small) and not grid.is_bordered


def _is_ruled_paper(grid: Grid) -> bool:
    """The sheet's edges and its margin line make its lines look like one long column."""
    widest = grid.widths.max()
    is_long = widest > 6 * np.median(grid.heights)
    return bool(len(grid.widths) <= 3 and is_long and widest > 0.78 * grid.widths.sum())


def _is_clear(grid: Grid) -> bool:
    return grid.pitch > 1.5 * NARROWEST and min(grid.walls.min(), grid.transposed.walls.min()) > 0.7


def _fields(cell: Cell, grid: Grid, flat: Flat, writing: Writing) -> list[Field]:
    box, spans = box_of(cell, flat), (cell.row_span, cell.column_span)
    corners = grid.corners[cell.row :: spans[0], cell.column :: spans[1]][:2, :2].reshape(4, 2)
    empty = Field(EMPTY, corners, cell.row + 1, cell.column + 1, 1, *spans)
    groups = cell.parts if cell.is_strip else [
        number
        for strokes in cell.parts
        for line in numbers.lines_of(writing, strokes)
        for number in numbers.numbers_of(writing, line)
    ]  # fmt: skip
    return [
        replace(
            empty,
            picture=numbers.picture_of(writing, strokes, box, cell.is_strip),
            doubt=cell.doubt or doubt_about(writing, strokes),
            fewest_characters=cell.filled_boxes,
        )
        for strokes in groups
    ] or [empty]
