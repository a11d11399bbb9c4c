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
    """It has flat coordinates of its own, in which its lines are straight."""

    points: Array

    @classmethod
    def of(cls, table: Table) -> "Mesh":
        """Take the lines from a table's cells, and continue them through merged ones."""
        height = max(cell.row + cell.row_span - 1 for cell in table.cells)
        points = np.zeros((height + 1, table.width + 1, 2))
        for cell in sorted(table.cells, key=lambda cell: -cell.row_span * cell.column_span):
            first, second, third, fourth = cell.outline
            top = np.linspace(first, second, cell.column_span + 1)
            bottom = np.linspace(fourth, third, cell.column_span + 1)
            own = np.linspace(top, bottom, cell.row_span + 1)
            points[cell.row - 1 :, cell.column - 1 :][: len(own), : len(top)] = own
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
    def middle(self) -> Array:
        return self.to_picture(np.array([edges[-1] / 2 for edges in self.edges]))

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
        flat, ends = self.from_picture(points), [edges[-1] for edges in self.edges]
        return np.asarray(((flat >= 0) & (flat <= ends)).all(axis=-1))
