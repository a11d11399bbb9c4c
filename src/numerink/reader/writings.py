"""What each box of writing may say, by the recogniser and the detector together."""

import math
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from numerink.checks.candidates import best_of, merged, weighed
from numerink.nn import Array
from numerink.numbers import NO_VALUE, UNKNOWN, has_digits
from numerink.page import Candidate, Writing
from numerink.reader.decoding import averaged
from numerink.reader.model import Reader
from numerink.vision.boxes import (
    CONFIDENCE,
    DIGITS,
    HANDWRITTEN,
    HEIGHT,
    LIGHT,
    NUMERIC,
    PRINTED,
    WIDTH,
)
from numerink.vision.crops import crop, dropouts

# Long print that is this unlikely to be a number is not shown to the recogniser.
PLAINLY_WORDS, LONG = 0.12, 2.5
MAY_BE_NUMBER = 0.3
UNOBSCURED = 0.97  # A number that is less likely than this may lie under another ink.
SURE_FIND = 0.8  # The detector's confidence, below which there may be nothing.
UNREAD_DIGIT = 0.05  # The fit of a text with fewer characters than stand apart on the paper.
WORDS = (Candidate(UNKNOWN, 1.0),)


def writings_of(frames: Array, boxes: Array, picture: Array, reader: Reader) -> Iterator[Writing]:
    """Read each box of a flat page, in its frame on the picture."""
    is_light = boxes[:, LIGHT] > 0.5
    are_words = (boxes[:, NUMERIC] < PLAINLY_WORDS) & (boxes[:, WIDTH] > LONG * boxes[:, HEIGHT])
    are_printed = boxes[:, HANDWRITTEN] < PRINTED
    read = np.flatnonzero(~(are_words & are_printed)).tolist()
    crops = [crop(picture, frames[n], is_light[n]) for n in read]
    found = dict(zip(read, reader.recognise(crops), strict=True))
    others = {n: dropouts(picture, frames[n]) for n in read if _is_obscured(found[n], boxes[n])}
    again = iter(reader.recognise(list(chain.from_iterable(others.values()))))
    for n, own in others.items():
        looks = [found[n], *islice(again, len(own))]
        found[n] = averaged([look for look in looks if has_digits(look[0].text)] or looks[:1])

    for n, (frame, box, light) in enumerate(zip(frames, boxes, is_light.tolist(), strict=True)):
        candidates = tuple(_or_nothing(_in_context(found[n], box), box)) if n in found else WORDS
        is_printed = bool(are_printed[n])
        yield Writing(tuple(frame[:CONFIDENCE].round(3).tolist()), candidates, is_printed, light)


def _is_obscured(candidates: list[Candidate], box: Array) -> bool:
    """Tell whether a crop reads as badly as one number under another ink does."""
    text, probability = best_of(candidates)
    if text == UNKNOWN:
        return bool(box[NUMERIC] > MAY_BE_NUMBER)
    return has_digits(text) and probability < UNOBSCURED


def _in_context(candidates: list[Candidate], box: Array) -> list[Candidate]:
    """Add what the detector thinks, which has seen what is round the crop.

    Both saw the same ink, so its opinion counts only by its root.
    """
    numeric, digits = float(box[NUMERIC].clip(0.01, 0.99)), int(box[DIGITS])

    def fit(text: str) -> float:
        if not has_digits(text) and text != NO_VALUE:
            return math.sqrt(1 - numeric)
        return math.sqrt(numeric) * (UNREAD_DIGIT if len(text) < digits else 1)

    return weighed(candidates, fit)


def _or_nothing(candidates: list[Candidate], box: Array) -> list[Candidate]:
    """Allow that a faint find is a speck or a stain, the more so the worse it reads."""
    doubt = max(0.0, SURE_FIND - float(box[CONFIDENCE]))
    if not doubt:
        return candidates
    nothing = doubt / (doubt + (1 - doubt) * best_of(candidates).probability ** 2)
    return merged(
        [*(Candidate(t, p * (1 - nothing)) for t, p in candidates), Candidate("", nothing)], str
    )
