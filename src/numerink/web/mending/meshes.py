"""A table's grid as points on the picture, which follow its tilt and its curl."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from numerink.nn import Array
from numerink.page import Table

Points: TypeAlias = tuple[tuple[tuple[int, int], ...], ...]
"""Where a grid's lines cross, row by row from the upper left of the writing."""

ROUNDS, DAMPING = 30, 0.7


@dataclass(frozen=True)
class Mesh:
    """The crossings of a grid's lines, with flat coordinates in which those lines are straight."""

    points: Array

    @classmethod
    def of(cls, table: Table) -> "Mesh":
        """Take the lines from a table's cells, and continue them through merged ones."""
        starts = np.array([(cell.column, cell.row) for cell in table.cells]) - 1
        ends = starts + [(cell.column_span, cell.row_span) for cell in table.cells]
        outlines = np.array([cell.outline for cell in table.cells], float)
        sizes = np.linalg.norm(outlines[:, [1, 3]] - outlines[:, :1], axis=2)
        xs, ys = (_edges_of(starts[:, n], ends[:, n], sizes[:, n]) for n in (0, 1))
        points = np.zeros((len(ys), len(xs), 2))
        for n in np.argsort(-(ends - starts).prod(axis=1)):
            columns, rows = map(slice, starts[n], ends[n] + 1)
            across, down = ((own - own[0]) / np.ptp(own) for own in (xs[columns], ys[rows]))
            first, second, third, fourth = outlines[n]
            top = first + across[:, None] * (second - first)
            bottom = fourth + across[:, None] * (third - fourth)
            points[rows, columns] = top + down[:, None, None] * (bottom - top)
        return cls(points)

    def rounded(self) -> Points:
        rows = np.rint(self.points).astype(int).tolist()
        return tuple(tuple((x, y) for x, y in row) for row in rows)

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        """The flat coordinates of its upright lines, and of its level ones."""
        across, down = (np.linalg.norm(np.diff(self.points, axis=n), axis=2) for n in (1, 0))
        widths, heights = across.mean(axis=0).clip(0.1), down.mean(axis=1).clip(0.1)
        return np.cumsum(np.r_[0, widths]), np.cumsum(np.r_[0, heights])

    @property
    def size(self) -> Array:
        return np.array([edges[-1] for edges in self.edges])

    @property
    def middle(self) -> Array:
        return self.to_picture(self.size / 2)

    @property
    def corners(self) -> Array:
        """The outer ones, clockwise from the upper left of the writing."""
        return np.asarray(self.points[[0, 0, -1, -1], [0, -1, -1, 0]])

    def upright(self, turn: int | None) -> "Mesh":
        """Return the same lines, with the rows that they have on a page that needs this turn."""
        quarters = 0 if turn is None else (turn - turn_of(self.corners)) // 90
        return Mesh(np.rot90(self.points, quarters))

    def within(self, width: int, height: int) -> "Mesh | None":
        """Return the rows and columns that have the middle of a cell on a picture of this size."""
        middles = (self.points[1:, 1:] + self.points[:-1, :-1]) / 2
        rows, columns = np.nonzero(((middles >= 0) & (middles < (width, height))).all(axis=-1))
        if not len(rows):
            return None
        return Mesh(self.points[rows.min() : rows.max() + 2, columns.min() : columns.max() + 2])

    @property
    def is_folded(self) -> bool:
        """Whether any of its lines cross their neighbours, or it has no area."""
        across, down = np.diff(self.points, axis=1)[1:], np.diff(self.points, axis=0)[:, 1:]
        areas = across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]
        return bool(areas.min() < -0.5 * np.median(areas) or np.median(areas) < 1)

    def to_picture(self, flat: Array) -> Array:
        xs, ys = self.edges
        spread = RegularGridInterpolator((ys, xs), self.points, bounds_error=False, fill_value=None)
        return np.asarray(spread(flat[..., ::-1])).reshape(flat.shape)

    def from_picture(self, points: Array) -> Array:
        """Invert `to_picture`, by steps along the affine map that fits it best."""
        nodes = np.stack(np.meshgrid(*self.edges), axis=-1).reshape(-1, 2)
        known = np.c_[self.points.reshape(-1, 2), np.ones(len(nodes))]
        affine = np.linalg.lstsq(known, nodes)[0]
        flat = points @ affine[:2] + affine[2]
        for _ in range(ROUNDS):
            flat = flat + DAMPING * (points - self.to_picture(flat)) @ affine[:2]
        return np.asarray(flat)

    def holds(self, points: Array) -> Array:
        """Tell which points of the picture lie inside it."""
        flat = self.from_picture(points)
        return np.asarray(((flat >= 0) & (flat <= self.size)).all(axis=-1))


def turn_of(corners: Array) -> int:
    """Return the quarter turn that makes the writing in an outline upright."""
    across, down = corners[1] - corners[0]
    return 90 * round(float(np.degrees(np.arctan2(down, across))) / 90) % 360


def _edges_of(starts: Array, ends: Array, sizes: Array) -> Array:
    """Return the lines that best fit the sizes of cells, which go from one line to a later one."""
    bands = np.arange(ends.max())
    spans = (starts[:, None] <= bands) & (bands < ends[:, None])
    return np.cumsum(np.r_[0, np.linalg.lstsq(spans.astype(float), sizes)[0].clip(0.1)])
