"""Telling what was written on a page from what every copy of its form has."""

import cv2
import numpy as np

from numerink.forms.areas import OUTWARDS, overlaps, part_of, share_within
from numerink.forms.landmarks import Words
from numerink.forms.matching import SURELY_SAME, Match
from numerink.forms.template import Template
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
from numerink.vision.detection import weighted_median
from numerink.vision.ink import Array, Grey

SLIP = np.ones((5, 5), np.uint8)  # How far the same print may lie apart on two aligned pages.
DARKER = 1.5  # And how much darker it may be than the rest would suggest.
STROKE = 12  # Pixels that the least digit has.
FAINTEST = 10  # In levels of ink.
SURE = 0.88
# The share of the darkness of the page's own pen that ink needs, by the detector's confidence,
# and where that has seen nothing.
NEEDED_INK, UNSEEN_INK = ((0.5, SURE), (0.35, 0.1)), 0.4
PEN_INK = 0.65  # On the form, paler ink than this is taken to be under the writing.
EDGE_INK, MISSING_INK = 0.2, 0.25  # Of the darkest ink in a box.
OVERLOOKED = 0.4  # The confidence in a box that the detector has not found; its own are higher.
STEEP = 0.6  # Radians.
BRIDGE = 11  # Pixels.
DIGIT_HEIGHTS = 0.55, 1.8  # In heights of the writing.


def handwriting_and_print(found: Array, template: Template, match: Match) -> tuple[Array, Array]:
    """Return the boxes that hold new ink, with any that the detector has overlooked.

    With them come those of the form's print in its fields.
    """
    printed, written = _on_the_form(found, template, match)
    new = _new_ink(match, _erased(template, written))
    boxes = _trimmed(_level(found), _grown(printed, 0.15))
    is_sure = boxes[:, CONFIDENCE] > SURE
    strengths = _strengths(new, boxes)
    pens = strengths[is_sure & (strengths > FAINTEST) & (boxes[:, HANDWRITTEN] > 0.5)]
    pen = np.median(pens) if len(pens) else 0.6 * match.contrast * template.print_strength
    is_new = strengths > np.maximum(pen * np.interp(boxes[:, CONFIDENCE], *NEEDED_INK), FAINTEST)
    boxes = _tightened(boxes[is_new], new, EDGE_INK * strengths[is_new])

    overlooked = _overlooked(new > max(UNSEEN_INK * pen, 2 * FAINTEST), boxes, template)
    is_near = share_within(_grown(printed, 0.5), template.areas).sum(axis=1) > 0
    return np.vstack([boxes, overlooked]), printed[is_near]


def _on_the_form(found: Array, template: Template, match: Match) -> tuple[Array, Array]:
    """Return the print and the entries on the form's own picture. What the page has too is print.

    But the page may be the very sheet that the picture shows filled in.
    """
    boxes = template.boxes[template.boxes[:, CONFIDENCE] > 0.5]
    boxes = boxes[share_within(bounds(boxes), bounds(found)).sum(axis=1) > 0]
    words = Words.cut(template.ink, _grown(boxes, 0.1))
    is_repeated = words.search(match.ink, 2).strengths > SURELY_SAME
    # Walls and a label in the same box can outweigh a digit that differs.
    by_hand = bounds(found[found[:, HANDWRITTEN] > 0.3])
    looks_written = (share_within(by_hand, _grown(boxes, 0.3)) > 0.7).any(axis=0)
    page = cv2.dilate(match.ink, SLIP[:3, :3])
    missing = _strengths(cv2.addWeighted(template.ink, 1, page, -DARKER / match.contrast, 0), boxes)
    is_repeated &= ~looks_written | (missing < MISSING_INK * _strengths(template.ink, boxes))
    is_in_field = (
        (overlaps(bounds(boxes), template.areas) > boxes[:, None, [HEIGHT]] / 2)
        .all(axis=2)
        .any(axis=1)
    )
    is_plain, is_by_hand = boxes[:, CONFIDENCE] > SURE, boxes[:, HANDWRITTEN] > 0.5
    is_entry = is_in_field & is_plain & (boxes[:, HANDWRITTEN] > SURE)
    if is_entry.any() and is_repeated[is_entry].all():
        sure = found[found[:, CONFIDENCE] > SURE]
        if (_strengths(_new_ink(match, template.ink), sure) < 3 * FAINTEST).all():
            is_print = is_plain & (boxes[:, HANDWRITTEN] < 1 - SURE)
            return boxes[is_print], boxes[is_in_field & ~is_print]
    # Two people may well put the same lone digit in the same place.
    is_lone = _inked_widths(template.ink - template.lines, boxes) < boxes[:, HEIGHT]
    is_print = is_repeated & ~is_entry & ~(is_by_hand & is_lone)
    return boxes[is_print & is_plain], boxes[is_in_field & ~is_print]


