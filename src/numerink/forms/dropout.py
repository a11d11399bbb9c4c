"""Hiding coloured print under the handwriting, as a scanner with a dropout colour does."""

from typing import NamedTuple

import numpy as np

from numerink.forms.areas import mask_of, part_of
from numerink.forms.inks import FAINTEST, STROKE, ink_of
from numerink.forms.novelty import Novelty
from numerink.forms.template import Template
from numerink.vision.boxes import hull
from numerink.vision.crops import FADED
from numerink.vision.ink import Array

MOST_LOST = 0.25  # Of the strokes in a field.


class Dropout(NamedTuple):
    channel: int
    is_kept: Array
    """For each field, whether that channel shows all its handwriting."""


def dropout_of(flat: Array, template: Template, novelty: Novelty) -> Dropout | None:
    """Find a channel of a flat colour page that lacks the print in the fields, if any does."""
    areas, new = template.areas, novelty.ink
    is_print = (novelty.preprint.ink > 2 * FAINTEST) & (template.lines == 0) & (new == 0)
    is_print &= mask_of(areas, new.shape)
    if np.count_nonzero(is_print) < 10 * STROKE:
        return None
    region = hull(areas)
    inks = np.dstack([ink_of(part_of(flat[..., channel], region)) for channel in range(3)])
    levels = inks[part_of(is_print, region)].mean(axis=0)
    if levels[channel := int(levels.argmin())] >= FADED * levels.max():
        return None

    def is_kept(area: Array) -> bool:
        own, inner = part_of(new, area), area - np.tile(np.rint(region[:2]), 2)
        strokes = part_of(inks, inner)[own > max(FAINTEST, own.max() / 2)]
        is_lost = strokes[:, channel] < FADED * strokes.mean(axis=1)
        return bool(is_lost.sum() <= max(STROKE, MOST_LOST * len(strokes)))

    return Dropout(channel, np.array([is_kept(area) for area in np.rint(areas)]))
