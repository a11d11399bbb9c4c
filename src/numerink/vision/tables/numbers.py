"""From a cell's strokes to pictures of single numbers, for a reader that takes one line."""

import cv2
import numpy as np

from numerink.vision.ink import Array, Grey
from numerink.vision.tables.cells import Writing

# Distances are in heights of the writing.
NUMBERS_APART = 1.6
WIDEST_GAP = 0.45  # Between boxed digits, once they are pushed together.
MARGIN = 0.4
OVERHANG = 0.6  # How far a stroke is followed out of its cell.


def box_around(writing: Writing, strokes: Array) -> Array:
    boxes = writing.boxes[strokes]
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def lines_of(writing: Writing, strokes: Array) -> list[Array]:
    """From top to bottom. Characters make the lines, and smaller marks join the nearest."""
    bodies = writing.boxes[_bodies(writing, strokes)]
    heights = bodies[:, 3] - bodies[:, 1]
    if len(bodies) < 2 or np.ptp(bodies[:, 1::2]) < 1.8 * max(heights.max(), 0.7 * writing.size):
        return [strokes]
    spans = _clusters(bodies[:, 1] + 0.15 * heights, bodies[:, 3] - 0.15 * heights, 0)
    return _parted(strokes, writing.boxes[strokes, 1::2], spans)


def numbers_of(writing: Writing, line: Array) -> list[Array]:
    """A line is one number, unless it has a gap that no number has."""
    boxes = writing.boxes[line]
    size = max((boxes[:, 3] - boxes[:, 1]).max(), writing.size)
    large = boxes[(boxes[:, 2:] - boxes[:, :2]).max(axis=1) > 0.4 * size]
    if len(large) < 2:
        return [line]
    return _parted(line, boxes[:, ::2], _clusters(large[:, 0], large[:, 2], NUMBERS_APART * size))


def is_one_character(writing: Writing, strokes: Array) -> bool:
    boxes = writing.boxes[_bodies(writing, strokes)]
    width, height = np.ptp(boxes[:, ::2]), np.ptp(boxes[:, 1::2])
    apart = len(_clusters(boxes[:, 0], boxes[:, 2], 0)) > 1
    return bool(width < 1.3 * max(height, writing.size) and not apart)


def is_faint(writing: Writing, strokes: Array) -> bool:
    return bool(writing.are_faint[strokes].all())


def is_clear(writing: Writing, strokes: Array) -> bool:
    """Whether there is a character among them, written like the table's others."""
    is_tall = np.ptp(writing.boxes[strokes, 1::2], axis=1) > writing.size / 2
    return bool((is_tall & (writing.strengths[strokes] > writing.strength / 2)).any())


def picture_of(writing: Writing, strokes: Array, cell: Array, is_boxed: bool) -> Grey:
    """The strokes and the faint ink round them, without what belongs to others."""
    main = _without_strays(writing, strokes)
    overhang = round(OVERHANG * writing.size)
    box = box_around(writing, main).clip(*np.tile([cell[:2] - overhang, cell[2:] + overhang], 2))
    size = max(box[3] - box[1], 0.7 * writing.size)
    room = np.rint([2 * MARGIN * size, (0.5 + MARGIN) * size - (box[3] - box[1]) / 2]).astype(int)
    # Cut at the cell's sides, a line that is no writing spans the picture, as the reader expects.
    left, top = np.minimum(np.maximum(box[:2] - room, cell[:2]), box[:2] - 1).clip(0)
    right, bottom = np.maximum(np.minimum(box[2:] + room, cell[2:]), box[2:] + 1)
    area = np.s_[top:bottom, left:right]
    labels = writing.labels[area]
    is_own = np.zeros(len(writing.boxes) + 1, np.uint8)
    is_own[(main if is_boxed else strokes) + 1] = 1
    own, edge = is_own[labels], np.ones((3, 3), np.uint8)
    foreign = cv2.dilate(((labels > 0) > own).view(np.uint8), edge, iterations=2)
    ink = writing.ink[area] * (cv2.dilate(own, edge) >= foreign)
    if is_boxed:
        reach = np.ones((1, round(WIDEST_GAP * size) | 1), np.uint8)
        ink = ink[:, cv2.dilate(own.max(axis=0, keepdims=True), reach)[0] > 0]
    return np.asarray(255 - ink)


def _without_strays(writing: Writing, strokes: Array) -> Array:
    """The characters, and the marks near enough to be theirs."""
    boxes, strengths = writing.boxes[strokes], writing.strengths[strokes]
    sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    is_dark = strengths >= 0.3 * strengths[np.argmax(sides * strengths)]
    large = boxes[is_dark & (sides >= 0.4 * min(sides[is_dark].max(), writing.size))]
    apart = np.maximum(
        boxes[:, :2] - large[:, 2:].max(axis=0), large[:, :2].min(axis=0) - boxes[:, 2:]
    )
    is_near = (apart < np.array([0.8, 0.15]) * writing.size).all(axis=1)
    return np.asarray(strokes[is_near & is_dark])


def _bodies(writing: Writing, strokes: Array) -> Array:
    strokes = _without_strays(writing, strokes)
    heights = writing.boxes[strokes, 3] - writing.boxes[strokes, 1]
    return np.asarray(strokes[heights >= 0.55 * heights.max()])


def _clusters(starts: Array, ends: Array, gap: float) -> Array:
    """(count, 2): the spans that intervals make when those within `gap` are joined."""
    order = np.argsort(starts)
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    breaks = np.flatnonzero(starts[1:] - ends[:-1] > gap)
    return np.column_stack([starts[np.append(0, breaks + 1)], ends[np.append(breaks, -1)]])


def _parted(strokes: Array, extents: Array, spans: Array) -> list[Array]:
    nearest = np.searchsorted((spans[1:, 0] + spans[:-1, 1]) / 2, extents.mean(axis=1))
    return [strokes[nearest == n] for n in np.unique(nearest)]