def _erased(template: Template, boxes: Array) -> Grey:
    """Return the form's ink without some writing. Ruling lines and paler watermarks stay."""
    if not len(boxes):
        return template.ink
    writing = template.ink - template.lines
    pen = weighted_median(_strengths(writing, boxes), boxes[:, CONFIDENCE] ** 8)
    is_pen = (writing > PEN_INK * pen) & _mask_of(_grown(boxes, 0.25), writing.shape)
    is_pen &= _mask_of(template.areas, writing.shape)  # A box may take in the label too.
    return np.where(cv2.dilate(is_pen.view(np.uint8), SLIP), template.lines, template.ink)


def _mask_of(rectangles: Array, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, bool)
    for left, top, right, bottom in np.rint(rectangles).clip(0).astype(int):
        mask[top:bottom, left:right] = True
    return mask


def _new_ink(match: Match, blank: Grey) -> Grey:
    return cv2.addWeighted(match.ink, 1, cv2.dilate(blank, SLIP), -DARKER * match.contrast, 0)


def _strengths(ink: Grey, boxes: Array) -> Array:
    parts = (np.sort(part_of(ink, rectangle), axis=None) for rectangle in _grown(boxes, 0.1))
    return np.array([part[-STROKE:].min(initial=255) for part in parts], float)


def _inked_widths(ink: Grey, boxes: Array) -> Array:
    profiles = (part_of(ink, rectangle).max(axis=0, initial=0) for rectangle in _grown(boxes, 0))
    return np.array(
        [np.count_nonzero(profile > profile.max(initial=0) / 2) for profile in profiles]
    )


def _grown(boxes: Array, margin: float) -> Array:
    rectangles = bounds(boxes) + margin * boxes[:, HEIGHT, None] * OUTWARDS
    return np.asarray(np.rint(rectangles).clip(0).astype(int))


def _level(boxes: Array) -> Array:
    """The page is upright, so a steep box is a mistake, as when zeros touch down a column."""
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
    for box, rectangle, level in zip(boxes, _grown(boxes, 0.1), levels, strict=True):
        inked = rectangle[0] + np.flatnonzero(part_of(new, rectangle).max(axis=0) > level)
        left, _, right, _ = bounds(box)
        left, right = max(left, inked[0] - 2), min(right, inked[-1] + 3)
        box[[X, WIDTH]] = (left + right) / 2, max(right - left, min(box[WIDTH], box[HEIGHT] / 2))
    return boxes


def _overlooked(is_ink: Array, known: Array, template: Template) -> Array:
    """Return boxes round the ink in the fields that is as high as a digit, and in no known box."""
    lowest, tallest = np.multiply(DIGIT_HEIGHTS, template.writing_height)
    is_ink = is_ink & ~_mask_of(_grown(known, 0.15), is_ink.shape)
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
    is_free = share_within(rectangles, _grown(known, 0.3)).sum(axis=1) < 0.4
    stats = stats[is_free & (share_within(rectangles, template.areas).max(axis=1, initial=0) > 0.7)]
    boxes = np.zeros((len(stats), COLUMNS))
    boxes[:, :4] = np.c_[stats[:, :2] + stats[:, 2:] / 2, stats[:, 2:]]
    boxes[:, WIDTH] = np.maximum(boxes[:, WIDTH], 0.5 * boxes[:, HEIGHT])
    boxes[:, [CONFIDENCE, HANDWRITTEN, NUMERIC]] = OVERLOOKED, 1, 0.9
    return boxes
