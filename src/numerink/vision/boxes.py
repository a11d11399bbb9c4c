"""Tilted boxes round writing, as rows of an array, and which of them are neighbours."""

from collections.abc import Callable

import cv2
import numpy as np

from numerink.vision.ink import Array

X, Y, WIDTH, HEIGHT, ANGLE = range(5)
"""A box's columns: its centre, its size, and the direction of reading in radians clockwise."""
CONFIDENCE, HANDWRITTEN, NUMERIC, LIGHT = range(5, 9)
"""The detector adds these probabilities: that it is writing at all, and of what kind."""
DIGITS, GAPPED = 9, 10
"""For a number that was found in pieces: how many digits it has at least, and 1 if the pieces
may be numbers of their own."""
COLUMNS = 11
PRINTED = 0.25  # Writing that is less likely than this to be by hand is print.
TOUCHING = 0.1  # A gap, in heights, that is none.
ONE_DIGIT = 1.15  # The widest that one is found, in heights.


def axes(boxes: Array) -> tuple[Array, Array]:
    """Return each box's unit vectors: along its writing, and down."""
    cos, sin = np.cos(boxes[..., ANGLE]), np.sin(boxes[..., ANGLE])
    return np.stack([cos, sin], axis=-1), np.stack([-sin, cos], axis=-1)


def corners(boxes: Array) -> Array:
    """Return (boxes, 4, 2) points, clockwise from the upper left of the writing."""
    along, down = axes(boxes)
    right, low = along * boxes[..., WIDTH, None] / 2, down * boxes[..., HEIGHT, None] / 2
    offsets = np.stack([-right - low, right - low, right + low, low - right], axis=-2)
    return np.asarray(boxes[..., None, :2] + offsets)


def corners_of(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)


def from_corners(points: Array) -> Array:
    """Return the boxes that best match (boxes, 4, 2) corners."""
    first, second, third, fourth = np.moveaxis(points, -2, 0)
    along, down = (second + third - first - fourth) / 2, (third + fourth - first - second) / 2
    width = np.hypot(along[..., 0], along[..., 1])
    area = np.abs(along[..., 0] * down[..., 1] - along[..., 1] * down[..., 0])
    shape = width, area / np.maximum(width, 1e-6), np.arctan2(along[..., 1], along[..., 0])
    return np.concatenate([points.mean(axis=-2), np.stack(shape, axis=-1)], axis=-1)


def moved(boxes: Array, move: Callable[[Array], Array]) -> Array:
    """Return the boxes in other coordinates, given a function that takes points there."""
    return np.concatenate([from_corners(move(corners(boxes))), boxes[..., CONFIDENCE:]], axis=-1)


def bounds(boxes: Array) -> Array:
    """Return the left, top, right and bottom of boxes that are about level or about upright."""
    is_upright = np.abs(np.sin(boxes[..., ANGLE, None])) > 0.7
    half = np.where(is_upright, boxes[..., [HEIGHT, WIDTH]], boxes[..., [WIDTH, HEIGHT]]) / 2
    return np.concatenate([boxes[..., :2] - half, boxes[..., :2] + half], axis=-1)


def hull(rectangles: Array) -> Array:
    """Return the left, top, right and bottom that enclose several such."""
    return np.concatenate([rectangles[:, :2].min(axis=0), rectangles[:, 2:].max(axis=0)])


def is_one_digit(boxes: Array) -> Array:
    return np.asarray(boxes[..., WIDTH] < ONE_DIGIT * boxes[..., HEIGHT])


def are_spaced_digits(boxes: Array) -> Array:
    """Tell which boxes hold one digit, or a run that was joined from such."""
    return np.asarray(is_one_digit(boxes) | ((boxes[:, DIGITS] > 1) & (boxes[:, GAPPED] == 0)))


def joined(boxes: Array) -> Array:
    """Return one box for several that follow each other on a line."""
    box = np.average(boxes, axis=0, weights=boxes[:, WIDTH])
    run = boxes[-1, :2] - boxes[0, :2]
    if np.hypot(*run) > 2 * box[HEIGHT] and abs(run[Y]) < 0.6 * run[X]:
        box[ANGLE] = np.arctan2(run[Y], run[X])
    along, down = axes(box)
    reach = (corners(boxes) - box[:2]) @ along
    box[:2] += along * (reach.min() + reach.max()) / 2
    box[WIDTH] = np.ptp(reach)
    box[HEIGHT] = max(box[HEIGHT], np.ptp(boxes[:, :2] @ down) + 0.8 * box[HEIGHT])
    are_digits = boxes[:, NUMERIC] > 0.5
    box[CONFIDENCE], box[NUMERIC] = boxes[:, CONFIDENCE].max(), boxes[:, NUMERIC].max()
    box[DIGITS] = np.maximum(boxes[:, DIGITS], are_digits & (boxes[:, CONFIDENCE] > 0.8)).sum()
    box[GAPPED] = boxes[:, GAPPED].max()
    return np.asarray(box)


