"""The rectangles of a form's fields, as rows of left, top, right and bottom."""

import numpy as np

from numerink.vision.boxes import ANGLE, HEIGHT, X, Y, bounds, components, hull, overlapping
from numerink.vision.ink import Array
from numerink.vision.layout.ruling import END, LEVEL, START, Rules

OUTWARDS = np.array([-1, -1, 1, 1])
# How far an edge moves to a ruling line, in heights of the writing: sideways, and up or down.
OUTWARD, INWARD = (4, 1), (0.4, 0.4)


def corners_round(rectangles: Array) -> Array:
    return rectangles[..., [[0, 1], [2, 1], [2, 3], [0, 3]]]


def padded(boxes: Array, margin: float) -> Array:
    """Return the rectangles round some boxes, in whole pixels. `margin` is in their heights."""
    rectangles = bounds(boxes) + margin * boxes[:, HEIGHT, None] * OUTWARDS
    return np.asarray(np.rint(rectangles).clip(0).astype(int))


def mask_of(rectangles: Array, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, bool)
    for left, top, right, bottom in np.rint(rectangles).clip(0).astype(int):
        mask[top:bottom, left:right] = True
    return mask


def part_of(picture: Array, rectangle: Array) -> Array:
    """Copy a rectangle out of a picture, with 0 for what lies beyond its edges."""
    left, top, right, bottom = np.rint(rectangle).astype(int).tolist()
    part = np.zeros((bottom - top, right - left, *picture.shape[2:]), picture.dtype)
    inside = picture[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    part[max(-top, 0) :, max(-left, 0) :][: inside.shape[0], : inside.shape[1]] = inside
    return part


def overlaps(some: Array, others: Array) -> Array:
    """Return the width and height that each pair shares. They are negative across a gap."""
    return np.asarray(
        np.minimum(some[:, None, 2:], others[:, 2:]) - np.maximum(some[:, None, :2], others[:, :2])
    )


def distances_between(some: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(overlaps(some, others).clip(None, 0), axis=2))


def share_within(some: Array, others: Array) -> Array:
    """Return the share of each of `some` that lies in each of the others."""
    sizes = (some[:, 2:] - some[:, :2]).prod(axis=1)
    return np.asarray(overlaps(some, others).clip(0).prod(axis=2) / np.maximum(sizes, 1)[:, None])


def nearest_beside(areas: Array, others: Array, axis: int) -> Array:
    """Return the nearest of the others to the left of each area or, for Y, above it; or else −1."""
    shared = overlaps(areas, others)
    sides = np.minimum((areas[:, 2:] - areas[:, :2])[:, None], others[:, 2:] - others[:, :2])
    is_in_line = shared[..., 1 - axis] > sides[..., 1 - axis] / 2
    is_before = others[:, axis] < areas[:, axis, None]
    gaps = np.where(is_in_line & is_before, -shared[..., axis], np.inf)
    return np.asarray(np.c_[np.full(len(areas), 1e9), gaps].argmin(axis=1) - 1)


def regions_round(areas: Array, margins: Array) -> Array:
    """Return rectangles that do not overlap, and that hold all the areas with margins."""
    regions = areas + np.tile(margins, 2) * OUTWARDS
    while len((pairs := overlapping(regions))[0]):
        regions = np.array([hull(regions[group]) for group in components(len(regions), *pairs)])
    return np.asarray(np.rint(regions).astype(int))


def areas_of(drawn: Array, rules: Rules, phrases: Array, size: float) -> Array:
    """Fit the tilted boxes that a person drew to the cells that they meant."""
    areas = bounds(drawn)
    # A box that is drawn round a tilted cell is larger than that by its corners.
    tilts = np.abs(np.sin(2 * drawn[:, ANGLE, None])) / 2
    slacks = tilts * (areas[:, 2:] - areas[:, :2])[:, ::-1]
    for axis in (Y, X):
        cores = (areas + np.tile(areas[:, :2] + areas[:, 2:], 2) / 2) / 2
        for n, area in enumerate(areas):
            others = np.vstack([phrases, np.delete(cores, n, axis=0)])
            for edge in (axis, axis + 2):
                area[edge] = _snapped(area, edge, rules[axis], others, size, slacks[n, axis])
    return areas


def _snapped(
    area: Array, edge: int, lines: Array, others: Array, size: float, slack: float
) -> float:
    """Return the nearest ruling line along an edge, unless print or another field is in the way."""
    axis, outward = edge % 2, 1 if edge > 1 else -1
    start, end = area[[1 - axis, 3 - axis]]
    is_along = (
        np.minimum(lines[:, END], end) - np.maximum(lines[:, START], start) > (end - start) / 2
    )
    steps = outward * (lines[is_along, LEVEL] - area[edge])
    beside = overlaps(area[None], others)[0, :, 1 - axis] > 0
    room = outward * (others[beside, (edge + 2) % 4] - area[edge])
    farthest = room[room > 0].min(initial=OUTWARD[axis] * size)
    deepest = min(INWARD[axis] * size + slack, 0.45 * (area[axis + 2] - area[axis]))
    steps = steps[(steps > -deepest) & (steps < farthest)]
    step = steps[np.abs(steps + slack / 2).argmin()] if len(steps) else -min(slack / 2, deepest)
    return float(area[edge] + outward * step)
