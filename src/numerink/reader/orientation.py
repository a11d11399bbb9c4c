"""Telling whether level writing is upright or upside down."""

import math

import numpy as np

from numerink.nn import Array
from numerink.reader.model import shipped_reader
from numerink.vision.boxes import HEIGHT, LIGHT, WIDTH, grown
from numerink.vision.crops import MARGINS, crop
from numerink.vision.ink import Ink
from numerink.vision.strips import strip_of

SAMPLE = 12
LONGEST = 5  # In heights. More of one line tells no more.
ENOUGH = 2.5  # Pieces that are plainly one way up, less those that are plainly the other.


def uprightness_of(picture: Array, boxes: Array) -> float:
    """Return from −1 for upside down to 1 for upright, with 0 where the writing does not tell.

    The recogniser sees a sample of it both ways up. It is the shipped one, which has learnt what
    turned words and digits look like, whatever reader a user has taught.
    """
    lengths = np.minimum(boxes[:, WIDTH] / boxes[:, HEIGHT], LONGEST)
    longest, rest = np.split(boxes[np.argsort(-lengths, kind="stable")], [SAMPLE])
    strips = _strips_of(picture, longest)
    evidence = _evidence(strips)
    if abs(evidence) < ENOUGH:  # The longest may be print that is too small to tell.
        evidence += _evidence(_strips_of(picture, rest[np.argsort(-rest[:, HEIGHT])[: 2 * SAMPLE]]))
    if abs(evidence) < ENOUGH:
        evidence += _evidence(strips, by_second=True)
    return math.tanh(evidence)


def _strips_of(picture: Array, sample: Array) -> list[Ink]:
    sample = sample.copy()
    sample[:, WIDTH] = np.minimum(sample[:, WIDTH], LONGEST * sample[:, HEIGHT])
    return [strip_of(crop(picture, box, box[LIGHT] > 0.5)) for box in grown(sample, MARGINS)]


def _evidence(strips: list[Ink], by_second: bool = False) -> float:
    both_ways = strips + [strip[::-1, ::-1] for strip in strips]
    chances = shipped_reader().chances_of_upside_down(both_ways, by_second)
    return sum(chances[len(strips) :]) - sum(chances[: len(strips)])
