"""Telling what was written on a page from what every copy of its form has."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.forms.areas import mask_of, overlaps, padded, part_of, share_within
from numerink.forms.inks import FAINTEST, ink_beyond, strengths_in
from numerink.forms.matching import Match
from numerink.forms.preprint import PLAIN, Preprint, preprint_of
from numerink.forms.template import SURE, Template
from numerink.vision.boxes import (
    ANGLE,
    COLUMNS,
    CONFIDENCE,
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    WIDTH,
    X,
    bounds,
    corners,
)
from numerink.vision.ink import Array, Grey

# Shares of the darkness of the page's own pen. So much ink is needed, by the detector's confidence;
# where that has seen nothing; and to make a faint find certain.
NEEDED_INK, UNSEEN_INK, CERTAIN_INK = ((0.5, PLAIN), (0.35, 0.1)), 0.4, 0.5
EDGE_INK = 0.2  # Of the darkest ink in a box.
STEEP = 0.6  # Radians.
BRIDGE = 11  # Pixels.
DIGIT_HEIGHTS = 0.4, 1.8  # In heights of the writing. An underline hides the foot of a digit.


class Novelty(NamedTuple):
    ink: Grey
    """What the page has and the form lacks."""
    found: Array
    """The detector's boxes round that ink."""
    overlooked: Array
    """Boxes round the rest of it, where it may be a digit in a field."""
    doubtful: Array
    """Boxes round what looks like handwriting, though the form's picture has it too."""
    preprint: Preprint


def novelty_of(template: Template, match: Match, found: Array) -> Novelty:
    """Measure what is new on a page, whose boxes the detector has `found`."""
    preprint = preprint_of(template, match, found)
    new = ink_beyond(match.ink, preprint.ink, match.contrast)
    boxes = _trimmed(_level(found), padded(preprint.boxes, 0.15))
    strengths = strengths_in(new, boxes)
    is_by_pen = (boxes[:, CONFIDENCE] > PLAIN) & (boxes[:, HANDWRITTEN] > 0.5)
    pens = strengths[is_by_pen & (strengths > FAINTEST)]
    pen = np.median(pens) if len(pens) else 0.6 * match.contrast * template.print_strength
    is_new = strengths > np.maximum(pen * np.interp(boxes[:, CONFIDENCE], *NEEDED_INK), FAINTEST)
    is_certain = strengths > CERTAIN_INK * pen
    boxes[is_certain, CONFIDENCE] = np.maximum(boxes[is_certain, CONFIDENCE], SURE)

    doubtful = np.vstack([preprint.doubtful, boxes[is_by_pen & ~is_new]])
    doubtful = doubtful[strengths_in(match.ink, doubtful) > CERTAIN_INK * pen]
    doubtful = doubtful[share_within(bounds(doubtful), template.areas).any(axis=1)]
    boxes = _tightened(boxes[is_new], new, EDGE_INK * strengths[is_new])
    overlooked = _overlooked(new > max(UNSEEN_INK * pen, 2 * FAINTEST), boxes, template)
    return Novelty(new, boxes, overlooked, doubtful, preprint)


def _level(boxes: Array) -> Array:
    # The page is upright, so a steep box is a mistake, as when zeros touch down a column.
    boxes, is_steep = boxes.copy(), np.cos(boxes[:, ANGLE]) < np.cos(STEEP)
    points = corners(boxes[is_steep])
    boxes[is_steep, WIDTH:CONFIDENCE] = np.c_[np.ptp(points, axis=1), np.zeros(len(points))]
    return boxes


def _trimmed(boxes: Array, printed: Array) -> Array:
    """Cut print off the ends of boxes, as a unit or a label that a number is written against."""
    boxes, rectangles = boxes.copy(), bounds(boxes)
    lower = np.minimum(boxes[:, HEIGHT, None], printed[:, 3] - printed[:, 1])
    meets = (overlaps(rectangles, printed) > lower[..., None] * [0.3, 0.6]).all(axis=2)
    for n in np.flatnonzero(meets.any(axis=1)):
        (left, _, right, _), near = rectangles[n], 0.5 * boxes[n, HEIGHT]
        starts, ends = printed[meets[n], 0], printed[meets[n], 2]
        left, right = (
            ends[starts < left + near].max(initial=left),
            starts[ends > right - near].min(initial=right),
        )
        boxes[n, [X, WIDTH]] = (left + right) / 2, right - left
    return boxes[boxes[:, WIDTH] > 0.3 * boxes[:, HEIGHT]]


def _tightened(boxes: Array, new: Grey, levels: Array) -> Array:
    """Draw the ends of each box in to its new ink, away from any watermark."""
    boxes = boxes.copy()
    for box, rectangle, level in zip(boxes, padded(boxes, 0.1), levels, strict=True):
        inked = rectangle[0] + np.flatnonzero(part_of(new, rectangle).max(axis=0) > level)
        left, _, right, _ = bounds(box)
        left, right = max(left, inked[0] - 2), min(right, inked[-1] + 3)
        box[[X, WIDTH]] = (left + right) / 2, max(right - left, min(box[WIDTH], box[HEIGHT] / 2))
    return boxes


def _overlooked(is_ink: Array, known: Array, template: Template) -> Array:
    """Return boxes round the ink in the fields that is as high as a digit, and in no known box."""
    lowest, tallest = np.multiply(DIGIT_HEIGHTS, template.writing_height)
    is_ink = is_ink & ~mask_of(padded(known, 0.15), is_ink.shape)
    # A stroke that cancels some rows is in pieces where the ruling lines were taken out.
    bridged = cv2.dilate(is_ink.view(np.uint8), np.ones((BRIDGE, BRIDGE), np.uint8))
    _, owners, stats, _ = cv2.connectedComponentsWithStats(bridged)
    bridged[(stats[:, 2:4].min(axis=1) > tallest + BRIDGE)[owners]] = 0
    for left, top, right, bottom in np.rint(template.areas).astype(int).tolist():
        cv2.rectangle(bridged, (left, top), (right, bottom), 0)
    stats = cv2.connectedComponentsWithStats(bridged, connectivity=4)[2][1:, :4]
    stats = stats + (BRIDGE // 2 - 1) * np.array([1, 1, -2, -2])
    stats = stats[(stats[:, 3] > lowest) & (stats[:, 3] < tallest)]
    rectangles = np.c_[stats[:, :2], stats[:, :2] + stats[:, 2:]]
    is_free = share_within(rectangles, padded(known, 0.3)).sum(axis=1) < 0.4
    stats = stats[is_free & (share_within(rectangles, template.areas).max(axis=1, initial=0) > 0.7)]
    boxes = np.zeros((len(stats), COLUMNS))
    boxes[:, :4] = np.c_[stats[:, :2] + stats[:, 2:] / 2, stats[:, 2:]]
    boxes[:, WIDTH] = np.maximum(boxes[:, WIDTH], 0.5 * boxes[:, HEIGHT])
    boxes[:, [CONFIDENCE, HANDWRITTEN, NUMERIC]] = SURE, 1, 0.9
    return boxes
