"""Which way up a page lies: the lines give the tilt, and the reader the quarter turn."""

from collections.abc import Callable

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.alphabet import FOREIGN, ONE_WAY_UP, STRUCK, has_digits
from numerink.reader.model import Reader
from numerink.reader.spelling import Candidate
from numerink.vision.ink import Grey
from numerink.vision.lines import Word
from numerink.vision.marks import Marks
from numerink.vision.strips import strip_of
from numerink.vision.tables import Table
from numerink.vision.views import View
from numerink.vision.words import picture_of

FIRST_SAMPLE, SAMPLE = 10, 30
FEWEST_CELLS = 10
SLIGHT_TILT = 6  # Degrees. Lines are followed through this much without turning the page.
# Legibility goes from 0 to 1.
PLAINLY_UPRIGHT = 0.55
BEYOND_LETTERS = 0.35  # Turned, some letters pass for digits.


def turn_of_cells(tables: list[Table], reader: Reader) -> float | None:
    """Degrees anticlockwise that make the cells upright, if there are enough to tell."""
    # Long fields are mostly words, which read as no number whichever way up they are.
    pictures = [
        field.picture
        for table in tables
        for field in table.fields
        if field.picture.size and max(field.picture.shape) < 3.5 * min(field.picture.shape)
    ]
    if len(pictures) < FEWEST_CELLS:
        return None
    return 90 * _quarter_turns(pictures.__getitem__, len(pictures), reader, least=0)


def turn_of_marks(marks: Marks, reader: Reader) -> float:
    """Degrees anticlockwise that make loose writing upright."""
    characters = _characters(marks)
    if not len(characters):
        return 0
    tilt = _tilt(marks, characters)

    def levelled(place: int) -> Grey:
        mark = characters[place]
        word = Word(np.array([mark]), marks.boxes[mark], marks.sides[mark].max())
        return View(picture_of(marks, word)).turned(tilt).grey

    return tilt + 90 * _quarter_turns(levelled, len(characters), reader, BEYOND_LETTERS)


def _quarter_turns(picture: Callable[[int], Grey], count: int, reader: Reader, least: float) -> int:
    """The way up in which a sample of the pictures reads best."""

    def sample(size: int) -> list[Grey]:
        return [picture(place) for place in np.linspace(0, count - 1, min(size, count), dtype=int)]

    def legibility(pictures: list[Grey], quarters: int) -> float:
        spelt = reader.glance([strip_of(np.rot90(one, quarters).copy()) for one in pictures])
        return float(np.mean([_legibility(best) for best, *_ in spelt]))

    if legibility(sample(FIRST_SAMPLE), 0) > PLAINLY_UPRIGHT:
        return 0
    pictures = sample(SAMPLE)
    upright, *turned = (legibility(pictures, quarters) for quarters in range(4))
    # Most pictures are upright, so another way up must win by about one clear digit.
    return int(np.argmax([max(upright + 0.9 / len(pictures) + 0.03, least), *turned]))


def _legibility(best: Candidate) -> float:
    if not has_digits(best.text) or {FOREIGN, STRUCK} & set(best.text):
        return 0
    return best.probability**3 * (1 if set(ONE_WAY_UP) & set(best.text) else 0.6)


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
