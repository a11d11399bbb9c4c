"""Random distortions, so that a network never sees quite the same picture twice."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from numerink.nn.layer import Array

KNOTS = 4  # Elastic distortion moves a grid of this many points a side, and the rest follows.


@dataclass(frozen=True)
class Distortion:
    """An affine and an elastic distortion in one. Each figure is a standard deviation."""

    turn: float = 0.12
    """In radians."""
    slant: float = 0.12
    stretch: float = 0.08
    shift: float = 0.035
    """Like `elastic`, as a share of the picture's height."""
    elastic: float = 0.03

    def __call__(self, pictures: Array, rng: np.random.Generator) -> Array:
        """Distort each of (count, height, width[, 1]) pictures, whose paper is 0, differently."""
        count, height, width = pictures.shape[:3]
        turn, slant, wider, taller, right, down = rng.standard_normal((6, count))
        turn *= self.turn
        # Where each pixel comes from, as a mix of the columns of `_basis`.
        across = [
            np.exp(self.stretch * wider) * np.cos(turn),
            self.slant * slant - np.sin(turn),
            self.shift * height * right + (width - 1) / 2,
        ]
        downwards = [
            np.sin(turn),
            np.exp(self.stretch * taller) * np.cos(turn),
            self.shift * height * down + (height - 1) / 2,
        ]
        affine = np.array([across, downwards]).transpose(2, 0, 1)
        knots = rng.normal(0, self.elastic * height, (count, 2, KNOTS * KNOTS))
        mix = np.concatenate([affine, knots], axis=2, dtype=np.float32)
        origins = (mix.reshape(2 * count, -1) @ _basis(height, width)).reshape(-1, 2, height, width)
        distorted = [
            cv2.remap(picture, x, y, cv2.INTER_LINEAR)
            for picture, (x, y) in zip(pictures, origins, strict=True)
        ]
        return np.reshape(distorted, pictures.shape)


@cache
def _basis(height: int, width: int) -> Array:
    """Make flat pictures of x and y from the centre, of 1, and of each knot's pull."""
    y, x = np.mgrid[:height, :width]
    knots = np.eye(KNOTS * KNOTS, dtype=np.float32).reshape(-1, KNOTS, KNOTS)
    pulls = [cv2.resize(knot, (width, height), interpolation=cv2.INTER_CUBIC) for knot in knots]
    planes = [x - (width - 1) / 2, y - (height - 1) / 2, np.ones_like(x), *pulls]
    return np.array(planes, np.float32).reshape(len(planes), -1)
