"""Knowing the cross that fills an unused digit box, by its two straight strokes."""

import cv2
import numpy as np

from numerink.vision.ink import Grey

# In shares of its size: how far its ink strays from the strokes, and its shortest arm.
STRAYING, SHORTEST_ARM = 0.12, 0.25
SMALLEST = 5  # Pixels.
CORNERS = np.array([[-1, -1], [1, 1], [1, -1], [-1, 1]])


def is_cross(ink: Grey) -> bool:
    """Judge the largest mark in a box that has some ink."""
    is_ink = (ink > 0.3 * ink.max()).view(np.uint8)
    _, owners, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(is_ink, np.ones((3, 3))))
    points = np.argwhere(is_ink & (owners == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()))
    if (extent := np.ptp(points, axis=0)).min() < SMALLEST:
        return False
    tips = (points / extent @ CORNERS.T).argmax(axis=0).reshape(2, 2)
    distances, arms = [], []
    for (start, end), others in zip(points[tips], tips[::-1], strict=True):
        down, across = (end - start) / max(1, np.hypot(*(end - start))) / extent.mean()
        offsets = (points - start) @ [across, -down]
        distances.append(np.abs(offsets))
        arms += [-offsets[others].min(), offsets[others].max()]
    return bool(np.quantile(np.minimum(*distances), 0.9) < STRAYING and min(arms) > SHORTEST_ARM)
