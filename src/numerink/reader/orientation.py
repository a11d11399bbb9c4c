"""Which way up a page lies: the lines give the tilt, and the reader the quarter turn."""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.alphabet import FOREIGN, STRUCK, has_digits
from numerink.reader.model import Reader
from numerink.reader.spelling import Candidate
from numerink.vision.lines import Word
from numerink.vision.marks import Marks
from numerink.vision.views import View
from numerink.vision.words import picture_of

SAMPLE = 14
SLIGHT_TILT = 6  # Degrees. Lines are followed through this much without turning the page.
# Most pictures are upright, so another way up must read this much better, in log-odds.
UPRIGHT_ADVANTAGE = 4.0
HALF_TURN_ADVANTAGE = 2.0
LEAST_LEGIBLE = 0.65


def turn_needed(marks: Marks, reader: Reader) -> float:
    """Degrees anticlockwise that make the writing upright."""
    characters = _characters(marks)
    if not len(characters):
        return 0
    tilt = _tilt(marks, characters)
    sample = characters[
        np.linspace(0, len(characters) - 1, min(SAMPLE, len(characters))).astype(int)
    ]
    words = [Word(np.array([n]), marks.boxes[n], marks.sides[n].max()) for n in sample]
    pictures = [View(picture_of(marks, word)).turned(tilt).grey for word in words]

    def chances(quarters: int) -> Array:
        spelt = reader.spell([np.ascontiguousarray(np.rot90(p, quarters)) for p in pictures])
        return np.array([_chance_of_digits(candidates) for candidates in spelt])

    best, best_legibility = 0, np.log(0.03 + chances(0)).sum() + UPRIGHT_ADVANTAGE
    for quarters in (1, 2, 3) if best_legibility < 0 else ():  # Above 0, none could be better.
        turned = chances(quarters)
        legibility = np.log(0.03 + turned).sum() - HALF_TURN_ADVANTAGE * (quarters == 2)
        # Letters are no digits when upright, but some pass for digits on their side.
        if legibility > best_legibility and turned.mean() > LEAST_LEGIBLE:
            best, best_legibility = quarters, legibility
    return tilt + 90 * best


def _chance_of_digits(candidates: list[Candidate]) -> float:
    text, probability = candidates[0]
    return probability if has_digits(text) and not {FOREIGN, STRUCK} & set(text) else 0


def _characters(marks: Marks) -> Array:
    longer = marks.sides.max(axis=1, initial=0)
    return np.flatnonzero(
        marks.look_written & (longer > 0.7 * marks.size) & (longer < 2.5 * marks.size)
    )


def _tilt(marks: Marks, characters: Array) -> float:
    """The direction from characters to their nearest neighbours, where they agree on one."""
    if len(characters) < 4:
        return 0
    centres = marks.centres[characters].astype(np.float32)
    matches = cv2.BFMatcher().knnMatch(centres, centres, k=2)
    steps = centres[[pair[1].trainIdx for pair in matches]] - centres
    steps = steps[np.hypot(*steps.T) < 3 * marks.size]
    if len(np.unique(np.abs(steps), axis=0)) < 3:
        return 0
    # Four times the angle is the same along a row and down a column.
    agreement = np.exp(4j * np.arctan2(steps[:, 1], steps[:, 0])).mean()
    tilt = float(np.degrees(np.angle(agreement)) / 4)
    is_agreed = abs(agreement) > min(0.8, 0.25 + 1.5 / np.sqrt(len(steps)))
    return tilt if is_agreed and abs(tilt) > SLIGHT_TILT else 0
