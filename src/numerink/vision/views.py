"""A scaled and turned copy of a picture, which knows the way back to the original's pixels."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from numerink.records import Box
from numerink.vision.fields import corners_of
from numerink.vision.ink import Array, Grey, resized


@dataclass(frozen=True)
class View:
    grey: Grey
    rotation: float = 0
    """Degrees anticlockwise from the original."""
    to_original: Array = field(default_factory=lambda: np.eye(3))
    original_size: tuple[int, int] | None = None

    def scaled(self, scale: float) -> "View":
        grey = resized(self.grey, scale)
        height, width = np.divide(self.grey.shape, grey.shape)
        return self._derived(grey, 0, np.diag([width, height, 1]))

    def turned(self, degrees: float) -> "View":
        """Anticlockwise, on a canvas that holds all of it."""
        if degrees % 360 == 0:
            return self
        size = np.array(self.grey.shape[::-1])
        turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
        new_size = np.rint(np.abs(turn[:, :2]) @ size).astype(int)
        turn[:, 2] = (new_size - 1) / 2 - turn[:, :2] @ (size - 1) / 2
        grey = cv2.warpAffine(self.grey, turn, new_size.tolist(), borderMode=cv2.BORDER_REPLICATE)
        # OpenCV counts from a pixel's middle, and boxes from its corner.
        turn[:, 2] = new_size / 2 - turn[:, :2] @ size / 2
        return self._derived(grey, degrees, np.linalg.inv(np.vstack([turn, [0, 0, 1]])))

    def beyond_original(self) -> NDArray[np.bool_]:
        """Where turning has made the view show more than the picture had."""
        inside = np.zeros(self.grey.shape, np.uint8)
        frame = corners_of(0, 0, *(self.original_size or self.grey.shape[::-1]))
        outline = cv2.perspectiveTransform(frame[None], np.linalg.inv(self.to_original))
        return np.asarray(cv2.fillConvexPoly(inside, np.rint(outline).astype(np.int32), 1) == 0)

    def box_around(self, points: Array) -> Box:
        """The box in the original that holds these points of the view."""
        moved = cv2.perspectiveTransform(np.asarray(points, float)[None], self.to_original)[0]
        inside = np.clip(moved, 0, self.original_size or self.grey.shape[::-1])
        left, top, right, bottom = (
            np.rint([*inside.min(axis=0), *inside.max(axis=0)]).astype(int).tolist()
        )
        return left, top, right, bottom

    def _derived(self, grey: Grey, degrees: float, back: Array) -> "View":
        size = self.original_size or (self.grey.shape[1], self.grey.shape[0])
        return View(grey, (self.rotation + degrees) % 360, self.to_original @ back, size)
