"""Coordinates in which a photographed page is flat: its ruling lines and its rows run straight."""

from dataclasses import dataclass

import numpy as np

from numerink.vision.boxes import ANGLE, HEIGHT, WIDTH, X, Y, axes, bounds, overlapping
from numerink.vision.ink import Array

BUMPS = 6  # Each way. They take up curl and folds, which a perspective cannot.
STIFFNESS = 0.06
ROUNDS = 4
# Beside a point of a ruling line, how much a pair of neighbouring entries counts.
ROW_WEIGHT, COLUMN_WEIGHT = 0.25, 0.1
_CENTRES = np.linspace(-1, 1, BUMPS)


@dataclass(frozen=True)
class Dewarp:
    centre: Array
    reach: Array
    """Half the width and height of the part of the page that is written on."""
    shifts: Array
    """(2, terms): how far each term moves a point across, and down."""

    @classmethod
    def fitted(cls, boxes: Array, across: list[Array], down: list[Array], size: float) -> "Dewarp":
        """Fit it by robust least squares, to the ruling lines and to neighbouring entries."""
        points = np.vstack([boxes[:, :2], *across, *down, np.empty((0, 2))])
        low, high = points.min(axis=0, initial=np.inf), points.max(axis=0, initial=-np.inf)
        centre, reach = (low + high) / 2, np.maximum((high - low) / 2, 10 * size)
        flat = cls(centre, reach, np.zeros((2, 3 + BUMPS**2)))
        rows = [(across, 1), (_neighbours(boxes, X), ROW_WEIGHT), (_baselines(boxes), ROW_WEIGHT)]
        levelling = flat._straightening(rows, Y, size, 0)
        # With nothing to say how the columns run, they are square to the rows.
        columns = [(down, 1), (_neighbours(boxes, Y), COLUMN_WEIGHT)]
        plumbing = flat._straightening(columns, X, size, -levelling[0] * reach[1] / reach[0])
        return cls(centre, reach, np.array([plumbing, levelling]))

    def flattened(self, points: Array) -> Array:
        return np.asarray(points + self._shift(points))

    def restored(self, points: Array) -> Array:
        seen = points
        for _ in range(6):
            seen = points - self._shift(seen)
        return seen

    def _shift(self, points: Array) -> Array:
        return np.stack([self._terms(points, axis) @ self.shifts[axis] for axis in (X, Y)], axis=-1)

    def _terms(self, points: Array, axis: int) -> Array:
        """Return the basis. It is 0 on a line through the centre, so no fit squashes the page."""
        scaled = (points - self.centre) / self.reach
        own, other = scaled[..., axis, None], scaled[..., 1 - axis, None]
        first, second = (np.exp(-(((side - _CENTRES) * BUMPS / 2.8) ** 2)) for side in (own, other))
        bumps = (first[..., None] * second[..., None, :]).reshape(*own.shape[:-1], BUMPS**2)
        return np.asarray(other * np.concatenate([np.ones_like(own), own, other, bumps], axis=-1))

    def _straightening(
        self, evidence: list[tuple[list[Array], float]], axis: int, size: float, tilt: float
    ) -> Array:
        """Return the shifts along `axis` that give all the points of each path one coordinate."""
        paths = [(path, weight) for group, weight in evidence for path in group]
        prior = np.zeros(self.shifts.shape[1])
        prior[0] = tilt
        if not paths:
            return prior
        lengths = np.array([len(path) for path, _ in paths])
        points, starts = np.vstack([path for path, _ in paths]), np.cumsum(lengths) - lengths
        table = np.c_[self._terms(points, axis), points[:, axis]]
        table -= np.repeat(np.add.reduceat(table, starts) / lengths[:, None], lengths, axis=0)
        terms, errors = table[:, :-1], table[:, -1]
        trust = np.repeat([weight for _, weight in paths], lengths)
        stiffness = STIFFNESS * np.r_[0.002, 0.02, 0.02, np.ones(BUMPS**2)]
        shifts, weights = prior, trust
        for round in range(ROUNDS):
            weighted = terms.T * weights
            shifts = np.linalg.solve(
                weighted @ terms + np.diag(stiffness), stiffness * prior - weighted @ errors
            )
            weights = trust / (1 + ((errors + terms @ shifts) / (0.6 * size / (1 + round))) ** 2)
        return np.asarray(shifts)


def _neighbours(boxes: Array, axis: int) -> list[Array]:
    """Pair each entry's centre with that of the next in its row, or in its column."""
    reach = bounds(boxes)
    reach[:, 2 + axis] += (6 if axis == X else 3) * boxes[:, HEIGHT]
    first, second = overlapping(reach)
    step = boxes[second, :2] - boxes[first, :2]
    sizes = boxes[:, HEIGHT if axis == X else WIDTH]
    # Entries that keep to a column's side have their centres in line only if they are as wide.
    are_alike = np.abs(np.log(sizes[first] / sizes[second])) < (0.4 if axis == X else 0.15)
    follows = are_alike & (step[:, axis] > 2 * np.abs(step[:, 1 - axis]))
    order = np.flatnonzero(follows)[
        np.argsort((step[:, axis] + 5 * np.abs(step[:, 1 - axis]))[follows])
    ]
    nearest = order[np.unique(first[order], return_index=True)[1]]
    return list(np.stack([boxes[first[nearest], :2], boxes[second[nearest], :2]], axis=1))


def _baselines(boxes: Array) -> list[Array]:
    long = boxes[(boxes[:, WIDTH] > 4 * boxes[:, HEIGHT]) & (np.cos(boxes[:, ANGLE]) > 0.9)]
    half = axes(long)[0] * long[:, WIDTH, None] / 2
    return list(np.stack([long[:, :2] - half, long[:, :2] + half], axis=1))
