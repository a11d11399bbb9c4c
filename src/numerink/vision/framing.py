"""Placing a character in a small frame, as a network's training pictures had it."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from numerink.vision.ink import Ink, cropped, disc, resized, stroke_width

THINNEST_STROKE = 0.1  # As a share of the character's size; thinner ones would fade in the frame.


@dataclass(frozen=True)
class Framing:
    """The defaults are MNIST's."""

    height: int = 28
    width: int = 28
    extent: int = 20
    """The longer side of the ink."""
    centre: Literal["mass", "box"] = "mass"

    def __post_init__(self) -> None:
        if not all(type(size) is int for size in (self.height, self.width, self.extent)):
            raise TypeError("a frame's sizes are whole numbers")
        if not 1 <= self.extent <= max(self.height, self.width):
            raise ValueError(f"ink of {self.extent} pixels does not fit the frame")

    def frame(self, glyph: Ink) -> Ink:
        """Scale and centre a tightly cropped character, and thicken it if need be."""
        lack = THINNEST_STROKE * max(glyph.shape) - stroke_width(glyph > 0.5)
        if lack >= 1:
            glyph = cropped(cv2.dilate(np.pad(glyph, round(lack)), disc(lack + 1)))
        scale = min(
            self.extent / max(glyph.shape), self.height / len(glyph), self.width / len(glyph.T)
        )
        small = resized(glyph, scale)
        small = small / small.max()
        row, column = _centre(small, self.centre)
        top = int(np.clip(round(self.height / 2 - row), 0, self.height - len(small)))
        left = int(np.clip(round(self.width / 2 - column), 0, self.width - len(small.T)))
        framed = np.zeros((self.height, self.width), np.float32)
        framed[top : top + len(small), left : left + len(small.T)] = small
        return framed

    def suits(self, other: "Framing") -> bool:
        """Tell whether pictures framed one way suit a network that is used to the other."""
        same_frame = (self.height, self.width) == (other.height, other.width)
        return same_frame and abs(self.extent - other.extent) <= 0.1 * self.extent


def measure_framing(pictures: Ink) -> Framing:
    """Measure how a few hundred pictures, (count, height, width), are framed."""
    _, height, width = pictures.shape
    inked = pictures[pictures.max(axis=(1, 2)) > 0.2]
    if not len(inked):
        return Framing(height, width, max(height, width))
    sums = inked.sum(axis=1), inked.sum(axis=2)
    masses = np.column_stack([own @ np.arange(len(own.T)) / own.sum(axis=1) for own in sums])
    boxes = np.array(list(map(cv2.boundingRect, (inked > 0.2).view(np.uint8))))
    # Whichever centre the set's maker fixed is the one that varies less.
    by_mass = np.std(masses, axis=0).sum() < np.std(boxes[:, :2] + boxes[:, 2:] / 2, axis=0).sum()
    extent = round(float(np.median(boxes[:, 2:].max(axis=1))))
    return Framing(height, width, extent, "mass" if by_mass else "box")


def _centre(ink: Ink, kind: str) -> tuple[float, float]:
    if kind == "box":
        return len(ink) / 2, len(ink.T) / 2
    moments = cv2.moments(ink)
    return moments["m01"] / moments["m00"], moments["m10"] / moments["m00"]
