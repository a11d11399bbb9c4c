"""A picture as it is seen scaled and turned, and the way back to its own pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from numerink.vision.ink import Array, resized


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

    def of(self, picture: Array, halvings: Sequence[Array]) -> Array:
        scaled = resized(picture, self.scale, halvings)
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
