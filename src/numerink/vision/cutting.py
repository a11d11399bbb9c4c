"""Cutting a form's boxes out of the writing on an aligned page."""

import cv2
import numpy as np

from numerink.vision.fields import Field, corners_of
from numerink.vision.ink import Array, Grey
from numerink.vision.stencil import (
    FAINT_INK,
    SMALLEST_CHARACTER,
    Blot,
    area_of,
    blots_in,
    grown,
    strokes_of,
)
from numerink.vision.tables import EMPTY

# In heights of a usual box.
REACH = 0.5
WITHIN_A_NUMBER = 0.2
SMALLEST_MARK = 0.14
SHORTEST_LINE = 0.6
MARGIN = 0.3  # In heights of the writing.
STREAK = 0.25  # A flat mark fainter than this share of the darkest writing is in the paper.


def cut_boxes(writing: Grey, boxes: Array, usual_height: float) -> list[Field]:
    """For each, the strokes that lie mostly in it, whole, and nothing of its neighbours'."""
    darkest = max(int(writing[area_of(box)].max(initial=0)) for box in boxes)
    return [_cut(writing, box, usual_height, STREAK * darkest) for box in boxes]


def _cut(writing: Grey, box: Array, usual_height: float, faint: float) -> Field:
    area = area_of(box, round(REACH * usual_height))
    ink, local = writing[area], box - np.tile([area[1].start, area[0].start], 2)
    inside, strangers = np.zeros((2, *ink.shape), np.uint8)
    inside[area_of(local)] = 1
    strokes = strokes_of(ink, FAINT_INK)
    blots = [
        (blot, blot.share_in(inside))
        for blot in blots_in(strokes)
        if ink[blot.area][blot.mask].max() > faint or not _is_flat(blot, usual_height)
    ]
    characters = _characters(blots, ink, strokes, usual_height)
    doubt = "runs over the edge of its box" if _overflows(characters, usual_height) else None

    own = [blot for blot, share in blots if share >= 0.5]
    if not any(max(blot.mask.shape) > SMALLEST_MARK * usual_height for blot in own):
        return Field(EMPTY, corners_of(*box), doubt=doubt)
    for blot, share in blots:
        (inside if share >= 0.5 else strangers)[blot.area][blot.mask] = 1
    picture = 255 - ink * (grown(inside, 1) > grown(strangers, 1))
    part = _around([local, *(blot.box for blot in own)])
    if body := [blot.box for blot, share in characters if share >= 0.5]:
        # Cut close, a stray line spans the picture, and so the reader does not take it for a 1.
        _, top, _, bottom = _around(body)
        margin = round(MARGIN * (bottom - top)) + 2
        part[1::2] = max(part[1], top - margin), min(part[3], bottom + margin)
    return Field(picture[area_of(part)], corners_of(*box), doubt=doubt)


def _is_flat(blot: Blot, usual_height: float) -> bool:
    height, width = blot.mask.shape
    return bool(height < max(SMALLEST_MARK * usual_height, width / 6))


def _characters(
    blots: list[tuple[Blot, float]], ink: Grey, strokes: Array, usual_height: float
) -> list[tuple[Blot, float]]:
    """Those that are tall and dark enough, and not just straight lines."""
    length = round(SHORTEST_LINE * usual_height) | 1
    across, down = (
        cv2.morphologyEx(strokes, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, length), (length, 1))
    )
    lines = grown(np.maximum(across, down), 2)
    shaped = [
        (blot, share, int(ink[blot.area][blot.mask].max()))
        for blot, share in blots
        if len(blot.mask) > SMALLEST_CHARACTER * usual_height and blot.share_in(lines) < 0.7
    ]
    darkest = max((darkness for _, share, darkness in shaped if share), default=0)
    return [(blot, share) for blot, share, darkness in shaped if darkness > darkest / 2]


def _overflows(characters: list[tuple[Blot, float]], usual_height: float) -> bool:
    """Whether one lies on the edge, or stands outside as if it went on with those inside."""
    if any(0.3 < share < 0.7 for _, share in characters):
        return True
    own = [blot.box for blot, share in characters if share >= 0.7]
    others = [blot.box for blot, share in characters if share <= 0.3]
    return any(
        max(a[0] - b[2], b[0] - a[2]) < WITHIN_A_NUMBER * usual_height
        and min(a[3], b[3]) - max(a[1], b[1]) > (a[3] - a[1]) / 2
        for a in own
        for b in others
    )


def _around(boxes: list[Array]) -> Array:
    return np.concatenate([np.min(boxes, axis=0)[:2], np.max(boxes, axis=0)[2:]])
