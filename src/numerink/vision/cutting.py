"""Cutting a form's boxes out of the writing on an aligned page."""

import numpy as np

from numerink.vision.alignment import Array
from numerink.vision.fields import Field, corners_of
from numerink.vision.ink import Grey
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


def cut_box(writing: Grey, box: Array, usual_height: float) -> Field:
    """The strokes that lie mostly in the box, whole, and nothing of its neighbours'."""
    area = area_of(box, round(REACH * usual_height))
    ink, local = writing[area], box - np.tile([area[1].start, area[0].start], 2)
    inside, strangers = np.zeros((2, *ink.shape), np.uint8)
    inside[area_of(local)] = 1
    blots = [(blot, blot.share_in(inside)) for blot in blots_in(strokes_of(ink, FAINT_INK))]
    darkest = max((int(ink[b.area][b.mask].max()) for b, share in blots if share), default=0)
    characters = [
        (blot, share)
        for blot, share in blots
        if len(blot.mask) > SMALLEST_CHARACTER * usual_height
        and ink[blot.area][blot.mask].max() > darkest / 2
    ]
    doubt = "runs over the edge of its box" if _overflows(characters, usual_height) else None

    own = [blot for blot, share in blots if share >= 0.5]
    if not any(max(blot.mask.shape) > SMALLEST_MARK * usual_height for blot in own):
        return Field(EMPTY, corners_of(*box), doubt=doubt)
    for blot, share in blots:
        (inside if share >= 0.5 else strangers)[blot.area][blot.mask] = 1
    boxes = np.array([local, *(blot.box for blot in own)])
    around = area_of(np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)]))
    picture = 255 - ink * (grown(inside, 1) > grown(strangers, 1))
    return Field(picture[around], corners_of(*box), doubt=doubt)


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