def next_on_line(boxes: Array, reach: float) -> tuple[Array, Array, Array]:
    """Return the boxes that another of their size follows within `reach`, those, and the gaps.

    Both lengths are in heights.
    """
    near = bounds(grown(boxes, np.array([0, 0, reach, 0])))
    first, second = overlapping(near)
    along, down = axes(boxes[first])
    step, heights = boxes[second, :2] - boxes[first, :2], boxes[[first, second], HEIGHT]
    ahead = (step * along).sum(axis=1)
    gaps = (ahead - (boxes[first, WIDTH] + boxes[second, WIDTH]) / 2) / heights.mean(axis=0)
    is_level = np.abs((step * down).sum(axis=1)) < 0.55 * heights.max(axis=0)
    follows = (
        (ahead > 0) & is_level & (gaps < reach) & (np.ptp(heights, axis=0) < heights.min(axis=0))
    )
    order = np.flatnonzero(follows)[np.argsort(gaps[follows])]
    nearest = order[np.unique(first[order], return_index=True)[1]]
    return first[nearest], second[nearest], gaps[nearest]


def chained(boxes: Array, first: Array, second: Array) -> Array:
    """Join each of the boxes `first` to the one that follows it, in `second`."""
    chains = components(len(boxes), np.r_[first, second], np.r_[second, first])
    whole = boxes[[chain[0] for chain in chains]]
    for box, chain, along in zip(whole, chains, axes(whole)[0], strict=True):
        if len(chain) > 1:
            box[:] = joined(boxes[chain[np.argsort(boxes[chain, :2] @ along)]])
    return whole


def overlapping(rectangles: Array) -> tuple[Array, Array]:
    """Return the pairs of (left, top, right, bottom) rows that overlap, each both ways round.

    A sweep from top to bottom compares each only with those that start within it.
    """
    order = np.argsort(rectangles[:, 1])
    left, top, right, bottom = rectangles[order].T
    following = np.arange(1, len(order) + 1)
    counts = np.maximum(np.searchsorted(top, bottom) - following, 0)
    first = np.repeat(following - 1, counts)
    second = np.arange(counts.sum()) + np.repeat(following - (np.cumsum(counts) - counts), counts)
    meet = (left[first] < right[second]) & (left[second] < right[first])
    first, second = order[first[meet]], order[second[meet]]
    return np.r_[first, second], np.r_[second, first]


def components(count: int, first: Array, second: Array) -> list[Array]:
    """Group `count` things, given the pairs that belong together, each both ways round."""
    roots, before = np.arange(count), None
    while before is None or (roots != before).any():
        before = roots.copy()
        np.minimum.at(roots, first, roots[second])
        roots = roots[roots]
    return groups(roots)


def groups(keys: Array) -> list[Array]:
    """Return the places of each key, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def room_around(boxes: Array, reach: float) -> Array:
    """Return the gaps to other boxes on the left, above, on the right and below, up to `reach`.

    All are in each box's own heights.
    """
    points, margin = corners(boxes), reach * boxes[:, HEIGHT, None]
    own, other = overlapping(np.c_[points.min(axis=1) - margin, points.max(axis=1) + margin])
    along, down = axes(boxes[own])
    offset, half_sizes = boxes[other, :2] - boxes[own, :2], (boxes[own] + boxes[other])[:, 2:4] / 2
    distance = np.c_[(offset * along).sum(axis=1), (offset * down).sum(axis=1)]
    gaps = (np.abs(distance) - half_sizes) / boxes[own, HEIGHT, None]
    axis, pair = gaps.argmax(axis=1), np.arange(len(own))
    facing = gaps[pair, 1 - axis] < -0.1
    side = axis + 2 * (distance[pair, axis] > 0)
    room = np.full((len(boxes), 4), reach)
    np.minimum.at(room, (own[facing], side[facing]), gaps[pair, axis][facing])
    return room


def grown(boxes: Array, margins: Array) -> Array:
    """Move the left, top, right and bottom edges out by `margins`, which are in heights."""
    along, down = axes(boxes)
    left, top, right, bottom = np.moveaxis(margins * boxes[..., HEIGHT, None], -1, 0)
    larger = boxes.copy()
    larger[..., :2] += (along * (right - left)[..., None] + down * (bottom - top)[..., None]) / 2
    larger[..., WIDTH] += left + right
    larger[..., HEIGHT] += top + bottom
    return larger


def cut(picture: Array, box: Array, tallest: int) -> Array:
    """Cut a box out of a picture, upright, and shrunk to at most `tallest` pixels."""
    # On a fine grid, so that a network's rounding errors do not change the pixels.
    (x, y, width, height), angle = (np.rint(16 * box[:ANGLE]) / 16).tolist(), round(box[ANGLE], 3)
    size = max(1, round(width)), max(1, round(height))
    cos, sin = np.cos(angle), np.sin(angle)
    across, down = (size[0] - 1) / 2, (size[1] - 1) / 2
    origin = x - 0.5 - cos * across + sin * down, y - 0.5 - sin * across - cos * down
    to_picture = np.array([[cos, -sin, origin[0]], [sin, cos, origin[1]]])
    # Shrinking hides the blur of the quicker way.
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_LINEAR if height > 1.5 * tallest else cv2.INTER_CUBIC)
    crop = cv2.warpAffine(picture, to_picture, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    if size[1] <= tallest:
        return crop
    smaller = max(1, round(size[0] * tallest / size[1])), tallest
    return cv2.resize(crop, smaller, interpolation=cv2.INTER_AREA)
