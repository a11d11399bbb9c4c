"""Cutting the one character out of a picture of it."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.vision.ink import (
    FAINTEST_INK,
    GRAIN_FACTOR,
    Grey,
    Ink,
    cropped,
    darkness,
    inner_darkness,
    resized,
    with_dark_ink,
)
from numerink.vision.rules import without_rules

WORKING_SIDES = 56, 400  # Pictures are scaled so that the longer side is in this range.
SMALLEST_GLYPH = 5  # Pixels; anything less is a speck.
CLOSE_LOOK_BELOW = 48  # A glyph that came out smaller than this is looked at again, enlarged.
TIGHT = 0.05  # In a tight crop, ink comes within this share of the size to two of the edges.
# Another mark is a character too, if it has these shares of the main one's ink and size.
RIVAL_INK, RIVAL_SIZE = 0.12, 0.35
MOST_PIECES = 8
TALL = 0.7  # Each of two characters side by side has this share of their joint height.
CUTS = 0.25, 0.35, 0.43, 0.5, 0.57, 0.65, 0.75  # Shares of the width at which they may meet.


class Glyph(NamedTuple):
    ink: Ink
    """Cropped tight, and at full strength."""
    is_alone: bool
    """Whether nothing else in the picture could be a character."""


def find_glyph(grey: Grey) -> Glyph | None:
    """Find the main mark, or None if the picture is blank."""
    return _find_glyph(with_dark_ink(grey))


def cut_out(grey: Grey) -> Ink | None:
    """Return the ink of a picture that is known to hold one character, or None if it is blank."""
    glyph = find_glyph(grey)
    return glyph.ink if glyph else None


def has_separate_characters(ink: Ink) -> bool:
    """Tell whether a glyph has two connected components, side by side or one on the other."""
    _, _, stats, _ = cv2.connectedComponentsWithStats((ink > 0.2).astype(np.uint8))
    heights, areas = stats[1:, cv2.CC_STAT_HEIGHT], stats[1:, cv2.CC_STAT_AREA]
    boxes = stats[1:, :4][(heights > RIVAL_SIZE * len(ink)) & (areas > RIVAL_INK * areas.sum())]
    starts, ends = boxes[:, :2], boxes[:, :2] + boxes[:, 2:]
    # Slanted characters reach over each other, so their boxes need not be apart.
    return bool((starts[:, None] > ends).any() or np.sum(heights > TALL * len(ink)) > 1)


def deslanted(ink: Ink) -> Ink:
    """Shear a glyph upright, by its second moments."""
    (height, width), moments = ink.shape, cv2.moments(ink)
    slant = np.clip(moments["mu11"] / (moments["mu02"] or 1), -1, 1)
    shear = np.array([[1, -slant, height], [0, 1, 0]])
    return cropped(cv2.warpAffine(ink, shear, (width + 2 * height, height)))


def splits_of(ink: Ink) -> list[tuple[Ink, Ink]]:
    """List the ways to cut a glyph into a left and a right part that are both tall."""
    columns = {round(share * ink.shape[1]) for share in CUTS} - {0, ink.shape[1]}
    pairs = [(cropped(ink[:, :column]), cropped(ink[:, column:])) for column in sorted(columns)]
    return [pair for pair in pairs if min(map(len, pair)) > TALL * len(ink)]


def _find_glyph(grey: Grey) -> Glyph | None:
    scale = float(np.clip(max(grey.shape), *WORKING_SIDES)) / max(grey.shape)
    small = resized(grey, scale)
    ink, grain = _ink_and_grain(small)
    strength = float(cv2.blur(ink, (2, 2)).max())
    if strength < max(FAINTEST_INK, GRAIN_FACTOR * grain):
        return None

    mask, is_alone = _main_mark(ink, strength)
    x, y, width, height = cv2.boundingRect(mask)
    size = max(width, height)
    if scale < 0.7 and size < CLOSE_LOOK_BELOW:
        margin = size + 4
        top, left = (max(0, round((edge - margin) / scale)) for edge in (y, x))
        bottom, right = (round((edge + margin) / scale) for edge in (y + height, x + width))
        if bottom - top < grey.shape[0] or right - left < grey.shape[1]:
            closer = _find_glyph(grey[top:bottom, left:right])
            return Glyph(closer.ink, is_alone and closer.is_alone) if closer else None
    if size < SMALLEST_GLYPH:
        return None
    full = np.percentile(ink[mask > 0], 70)
    own_ink = ink * cv2.dilate(mask, np.ones((3, 3), np.uint8))
    return Glyph(cropped(np.clip((own_ink / full - 0.15) / 0.8, 0, 1).astype(np.float32)), is_alone)


def _ink_and_grain(grey: Grey) -> tuple[Ink, float]:
    """Measure the ink and the grain, without lines and desk unless those may be strokes."""
    (height, width), reach = grey.shape, max(grey.shape) // 2
    everything, inner = darkness(grey, reach), inner_darkness(grey, reach)
    lightest, paper, middling = np.percentile(inner, [10, 30, 50])
    ink = without_rules(np.maximum(inner - paper, 0))

    strong = everything > everything.max() / 2
    rest = (strong & (ink > everything.max() / 4)).astype(np.uint8)
    x, y, inked_width, inked_height = cv2.boundingRect(rest)
    margins = x, y, width - x - inked_width, height - y - inked_height
    is_tight = sorted(margins)[1] <= TIGHT * max(grey.shape) if rest.any() else height > 2 * width
    return np.where(strong, everything - paper, ink) if is_tight else ink, middling - lightest


def _main_mark(ink: Ink, strength: float) -> tuple[Grey, bool]:
    """Mask the weightiest mark near the middle with its loose strokes, and say if it is alone."""
    level, _ = cv2.threshold(
        (np.minimum(ink / strength, 1) * 255).astype(np.uint8), 0, 1, cv2.THRESH_OTSU
    )
    threshold = strength * float(np.clip(0.75 * level / 255, 0.15, 0.45))
    count, labels, stats, centres = cv2.connectedComponentsWithStats(
        (ink > threshold).astype(np.uint8)
    )
    weights = np.bincount(labels.ravel(), (ink * ink).ravel(), count)
    weights[0] = 0
    starts, ends, frame = stats[:, :2], stats[:, :2] + stats[:, 2:4], np.array(ink.shape[::-1])
    off_centre = np.abs(centres / frame - 0.5).max(axis=1) * 2
    at_edge = ((starts == 0) | (ends == frame)).any(axis=1)
    weights[at_edge] *= np.maximum(1 - off_centre[at_edge] / 0.85, 0.01)

    chosen = np.arange(count) == np.nanargmax(weights)
    while True:
        start, end = starts[chosen].min(axis=0), ends[chosen].max(axis=0)
        gaps = np.maximum(np.maximum(starts - end, start - ends), 0).max(axis=1) / max(end - start)
        # The heavier a piece is, the further off it may lie.
        shares = weights / weights[chosen].sum()
        joining = ~chosen & (shares > 0.02) & (gaps < np.minimum(0.08 + 1.5 * shares, 0.45))
        if not joining.any():
            break
        chosen |= joining
    is_large = (ends - starts).max(axis=1) > RIVAL_SIZE * max(end - start)
    rivals = ~chosen & is_large & (shares > RIVAL_INK)
    # What lies round a page of writing is the desk, however like a 0.
    is_within = (starts > start).all(axis=1) & (ends < end).all(axis=1)
    is_crowded = np.sum(is_within & (stats[:, cv2.CC_STAT_HEIGHT] > SMALLEST_GLYPH)) > MOST_PIECES
    return np.asarray(chosen[labels], np.uint8), not (rivals.any() or is_crowded)
