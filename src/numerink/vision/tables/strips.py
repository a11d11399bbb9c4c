"""Joining boxes for one digit each into the numbers that they spell."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from numerink.vision.tables.cells import Cell, Writing
from numerink.vision.tables.grid import Grid
from numerink.vision.tables.numbers import is_clear, is_one_character

# Width over height. Square cells in many rows are a table of digits, such as a sudoku.
WIDEST_BOX = 0.75
WIDEST_LONE_BOX = 1.7
MOST_CROWDED = 0.2  # The share of boxes in which a broken digit or a smudge may pass for two.


def with_strips(cells: list[Cell], grid: Grid, writing: Writing) -> list[Cell]:
    """Narrow columns side by side are boxes, if their cells hold one character each."""
    for columns in _narrow_runs(grid):
        boxes = [cell for cell in cells if cell.column in columns and cell.column_span == 1]
        written = [s for cell in boxes for s in cell.parts if is_clear(writing, s)]
        crowded = sum(not is_one_character(writing, strokes) for strokes in written)
        if crowded > len(written) * (0.5 if len(grid.heights) == 1 else MOST_CROWDED):
            continue
        rows = [list(row) for _, row in groupby(boxes, lambda cell: cell.row)]
        strips = {row[0].row: _joined(row, writing) for row in rows if len(row) == len(columns)}
        cells = [cell for cell in cells if cell.row not in strips or cell.column not in columns]
        cells = sorted([*cells, *strips.values()], key=lambda cell: (cell.row, cell.column))
    return cells


def _narrow_runs(grid: Grid) -> Iterator[range]:
    widths, start = grid.widths, 0
    widest = np.median(grid.heights) * (WIDEST_LONE_BOX if len(grid.heights) == 1 else WIDEST_BOX)
    for end in range(1, len(widths) + 1):
        if end == len(widths) or not 0.75 < widths[end] / widths[end - 1] < 1.33:
            if end - start > 1 and widths[start:end].mean() < widest:
                yield range(start, end)
            start = end


def _joined(boxes: list[Cell], writing: Writing) -> Cell:
    parts = [strokes for box in boxes for strokes in box.parts]
    filled = [n for n, box in enumerate(boxes) if any(is_clear(writing, s) for s in box.parts)]
    has_gap = bool(filled) and filled[-1] - filled[0] >= len(filled)
    return Cell(
        boxes[0].row, boxes[0].column, boxes[0].row_span, len(boxes),
        [np.concatenate(parts)] if parts else [],
        is_strip=True, filled_boxes=len(filled),
        doubt="has an empty box between its digits" if has_gap else None,
    )  # fmt: skip
