"""Why the name given to a picture may be wrong, though the network is sure of it.

A network that learnt from single characters has an answer for anything. So we also look at the
ink, and ask the network about altered views of it (test-time augmentation).
"""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TypeAlias

import numpy as np

from numerink.nn import Array
from numerink.vision.glyph import Glyph, deslanted, has_separate_characters, splits_of
from numerink.vision.ink import Ink

SURE = 0.8  # An answer with a lower probability is doubtful.
NARROWEST_PAIR = 0.9  # Width over height, of two digits that touch.

Classify: TypeAlias = Callable[[Sequence[Ink]], Array]
"""Takes tightly cropped characters, and returns a row of probabilities for each."""


class Doubt(StrEnum):
    """A reason to put a `?` on an answer."""

    UNSURE = "unsure"
    SEVERAL = "several"
    """The picture seems to hold more than one character."""
    OUT_OF_RANGE = "out of range"
    """A row has a value far beyond any that the network was trained on."""


def doubts_about(
    glyph: Glyph, probabilities: Array, labels: Sequence[str], classify: Classify
) -> frozenset[Doubt]:
    """Find the doubts about a glyph to which a network gave these `probabilities`."""
    best, are_digits = int(probabilities.argmax()), all(map(str.isdecimal, labels))
    applies = {
        Doubt.UNSURE: probabilities[best] < SURE,
        Doubt.SEVERAL: not glyph.is_alone
        or has_separate_characters(glyph.ink)
        or (
            are_digits and _confidence_as_pair(glyph.ink, classify) > max(SURE, probabilities[best])
        ),
    }
    return frozenset(doubt for doubt, holds in applies.items() if holds)


def _confidence_as_pair(ink: Ink, classify: Classify) -> float:
    """Cut wide ink in two, and return the probability of the less sure half of the best cut."""
    upright = deslanted(ink)
    height, width = upright.shape
    halves = [half for pair in splits_of(upright) for half in pair]
    if width < NARROWEST_PAIR * height or not halves:
        return 0
    return float(np.max(classify(halves).max(axis=1).reshape(-1, 2).min(axis=1)))
