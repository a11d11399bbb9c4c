"""Finding ruled grids: each set of long lines that touch may hold some."""

from collections.abc import Iterator

import cv2
import numpy as np

from numerink.vision.ink import Array, Grey
from numerink.vision.tables.courses import SHORTEST, find_rules
from numerink.vision.tables.grid import Grid
from numerink.vision.tables.proving import proven
from numerink.vision.tables.tracing import STEP, Trace, trace

LONGEST_BREAK = 13  # Steps.


def find_grids(grey: Grey) -> Iterator[Grid]:
    """The grids of a picture, those with the most lines first."""
    if min(grey.shape) < STEP * SHORTEST:
        return
    height, width = grey.shape
    for across, down in _networks(grey):
        yield from proven(
            Grid(find_rules(*across, width // STEP), find_rules(*down, height // STEP))
        )


def _networks(grey: Grey) -> Iterator[list[tuple[Trace, Array]]]:
    """For each set of long lines that touch: the points in its area, and which are its own."""
    traces = trace(grey), trace(cv2.transpose(grey))
    spots = [(points.y.astype(int) // STEP, points.steps) for points in traces]
    spots[1] = spots[1][::-1]
    are_long = [points.lengths >= SHORTEST for points in traces]
    drawn: Array = np.zeros([side // STEP + 1 for side in grey.shape], np.uint8)
    for (y, x), is_long, order in zip(spots, are_long, (1, -1), strict=True):
        lines = np.zeros_like(drawn)
        lines[y[is_long], x[is_long]] = 1
        thick = cv2.dilate(lines, np.ones((2, 2), np.uint8))
        bridge = np.ones((1, LONGEST_BREAK)[::order], np.uint8)
        drawn |= cv2.morphologyEx(thick, cv2.MORPH_CLOSE, bridge, borderValue=0)
        drawn |= thick
    count, labels = cv2.connectedComponents(drawn)
    owners = [labels[spot] * is_long for spot, is_long in zip(spots, are_long, strict=True)]
    sizes = np.min([np.bincount(owner, minlength=count) for owner in owners], axis=0)
    sizes[0] = 0
    is_network = sizes >= 4 * SHORTEST
    for label in np.argsort(-sizes)[: is_network.sum()]:
        area = np.zeros_like(drawn)
        hull = cv2.convexHull(cv2.findNonZero((labels == label).view(np.uint8)))
        cv2.fillConvexPoly(area, hull, 1)
        inside = [
            (area[spot] > 0) & ((owner == label) | ~is_network[owner])
            for spot, owner in zip(spots, owners, strict=True)
        ]
        yield [(t[i], o[i] == label) for t, o, i in zip(traces, owners, inside, strict=True)]
