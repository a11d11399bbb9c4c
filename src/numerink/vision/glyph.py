"""Cutting the one character out of a picture of it."""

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


def cut_out(grey: Grey) -> Ink | None:
    """The main mark's ink, cropped tight and at full strength, or None if the picture is blank."""
    return _cut_out(with_dark_ink(grey))


def _cut_out(grey: Grey) -> Ink | None:
    scale = float(np.clip(max(grey.shape), *WORKING_SIDES)) / max(grey.shape)
    small = resized(grey, scale)
    ink, grain = _ink_and_grain(small)
    strength = float(cv2.blur(ink, (2, 2)).max())
    if strength < max(FAINTEST_INK, GRAIN_FACTOR * grain):
        return None

    mask = _main_mark(ink, strength)
    x, y, width, height = cv2.boundingRect(mask)
    size = max(width, height)
    if scale < 0.7 and size < CLOSE_LOOK_BELOW:
        margin = size + 4
        top, left = (max(0, round((edge - margin) / scale)) for edge in (y, x))
        bottom, right = (round((edge + margin) / scale) for edge in (y + height, x + width))
        if bottom - top < grey.shape[0] or right - left < grey.shape[1]:
            return _cut_out(grey[top:bottom, left:right])
    if size < SMALLEST_GLYPH:
        return None
    full = np.percentile(ink[mask > 0], 70)
    own_ink = ink * cv2.dilate(mask, np.ones((3, 3), np.uint8))
    return cropped(np.clip((own_ink / full - 0.15) / 0.8, 0, 1).astype(np.float32))


def _ink_and_grain(grey: Grey) -> tuple[Ink, float]:
    """Rules and the desk are left out, unless the crop is so tight that they may be strokes."""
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


def _main_mark(ink: Ink, strength: float) -> Grey:
    """A mask of the weightiest mark near the middle, with the loose strokes that belong to it."""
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
            return np.asarray(chosen[labels], np.uint8)
        chosen |= joining
