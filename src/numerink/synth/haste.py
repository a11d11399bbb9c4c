"""What a hurry does to a digit: its strokes fall short, overshoot and lose their corners."""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth.rng import Rng

POINTS = 40  # A stroke is resampled to this many, evenly spaced.
SHORTEST_STROKE = 0.8  # In heights. Bars and ties have nothing to spare.


def hurried(path: Array, rng: Rng) -> Array:
    """Return a stroke of a digit 1 high, as a quicker pen would make it."""
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(path, axis=0).T))]
    if along[-1] < SHORTEST_STROKE:
        return path
    start, end = (rng.uniform(0, 0.09) * rng.happens(0.5) for _ in range(2))
    steps = along[-1] * np.linspace(start, 1 - end, POINTS)
    # Wrist and fingers swing apart (Hollerbach, 1981). If one lags, cusps open and loops close.
    lag = rng.gauss(0, 0.035)
    moved = np.c_[np.interp(steps + lag, along, path[:, 0]), np.interp(steps, along, path[:, 1])]
    moved = cv2.GaussianBlur(moved, (1, 11), 0, sigmaY=rng.uniform(0.1, 1.6))
    if rng.happens(0.25):
        heading = moved[-1] - moved[-4]
        tail = heading / (np.hypot(*heading) + 1e-6) * rng.uniform(0.05, 0.25)
        moved = np.vstack([moved, moved[-1] + tail])
    return np.asarray(moved)


def tapered(ink: Array, rng: Rng) -> Array:
    """Narrow a character towards its head or its foot."""
    height, width = ink.shape
    y, x = np.mgrid[:height, :width].astype(np.float32)
    taper, anchor = rng.uniform(-0.45, 0.45), rng.random() * width
    narrowing = 1 - np.abs(taper) * np.abs(y / height - (taper < 0))
    return cv2.remap(
        ink, (anchor + (x - anchor) / narrowing).astype(np.float32), y, cv2.INTER_LINEAR
    )
