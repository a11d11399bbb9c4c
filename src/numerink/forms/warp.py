"""Where the points of a flat form lie in a photo of it: a perspective, and the paper's curl."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from numerink.vision.boxes import X, Y, corners_of
from numerink.vision.ink import Array, resized

Move: TypeAlias = Callable[[Array], Array]
"""Takes points from one picture's pixels to another's."""

BUMPS = 10  # Each way.
# How far paper is expected to stray, in shares of the form's longer side.
STRETCH, BEND, BUMP = 0.02, 0.02, 0.003
NOISE = 1.0  # Pixels by which a landmark is found amiss.
TOLERANCES = 12, 6, 3, 2  # A landmark so many pixels off counts half, in each round of a fit.
MESH = 16


class Sightings(NamedTuple):
    """Points of the form, and how far the curl moves each along one axis."""

    points: Array
    shifts: Array

    def __or__(self, other: "Sightings") -> "Sightings":
        return Sightings(np.vstack([self.points, other.points]), np.r_[self.shifts, other.shifts])


@dataclass(frozen=True)
class Warp:
    """The curl is a Bayesian linear regression on smooth terms, so it knows where it is unsure."""

    perspective: Array
    size: tuple[int, int]
    """The form's width and height."""
    weights: Array | None = None
    covariances: Array | None = None

    def __call__(self, points: Array) -> Array:
        curled = (points + self.curl(points)).reshape(1, -1, 2)
        if not curled.size:
            return points
        return np.reshape(cv2.perspectiveTransform(curled, self.perspective), points.shape)

    def curl(self, points: Array) -> Array:
        if self.weights is None:
            return np.zeros(points.shape)
        return np.asarray(self._terms(points) @ self.weights.T)

    def uncertainty(self, points: Array, axis: int) -> Array:
        """Return the standard deviation of the curl at some points, in pixels."""
        assert self.covariances is not None
        terms = self._terms(points)
        return np.asarray(np.sqrt((terms @ self.covariances[axis] * terms).sum(axis=1)))

    def fitted(self, across: Sightings, down: Sightings) -> "Warp":
        """Return the same perspective with the curl that most of the sightings agree on."""
        weights, covariances = zip(self._fit(across, X), self._fit(down, Y), strict=True)
        return replace(self, weights=np.array(weights), covariances=np.array(covariances))

    @property
    def rotation(self) -> int:
        """Degrees anticlockwise that make the photo upright."""
        left, right = self(np.multiply(self.size, [[0.3, 0.5], [0.7, 0.5]]))
        return round(math.degrees(math.atan2(*(right - left)[::-1]))) % 360

    def _fit(self, sightings: Sightings, axis: int) -> tuple[Array, Array]:
        terms, shifts = self._terms(sightings.points), sightings.shifts
        misses = shifts - self.curl(sightings.points)[:, axis]
        for tolerance in TOLERANCES:
            weighted = terms.T / (NOISE * (1 + (misses / tolerance) ** 2)) ** 2
            covariance = np.linalg.inv(weighted @ terms + np.eye(terms.shape[1]))
            weights = covariance @ (weighted @ shifts)
            misses = shifts - terms @ weights
        return weights, covariance

    def _terms(self, points: Array) -> Array:
        # Each is scaled so that its weight is expected to be about 1.
        side = max(self.size)
        x, y = np.moveaxis((2 * points - self.size) / side, -1, 0)
        centres = np.linspace(-1, 1, BUMPS)
        across, down = (np.exp(-(((v[..., None] - centres) * BUMPS / 2.6) ** 2)) for v in (x, y))
        bumps = (across[..., None] * down[..., None, :]).reshape(*x.shape, BUMPS**2)
        stretch, bend = np.stack([x**0, x, y], -1), np.stack([x * x, x * y, y * y], -1)
        terms = np.concatenate([STRETCH * stretch, BEND * bend, BUMP * bumps], axis=-1)
        return np.asarray(side * terms)


def magnification(move: Move, size: tuple[int, int]) -> float:
    """Return how many times larger a picture of that size becomes, by its area."""
    outline = move(corners_of(0, 0, *size)).astype(np.float32)
    return float(np.sqrt(cv2.contourArea(outline) / np.prod(size)))


def shrunk_for(picture: Array, move: Move, size: tuple[int, int]) -> tuple[Array, Array]:
    """Return a copy that can be sampled without losing hairlines, and its scale each way."""
    scale = 1 / magnification(move, size)
    small = resized(picture, scale) if scale < 0.75 else picture
    return small, np.divide(small.shape[1::-1], picture.shape[1::-1])


def flattened(picture: Array, move: Move, size: tuple[int, int], scale: Array | float = 1) -> Array:
    """Return a picture of that size, each pixel of which is taken from where `move` points.

    `scale` is that of `picture`, if it is a smaller copy of the one that `move` knows.
    """
    # One more cell on each side, since resizing does not extrapolate.
    mesh = np.dstack(
        np.meshgrid(*((np.arange(-(-side // MESH) + 2) - 0.5) * MESH for side in size))
    )
    places = (move(mesh) * scale - 0.5).astype(np.float32)
    x, y = (
        cv2.resize(places[..., axis], None, fx=MESH, fy=MESH)[MESH:, MESH:][: size[1], : size[0]]
        for axis in (X, Y)
    )
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
