"""A grid's cells: which are merged, and what is written in each."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from numerink.vision.boxes import (
    DIGITS,
    GAPPED,
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    WIDTH,
    X,
    Y,
    bounds,
    groups,
    is_one_digit,
    joined,
)
from numerink.vision.ink import Array
from numerink.vision.layout.alignment import lines_of
from numerink.vision.layout.grids import Grid, crossings, witnesses
from numerink.vision.layout.ruling import Rules, coverage

# In heights of the writing:
CLOSE, NEAR = 0.8, 1.4  # Within a cell, pieces this close are one number, and this near may be.
FARTHEST_DIGITS = 2.5
BETWEEN_ROWS = 0.12
PANEL_ENTRIES = 4
FILLING = 0.45  # An entry that reaches across this much of a cell's width has a digit there.


@dataclass(frozen=True)
class Slot:
    """A cell, or an entry outside any table. Rows and columns count from 0."""

    bounds: Array
    boxes: Array
    """What is written in it, in reading order."""
    row: int = 0
    column: int = 0
    row_span: int = 1
    column_span: int = 1
    may_be_several: bool = False
    """Whether digits that were joined, or parted, may be meant otherwise."""
    is_between_rows: bool = False
    lacks_lines: tuple[bool, bool] = False, False
    """Whether a line that is drawn elsewhere is missing at its left, and above it."""

    @property
    def is_panel(self) -> bool:
        """Whether it is a framed part of a form, with numbers of its own in several places."""
        is_number = (self.boxes[:, [HANDWRITTEN, NUMERIC]] > 0.5).all(axis=1)
        return bool(
            len(self.boxes) >= PANEL_ENTRIES and is_number.any() and len(lines_of(self.boxes)) > 1
        )


def slots_of(grid: Grid, rules: Rules, size: float) -> list[Slot]:
    """Return the cells row by row. A merged cell has one slot, at its first place."""
    xs, ys = grid.edges
    is_walled = coverage(rules[X], xs, ys, size).T > 0.5
    is_floored = coverage(rules[Y], ys, xs, size) > 0.5
    grid, was_parted = _parted_at_walls(grid, is_walled)
    is_open = _open(grid, is_walled, X), _open(grid, is_floored.T, Y).T
    no_wall = ~is_walled & is_walled.any(axis=0)
    no_floor = ~is_floored & is_floored.any(axis=1, keepdims=True)
    owners = np.full((len(ys) - 1, len(xs) - 1), -1)
    spans: list[tuple[int, int, int, int]] = []
    for row, column in np.ndindex(owners.shape):
        if owners[row, column] < 0:
            right, bottom = column + 1, row + 1
            while is_open[X][row, right] and owners[row, right] < 0:
                right += 1
            while (
                is_open[Y][bottom, column:right].all()
                and is_open[X][bottom, column + 1 : right].all()
            ):
                bottom += 1
            owners[row:bottom, column:right] = len(spans)
            spans.append((row, column, bottom, right))

    owner_of = owners[grid.places[:, Y], grid.places[:, X]]
    members = {int(owner_of[group[0]]): group for group in groups(owner_of)}
    slots, nothing = [], grid.boxes[:0]
    for owner, (row, column, bottom, right) in enumerate(spans):
        area = np.array([xs[column], ys[row], xs[right], ys[bottom]])
        lacks = bool(no_wall[row:bottom, column].all()), bool(no_floor[row, column:right].all())
        slot = Slot(area, nothing, row, column, bottom - row, right - column, lacks_lines=lacks)
        if (own := members.get(owner)) is not None:
            slot = filled(slot, grid.boxes[own])
            level = np.average(grid.boxes[own, Y], weights=grid.boxes[own, WIDTH])
            is_near = np.abs(level - area[1::2]) < BETWEEN_ROWS * size
            is_between = (is_near & [row > 0, bottom < len(owners)]).any()
            slot = replace(
                slot,
                may_be_several=slot.may_be_several or bool(was_parted[own].any()),
                is_between_rows=is_between,
            )
        slots.append(slot)
    return slots


def filled(slot: Slot, boxes: Array) -> Slot:
    """Put entries in a slot in reading order, and join the pieces of one handwritten number."""
    if len(boxes) < 2:
        return replace(slot, boxes=boxes)
    entries, may_be_several = [], False
    for line in lines_of(boxes):
        runs = [[boxes[line[0]]]]
        for before, after in pairwise(boxes[line]):
            pair = np.array([before, after])
            gap = (bounds(after)[0] - bounds(before)[2]) / pair[:, HEIGHT].mean()
            are_digits = is_one_digit(pair).all()
            is_number = (pair[:, HANDWRITTEN] > 0.5).all() and (pair[:, NUMERIC] > 0.3).all()
            is_level = abs(after[Y] - before[Y]) < 0.45 * pair[:, HEIGHT].max()
            if is_number and is_level and gap < (FARTHEST_DIGITS if are_digits else NEAR):
                runs[-1].append(after)
                may_be_several |= bool(gap > (NEAR if are_digits else CLOSE))
            else:
                runs.append([after])
        numbers = [run[0][Y] for run in runs if (run[0][[HANDWRITTEN, NUMERIC]] > 0.5).all()]
        may_be_several |= bool((np.abs(np.diff(numbers)) < 0.45 * boxes[:, HEIGHT].max()).any())
        entries += [joined(np.array(run)) if len(run) > 1 else run[0] for run in runs]
    return replace(slot, boxes=np.array(entries), may_be_several=may_be_several)


def _parted_at_walls(grid: Grid, is_walled: Array) -> tuple[Grid, Array]:
    """Cut the numbers that were found as one across a wall. Also tells which may yet be one."""
    xs, (columns, rows) = grid.edges[X], grid.places.T
    counts = np.zeros(is_walled.shape, int)
    np.add.at(counts, (rows, columns), 1)
    # The detector takes the walls of narrow columns for those of digit boxes. Other rows tell.
    shown = witnesses(grid.boxes, xs, rows)
    left, _, right, _ = bounds(grid.boxes).T[..., None]
    reach = FILLING * np.diff(xs)
    fills_both = (left < xs - np.r_[np.inf, reach]) & (right > xs + np.r_[reach, np.inf])
    # A short wall that parts no two entries belongs to another part of the page.
    is_gutter = np.where(shown > 0, is_walled.mean(axis=0) < 0.2, ~is_walled.any(axis=0))
    stands = is_walled[rows] | is_gutter | ((shown > 0) & fills_both)
    crosses = crossings(grid.boxes, xs, X) & stands & (grid.boxes[:, NUMERIC, None] > 0.5)
    crosses[:, [0, -1]] = False

    pieces = []
    for entry, (column, row) in enumerate(grid.places.tolist()):
        # Into a cell with a number of its own, it only runs over.
        first = last = column
        while crosses[entry, first] and not counts[row, first - 1]:
            first -= 1
        while crosses[entry, last + 1] and not counts[row, last + 1]:
            last += 1
        is_doubtful = (crosses[entry] & ~((shown > 1) & fills_both[entry])).any()
        ends = pairwise([left[entry, 0], *xs[first + 1 : last + 1], right[entry, 0]])
        for place, (start, end) in enumerate(ends, first):
            piece = grid.boxes[entry].copy()
            if first < last:
                piece[[X, WIDTH, DIGITS, GAPPED]] = (start + end) / 2, end - start, 0, 0
            pieces.append((piece, (place, row), is_doubtful))
    boxes, places, doubts = map(np.array, zip(*pieces, strict=True))
    return Grid(grid.edges, boxes, places), doubts


def _open(grid: Grid, is_ruled: Array, axis: int) -> Array:
    """Tell, for each band and each level along `axis`, whether the cells on its two sides are one.

    They are where nothing is ruled, if writing crosses the place, or if the line belongs to a
    small part of the table and there is no writing on both sides.
    """
    bands, own = grid.places[:, 1 - axis], grid.places[:, axis]
    is_crossed, is_filled = np.zeros((2, *is_ruled.shape), bool)
    np.logical_or.at(is_crossed, bands, crossings(grid.boxes, grid.edges[axis], axis))
    is_filled[bands, own] = True
    has_both = is_filled & np.roll(is_filled, 1, axis=1)
    share = is_ruled.mean(axis=0)
    is_open = ~is_ruled & ~has_both & (share > 0) & (is_crossed | (share < 0.35))
    is_open[:, [0, -1]] = False
    return np.asarray(is_open)
