"""Connected patches of ink, and which of them could be writing."""

from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from numerink.vision.ink import Array, Ink

Mask: TypeAlias = NDArray[np.bool_]

SMALLEST_WRITING = 7  # Pixels.
SHOW_THROUGH = 0.3  # Marks fainter than this share of the writing come from the back of the sheet.
LONGEST_PEN_PATH = 3.2  # In widths plus heights of a patch. A mesh has far more line than that.


class Patches:
    """Patch n is where `labels` is n + 1. Each other attribute has an entry for each patch."""

    def __init__(self, mask: Mask, ink: Ink, floor: Ink) -> None:
        """Ink counts where it is darker than `floor`."""
        count, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
        self.labels: Array = labels
        self.sides, self.areas = stats[1:, 2:4], stats[1:, 4]
        self.boxes = np.hstack([stats[1:, :2], stats[1:, :2] + self.sides])
        self._frame = np.array(mask.shape[::-1])
        self._mask, self._owners, self._count = mask, self.labels[mask], count
        values = ink[mask]
        # Weighted by darkness, so that a stroke's pale edges count for little.
        self.strengths = self.sums(values**3) / self.sums(values**2)
        inside = cv2.erode(mask.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        self.path_lengths = np.maximum(self.sums(inside[mask] == 0) / 2, 1)
        self.thickness = self.areas / self.path_lengths
        self.are_clear = (self.strengths > self.at_centres(floor)) & (self.areas >= 3)

    def sums(self, values: Array) -> Array:
        return np.bincount(self._owners, values, self._count)[1:]

    def shares_in(self, region: Mask) -> Array:
        return np.asarray(self.sums(region[self._mask]) / self.areas)

    def at_centres(self, picture: Array) -> Array:
        x, y = ((self.boxes[:, 2:] + self.boxes[:, :2]) // 2).T
        return np.asarray(picture[y, x])

    def pixels_of(self, chosen: Mask) -> Mask:
        return np.asarray(np.concatenate([[False], chosen]).take(self.labels))

    @cached_property
    def look_written(self) -> Mask:
        """Shaped like a character or a joined word, and neither a line, a mesh nor a frame."""
        width, height = self.sides.T
        shaped = (
            (height >= SMALLEST_WRITING) & (height > 2.5 * self.thickness) & (width < 8 * height)
        )
        shaped &= self.path_lengths < LONGEST_PEN_PATH * (width + height)
        shaped &= self.are_clear & (self.sides < 0.97 * self._frame).all(axis=1)
        return np.asarray(shaped & ~self._are_frames(shaped))

    def _are_frames(self, among: Mask) -> Mask:
        """Which of them hold two others that are far smaller and about as dark."""
        (left, top, right, bottom), strengths = self.boxes[among].T.copy(), self.strengths[among]
        height, frames = bottom - top, np.zeros(len(strengths), bool)
        for n in np.flatnonzero(height > 2.5 * SMALLEST_WRITING):
            within = (left > left[n]) & (top > top[n]) & (right < right[n]) & (bottom < bottom[n])
            if np.count_nonzero(within) >= 2:
                peers = (height < 0.4 * height[n]) & (strengths > 0.7 * strengths[n])
                frames[n] = np.count_nonzero(within & peers) >= 2
        return np.isin(np.arange(len(among)), np.flatnonzero(among)[frames])

    @cached_property
    def are_lines(self) -> Mask:
        """One thin stroke, which is a 1 or a piece of a rule."""
        return np.asarray(self.path_lengths < 1.25 * self.sides.max(axis=1))

    def worth_reading(self) -> Mask:
        """All but grain, show-through, and slivers and blots along the picture's edge."""
        touches = (self.boxes[:, :2] <= 1) | (self.boxes[:, 2:] >= self._frame - 1)
        is_thin = (self.sides < 0.06 * self._frame.min()) & (self.sides[:, ::-1] > 2.5 * self.sides)
        is_blot = self.sides.min(axis=1) < 2.5 * self.thickness
        kept = self.are_clear & ~(touches & is_thin).any(axis=1) & ~(touches.any(axis=1) & is_blot)
        usual = self.usual_strength(kept)
        return np.asarray(kept & (self.strengths > SHOW_THROUGH * usual) & (usual > 0))

    def usual_strength(self, among: Mask) -> float:
        return self._usual(self.strengths, among)

    def usual_size(self, among: Mask) -> float:
        """The height of the writing, or 0 if there is none."""
        return self._usual(self.sides[:, 1], among)

    def _usual(self, values: Array, among: Mask) -> float:
        """A median in which dark and written-looking patches count most."""
        weights = (
            np.sqrt(self.areas) * self.strengths**3 * (self.sides.max(axis=1) >= SMALLEST_WRITING)
        )
        weights *= among * np.where(self.look_written, np.where(self.are_lines, 0.2, 1), 1e-3)
        if not weights.any():
            return 0.0
        return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
