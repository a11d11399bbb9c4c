"""Telling a form's print from the entries on its picture, by what another page of it has too."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.forms.areas import mask_of, overlaps, padded, part_of, share_within
from numerink.forms.inks import FAINTEST, SLIP, ink_beyond, strengths_in
from numerink.forms.landmarks import Words
from numerink.forms.matching import SURELY_SAME, Match
from numerink.forms.template import LIKELY_PRINT, Template
from numerink.vision.boxes import CONFIDENCE, HANDWRITTEN, HEIGHT, bounds
from numerink.vision.detection import weighted_median
from numerink.vision.ink import Array, Grey

PLAIN = 0.88  # The detector is as sure as this of what is plainly so.
PEN_INK = 0.65  # Paler ink than this share of the pen's is taken to be under the writing.
MISSING_INK = 0.25  # Of the darkest ink in a box.


class Preprint(NamedTuple):
    ink: Grey
    """The form's, without the entries on its picture."""
    boxes: Array
    """Round the print that the page has too."""
    doubtful: Array
    """Round what both have in a field, and may be print or handwriting."""


def preprint_of(template: Template, match: Match, found: Array) -> Preprint:
    """Gather what a form's page has before it is filled, from the boxes `found` on it."""
    boxes = template.boxes[template.boxes[:, CONFIDENCE] > 0.5]
    # Only what bears on the fields is compared, which is quicker.
    boxes = boxes[
        share_within(bounds(boxes), np.vstack([bounds(found), template.areas])).any(axis=1)
    ]
    shared = overlaps(bounds(boxes), template.areas)
    is_in_field = (shared.min(axis=2) > boxes[:, [HEIGHT]] / 2).any(axis=1)
    is_plain, by_hand = boxes[:, CONFIDENCE] > PLAIN, boxes[:, HANDWRITTEN]
    is_entry = is_in_field & is_plain & (by_hand > PLAIN)
    is_repeated = _are_repeated(boxes, template, match, found)

    if is_entry.any() and is_repeated[is_entry].all() and _adds_nothing(template, match, found):
        is_print = is_plain & (by_hand < 1 - PLAIN)  # This is the very sheet that is pictured.
        is_repeated = is_print
    else:
        # Two people may well put the same lone digit in the same place.
        is_lone = _inked_widths(template.ink - template.lines, boxes) < boxes[:, HEIGHT]
        is_print = is_repeated & ~is_entry & ~((by_hand > 0.5) & is_lone)
    ink = _erased(template, boxes[is_in_field & ~is_print])
    is_doubtful = is_repeated & is_in_field & (by_hand > LIKELY_PRINT)
    return Preprint(ink, boxes[is_print & is_plain], boxes[is_doubtful])


def _are_repeated(boxes: Array, template: Template, match: Match, found: Array) -> Array:
    # A black underline would outweigh any pencil above it.
    own, seen = (ink * (template.lines == 0) for ink in (template.ink, match.ink))
    is_alike = Words.cut(own, padded(boxes, 0.1)).search(seen, 2).strengths > SURELY_SAME
    # So can walls and a label in the same box outweigh a digit that differs.
    by_hand = bounds(found[found[:, HANDWRITTEN] > LIKELY_PRINT])
    looks_written = (share_within(by_hand, padded(boxes, 0.3)) > 0.7).any(axis=0)
    missing = strengths_in(ink_beyond(own, match.ink, 1 / match.contrast, 3), boxes)
    is_whole = missing < MISSING_INK * strengths_in(own, boxes)
    return np.asarray(is_alike & (is_whole | ~looks_written))


def _adds_nothing(template: Template, match: Match, found: Array) -> bool:
    added = ink_beyond(match.ink, template.ink, match.contrast)
    return bool((strengths_in(added, found[found[:, CONFIDENCE] > PLAIN]) < 3 * FAINTEST).all())


def _erased(template: Template, boxes: Array) -> Grey:
    """Return the form's ink without some writing. Ruling lines and paler watermarks stay."""
    if not len(boxes):
        return template.ink
    writing = template.ink - template.lines
    pen = weighted_median(strengths_in(writing, boxes), boxes[:, CONFIDENCE] ** 8)
    is_pen = (writing > PEN_INK * pen) & mask_of(padded(boxes, 0.25), writing.shape)
    is_pen &= mask_of(template.areas, writing.shape)  # A box may take in the label too.
    near = cv2.dilate(is_pen.view(np.uint8), np.ones((SLIP, SLIP), np.uint8))
    return np.where(near, template.lines, template.ink)


def _inked_widths(ink: Grey, boxes: Array) -> Array:
    profiles = (part_of(ink, rectangle).max(axis=0, initial=0) for rectangle in padded(boxes, 0))
    return np.array([np.count_nonzero(own > own.max(initial=0) / 2) for own in profiles])
