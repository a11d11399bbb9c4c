"""Reading a number that has a box for each digit: the row as a whole, and box by box.

The row shows the recogniser its context. The boxes show how many digits there are.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from numerink.checks.candidates import LEAST_PLAUSIBLE, Candidates, merged, weighed
from numerink.forms.areas import OUTWARDS, corners_round
from numerink.forms.combs import Comb
from numerink.forms.warp import Warp
from numerink.nn import Array
from numerink.numbers import NO_VALUE, digits_of
from numerink.page import Candidate, Writing
from numerink.reader.model import Reader
from numerink.vision.boxes import from_corners, hull
from numerink.vision.crops import crop

# Pixels of the flat form. The row's crop has its frame, and that of a box stays inside its walls.
ROUND_ROW, ROUND_BOX = 2 * OUTWARDS, np.array([2.5, -2, -2.5, 2])
AGAINST_INK = 0.1  # The fit of a reading that the ink in its box speaks against.
# Both readings are of the same ink, so we take their geometric mean. Neither
# rules out a text that it has not thought of.
WEIGHT, UNLISTED = 0.5, 0.003
CLEAR = 0.8  # A digit that is this likely is no cross, whatever its shape.
MOST_TEXTS = 12
CROSSED_OUT = (Candidate(NO_VALUE, 1),)


class _Run(NamedTuple):
    """The boxes that hold a number, and what each may say."""

    boxes: Array
    digits: list[list[Candidate]]
    length: int
    """How many there are from the first with ink to the last."""


def writings_in(combs: list[Comb], picture: Array, warp: Warp, reader: Reader) -> list[Writing]:
    """Read some combs that have ink, all at once, which is quicker."""

    def frame_of(rectangle: Array) -> Array:
        return from_corners(warp(corners_round(rectangle)))

    def read(rectangles: Iterable[Array]) -> list[list[Candidate]]:
        return reader.recognise([crop(picture, frame_of(one)) for one in rectangles])

    each = iter(read(box + ROUND_BOX for comb in combs for box in comb.boxes))
    runs = [_run_in(c, [_digit_in(next(each), inked) for inked in c.are_inked]) for c in combs]
    wholes = iter(read(hull(run.boxes) + ROUND_ROW for run in runs if run))
    frames = (tuple(frame_of(hull(comb.boxes) + ROUND_ROW).round(3).tolist()) for comb in combs)
    return [
        Writing(frame, tuple(_candidates(run, next(wholes))) if run else CROSSED_OUT)
        for frame, run in zip(frames, runs, strict=True)
    ]


def _run_in(comb: Comb, digits: list[list[Candidate]]) -> _Run | None:
    """Leave out the crosses before and after a number. Return None if there is nothing else."""
    is_digit = np.array([any(text and p > CLEAR for text, p in own) for own in digits])
    is_filler = comb.are_crossed & ~is_digit
    fillers, used = np.flatnonzero(is_filler), np.flatnonzero(comb.are_inked & ~is_filler)
    if not len(used):
        return None
    start = 1 + fillers[fillers < used[0]].max(initial=-1)
    end = fillers[fillers > used[-1]].min(initial=len(digits))
    return _Run(comb.boxes[start:end], digits[start:end], 1 + int(np.ptp(used)))


def _candidates(run: _Run, whole: Candidates) -> list[Candidate]:
    def fit(text: str) -> float:
        # A point seldom stands between two boxes, and a speck often does.
        if len(re.sub("[.,]", "", text)) > len(run.boxes):
            return LEAST_PLAUSIBLE
        return AGAINST_INK if len(text) > run.length else 1

    return _agreed(weighed(whole, fit), _spelt(run.digits))


def _digit_in(candidates: Candidates, is_inked: bool) -> list[Candidate]:
    """Return the chance of each digit, and of none, as in a box with a cross or a sign."""

    def fit(text: str) -> float:
        if len(digits_of(text)) > 1:
            return 0
        return 1 if bool(text) == is_inked else AGAINST_INK

    return merged(Candidate(digits_of(text), p) for text, p in weighed(candidates, fit))


def _spelt(boxes: list[list[Candidate]]) -> dict[str, float]:
    """Return the chance of each run of digits."""
    texts = [Candidate("", 1)]
    for box in boxes:
        texts = merged((Candidate(a + b, p * q) for a, p in texts for b, q in box), str)
        texts = texts[:MOST_TEXTS]
    return dict(texts)


def _agreed(whole: Candidates, spelt: dict[str, float]) -> list[Candidate]:
    """Multiply the two chances of each run of digits. Its signs are those of the whole row."""
    spellings = defaultdict(list)
    for text, probability in whole:
        spellings[digits_of(text)].append(Candidate(text, probability))
    products = []
    for digits in {**spellings, **spelt}:
        own = merged([*spellings[digits], Candidate(digits, UNLISTED)], str)
        total = sum(p for _, p in own)
        product = (total * (spelt.get(digits, 0) + UNLISTED)) ** WEIGHT
        products += [Candidate(text, product * p / total) for text, p in own]
    total = sum(p for _, p in products) + UNLISTED ** (2 * WEIGHT)
    return merged((Candidate(text, p / total) for text, p in products), str)[:MOST_TEXTS]
