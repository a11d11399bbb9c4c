"""A word's own picture: its marks alone, level, and with no more space between them than usual."""

import cv2
import numpy as np

from numerink.vision.fields import Field, corners_of
from numerink.vision.ink import Grey, Ink, disc, resized, stroke_width
from numerink.vision.lines import Word
from numerink.vision.marks import Marks

SIZE = 40  # Larger writing is scaled down to this height.
THINNEST_STROKE = 0.07
WIDEST_GAP = 0.45
MARGIN = 0.22
SIDE_MARGIN = 0.5  # Any nearer the side, a bare 1 would pass for a cell's border.


def fields_of(marks: Marks, rows: list[list[Word]]) -> list[Field]:
    return [
        Field(
            picture_of(marks, word),
            corners_of(*word.box),
            row,
            column,
            doubt=word.doubt,
            fewest_characters=word.characters,
        )
        for row, words in enumerate(rows, start=1)
        for column, word in enumerate(words, start=1)
    ]


def picture_of(marks: Marks, word: Word) -> Grey:
    ink, mask = _own_ink(marks, word)
    lack = THINNEST_STROKE * word.size - stroke_width(mask)
    if lack >= 1:
        ink = cv2.dilate(ink, disc(lack + 1))
    scale = min(1, SIZE / word.size)
    size = word.size * scale
    ink = _levelled(resized(ink, scale), marks, word)

    inked = (ink > 0.2 * ink.max()).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(inked)
    reach = np.ones((1, round(WIDEST_GAP * size) | 1), np.uint8)
    near_ink = cv2.dilate(inked.max(axis=0, keepdims=True), reach)[0, x : x + width] > 0
    ink = np.pad(
        ink[y : y + height, x : x + width][:, near_ink],
        [(round(margin * size) + 1,) * 2 for margin in (MARGIN, SIDE_MARGIN)],
    )
    return np.asarray(255 - 230 * ink / max(ink.max(), 1e-3), np.uint8)


def _own_ink(marks: Marks, word: Word) -> tuple[Ink, Grey]:
    """The word's marks, and the faint ink near them that no other word or rule has."""
    margin = round(0.12 * word.size) + 1
    left, top = np.maximum(word.box[:2] - margin, 0)
    area = np.s_[top : word.box[3] + margin, left : word.box[2] + margin]
    labels = marks.labels[area]
    own = np.isin(labels, word.members + 1).astype(np.uint8)
    edge = np.ones((3, 3), np.uint8)
    foreign = cv2.dilate((((labels > 0) | marks.rules[area]) & (own == 0)).astype(np.uint8), edge)
    near = cv2.dilate(own, np.ones((2 * margin + 1,) * 2, np.uint8))
    return marks.ink[area] * ((cv2.dilate(own, edge) > 0) | (near > foreign)), own


def _levelled(ink: Ink, marks: Marks, word: Word) -> Ink:
    """Turned so that the line through its characters is level."""
    bodies = word.members[marks.sides[word.members, 1] > 0.6 * word.size]
    x, y = marks.centres[bodies].T
    if len(bodies) < 3 or np.ptp(x) < word.size:
        return ink
    angle = np.degrees(np.arctan(np.polyfit(x, y, 1)[0]))
    if abs(angle) < 4:
        return ink
    ink = np.pad(ink, len(ink) // 2)
    turn = cv2.getRotationMatrix2D((ink.shape[1] / 2, ink.shape[0] / 2), float(angle), 1)
    return cv2.warpAffine(ink, turn, ink.shape[::-1])
