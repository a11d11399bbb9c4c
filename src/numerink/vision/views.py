"""A picture as it is seen scaled and turned, and the way back to its own pixels."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from numerink.vision.ink import Array

SMALLEST_HALVED = 400


def halvings_of(picture: Array) -> list[Array]:
    """Return a picture's pyramid. Halving is many times quicker than shrinking by other factors."""
    halvings = [picture]
    while min(halvings[-1].shape[:2]) > SMALLEST_HALVED:
        halvings.append(
            cv2.resize(halvings[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        )
    return halvings


@dataclass(frozen=True)
class View:
    original_size: tuple[int, int]
    scale: float = 1
    rotation: float = 0
    """Degrees anticlockwise."""

    @cached_property
    def size(self) -> tuple[int, int]:
        """The width and height that hold all of the turned picture."""
        width, height = np.rint(np.abs(self._linear) @ self.original_size).astype(int).tolist()
        return max(1, width), max(1, height)

    def of(self, halvings: list[Array]) -> Array:
        """Show a picture, given at its own size and then at ever smaller ones."""
        size = [max(1, round(side * self.scale)) for side in self.original_size]
        source = halvings[min(max(0, int(-math.log2(self.scale))), len(halvings) - 1)]
        method = cv2.INTER_AREA if self.scale < 1 else cv2.INTER_LINEAR
        scaled = cv2.resize(source, size, interpolation=method)
        quarters, tilt = divmod(self.rotation, 90)
        if not tilt:
            return np.ascontiguousarray(np.rot90(scaled, int(quarters)))
        turn = self._linear / self.scale
        # OpenCV counts from a pixel's middle, and boxes from its corner.
        shift = np.subtract(self.size, 1) / 2 - turn @ np.subtract(scaled.shape[1::-1], 1) / 2
        # Beyond the picture goes its blurred edge, in which there is neither writing nor a line.
        outside = cv2.resize(cv2.resize(scaled, (4, 4), interpolation=cv2.INTER_AREA), self.size)
        return cv2.warpAffine(
            scaled, np.c_[turn, shift], self.size, outside, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT
        )

    def to_picture(self, points: Array) -> Array:
        centred = points - np.divide(self.size, 2)
        return np.asarray(
            centred @ np.linalg.inv(self._linear).T + np.divide(self.original_size, 2)
        )

    def from_picture(self, points: Array) -> Array:
        centred = points - np.divide(self.original_size, 2)
        return np.asarray(centred @ self._linear.T + np.divide(self.size, 2))

    @cached_property
    def _linear(self) -> Array:
        return np.asarray(cv2.getRotationMatrix2D((0, 0), self.rotation, self.scale)[:, :2])
