"""Giving each field of a form the handwriting that belongs to it."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from numerink.forms.areas import overlaps
from numerink.forms.template import SURE
from numerink.vision.boxes import (
    CONFIDENCE,
    DIGITS,
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    WIDTH,
    X,
    Y,
    bounds,
    joined,
    overlapping,
)
from numerink.vision.ink import Array
from numerink.vision.layout import Slot
from numerink.vision.layout.alignment import lines_of

# Shares of an entry's width and height that must lie in a field for it to be that field's.
LEAST_WITHIN = 0.2, 0.4
CLEAR_LEAD = 0.15  # With less of its height in one field than in the next, either may be meant.
# In heights of the writing:
# An entry that reaches so far into each of two fields is two: side by side, and one over the other.
LEAST_PARTS = (0.8, 0.4), (0.3, 0.85)
CLOSE, WIDE_GAP = 0.4, 1.3
CROSSING = 0.8, 0.65
BESIDE = 3, 1  # Sideways, and up or down.
NUMBER_ODDS = 10  # Writing is so many times likelier to be a number in a field than elsewhere.


class Entries(NamedTuple):
    slots: list[Slot]
    strays: list[Array]
    """For each field, the handwriting beside it that no field takes."""
    is_crossed: Array
    """For each field, whether another's entry reaches so far into it as to hide a digit."""


def entries_of(areas: Array, boxes: Array, size: float) -> Entries:
    """Share out the boxes round a page's handwriting among the areas of its fields."""
    cut = (
        [p for row in _parted(box, areas, size, Y) for p in _parted(row, areas, size, X)]
        for box in boxes
    )
    parts = [(part, len(own) > 1) for own in cut for part in own]
    boxes = np.reshape([part for part, _ in parts], (-1, boxes.shape[1]))
    was_parted = np.array([was for _, was in parts], bool)
    rectangles = bounds(boxes)
    sizes = np.minimum(boxes[:, None, WIDTH : HEIGHT + 1], areas[:, 2:] - areas[:, :2])
    shared = overlaps(rectangles, areas)
    within = shared / sizes
    centres = (areas[:, :2] + areas[:, 2:]) / 2
    # Boxes that overlap may both hold all of an entry.
    nearness = -np.abs(boxes[:, None, :2] - centres).sum(axis=2) / (100 * size)
    claims = np.where((within > LEAST_WITHIN).all(axis=2), within.prod(axis=2) + nearness, -np.inf)
    owners = np.where(claims.max(axis=1) > -np.inf, claims.argmax(axis=1), -1)
    owners = _with_overflow(owners, boxes)
    best = np.sort(np.c_[claims, np.zeros(len(boxes))], axis=1)
    is_between = (best[:, -2] > 0) & (best[:, -1] < 0.8) & (best[:, -1] - best[:, -2] < CLEAR_LEAD)

    slots = []
    for column, area in enumerate(areas):
        entries, has_gap = _numbers_joined(boxes[own := owners == column], size)
        numeric = NUMBER_ODDS * entries[:, NUMERIC]
        entries[:, NUMERIC] = numeric / (numeric + 1 - entries[:, NUMERIC])
        doubts = has_gap or was_parted[own].any(), is_between[own].any()
        slots.append(Slot(area, entries, 0, column, 1, 1, *doubts))
    is_stray = (owners < 0) & (boxes[:, CONFIDENCE] > SURE) & (boxes[:, NUMERIC] > 0.3)
    is_stray &= boxes[:, HANDWRITTEN] > 0.5
    is_in_line = within[..., ::-1] > 0.5
    is_beside = (is_in_line & (-shared < np.multiply(BESIDE, size))).any(axis=2).T
    reaches = (shared > size * np.array(CROSSING)).all(axis=2) & (boxes[:, NUMERIC, None] > 0.3)
    is_crossed = (reaches & (owners[:, None] != np.arange(len(areas)))).any(axis=0)
    return Entries(slots, [boxes[is_stray & own] for own in is_beside], is_crossed)


def _with_overflow(owners: Array, boxes: Array) -> Array:
    """Add to a field the digits beyond its edge that continue its number."""
    reach = bounds(boxes) + boxes[:, HEIGHT, None] * np.array([-CLOSE / 2, 0.3, CLOSE / 2, -0.3])
    first, second = overlapping(reach)
    is_number = (boxes[:, NUMERIC] > 0.5) & (boxes[:, CONFIDENCE] > SURE)
    follows = is_number[first] & is_number[second] & (owners[first] < 0) & (owners[second] >= 0)
    owners = owners.copy()
    owners[first[follows]] = owners[second[follows]]
    return owners


def _numbers_joined(boxes: Array, size: float) -> tuple[Array, bool]:
    """Make one entry of the digits on a line, as a field holds one number. Tells of a wide gap."""
    entries, has_gap = [], False
    for line in lines_of(boxes):
        for are_digits, run in groupby(boxes[line], lambda box: box[NUMERIC] > 0.3):
            own = np.array(list(run))
            entries += [joined(own)] if are_digits and len(own) > 1 else list(own)
            left, _, right, _ = bounds(own).T
            gaps = left[1:] - np.maximum.accumulate(right)[:-1]
            has_gap |= are_digits and (gaps > WIDE_GAP * max(size, *own[:, HEIGHT])).any()
    return np.reshape(entries, (-1, boxes.shape[1])), has_gap


def _parted(box: Array, areas: Array, size: float, axis: int) -> Array:
    """Cut an entry that was found as one across fields that follow each other along an axis."""
    least = np.multiply(LEAST_PARTS[axis], size)
    reached = areas[(overlaps(bounds(box[None]), areas)[0] > least).all(axis=1)]
    starts, ends = reached[np.argsort(reached[:, axis])][:, axis::2].T
    walls = ((ends[:-1] + starts[1:]) / 2)[ends[:-1] < starts[1:] + size / 2]
    if not len(walls):
        return box[None]
    edges = np.insert(bounds(box)[axis::2], 1, walls)
    parts = np.tile(box, (len(walls) + 1, 1))
    parts[:, axis], parts[:, WIDTH + axis] = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    parts[:, DIGITS] = 0
    return parts
