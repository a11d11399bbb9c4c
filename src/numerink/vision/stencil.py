"""A form's picture as a stencil: what is its print, is that on a page, and what is written there.

The picture may be filled in, so ink in its boxes counts as print only where a page has it too.
All pictures here are ink as bytes, at a scale that makes a usual box `BOX_HEIGHT` high.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from numerink.vision.alignment import best_match
from numerink.vision.ink import Array, Grey

BOX_HEIGHT = 56
CLEAR_INK, FAINT_INK = 20, 10  # Of 255.
# Correlations. A mark in a box must be much more alike, as one digit resembles another.
SAME_WORD, SAME_MARK = 0.6, 0.88
NEARLY_ALL = 0.9
# In heights of a usual box.
SHORTEST_RULE = 0.8
OVERHANG = 0.15
SMALLEST_CHARACTER = 0.2


class Blot(NamedTuple):
    """A connected patch of ink."""

    area: tuple[slice, slice]
    mask: Array

    @property
    def box(self) -> Array:
        rows, columns = self.area
        return np.array([columns.start, rows.start, columns.stop, rows.stop])

    def share_in(self, mask: Array) -> float:
        return float(np.mean(mask[self.area][self.mask] > 0))


class Stencil:
    def __init__(self, ink: Grey, boxes: Array) -> None:
        self.boxes, self._ink = boxes, ink
        self.box_height = float(np.median(boxes[:, 3] - boxes[:, 1]))
        strokes = strokes_of(ink, CLEAR_INK)
        self._rules = _rules_in(strokes, round(SHORTEST_RULE * self.box_height) | 1)
        inside = self._around_boxes(OVERHANG)
        blots = blots_in(strokes > grown(self._rules, 1))
        self._marks = [blot for blot in blots if blot.share_in(inside) > 0.5]
        self._marked = self._mask_of(self._marks)
        self._fixed = (strokes > self._marked).view(np.uint8)
        lettering = (self._fixed > grown(self._rules, 2)).view(np.uint8)
        words = blots_in(cv2.dilate(lettering, np.ones((3, 9), np.uint8)))
        self._words = [word for word in words if min(word.mask.shape) >= 10]

    @property
    def printed(self) -> Grey:
        """The ink that is surely on every copy."""
        return np.asarray(self._ink * (grown(self._fixed, 2) > grown(self._marked, 1)))

    @property
    def has_words(self) -> bool:
        return bool(self._words)

    def differences(self, page: Grey) -> tuple[float, set[int]]:
        """The share of the rules or words that a page lacks, and the boxes that this is near."""
        # Far from the boxes, a line may be the sheet's edge.
        rules = self._rules & self._around_boxes(2)
        lost = rules > grown(page > np.maximum(self._ink // 4, FAINT_INK), 2)
        margin = round(OVERHANG * self.box_height)
        near = {
            n
            for n, area in enumerate(area_of(box, margin) for box in self.boxes)
            if lost[area].sum() > max(0.3 * rules[area].sum(), self.box_height)
        }
        likenesses = zip(self._words, self._likenesses(self._words, page), strict=True)
        missing = [word for word, likeness in likenesses if likeness < SAME_WORD]
        near |= {self._box_nearest(word) for word in missing}
        of_words = _size_of(missing) / _size_of(self._words)
        return max(of_words, lost.sum() / max(rules.sum(), 1)), near

    def is_own_sheet(self, page: Grey) -> bool:
        """Whether the page's boxes hold what the picture's do, and next to nothing else."""
        if _size_of(self._marks_on(page)) <= _size_of(self._marks) / 2:
            return False
        known = grown(self._fixed | self._marked, 3)
        new = strokes_of(page, 1.5 * CLEAR_INK) > known
        areas = [area_of(box) for box in self.boxes]
        written = sum(any(map(self._is_character, blots_in(new[area]))) for area in areas)
        return bool(written <= sum(self._marked[area].any() for area in areas) / 4)

    def writing_on(self, page: Grey, printed_marks: Array | int = 0) -> Grey:
        """The page without the print, and with the strokes mended that went through it."""
        zone, darkest = grown(self._fixed | printed_marks, 2), grown(self._ink, 2)
        gain = np.median(grown(page, 1)[self._fixed > 0] / darkest[self._fixed > 0])
        is_lost = (zone > 0) & (page < np.float32(1.5 * max(gain, 1)) * darkest + CLEAR_INK)
        strokes = np.where(is_lost, 0, page)
        bridged = cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
        return np.where(is_lost, np.minimum(page, bridged), page)

    def print_in_boxes(self, page: Grey) -> tuple[Array, set[int]]:
        """The marks that are print, and the boxes with a character that may be.

        A lone point is left out, as it is printed to be read with the digits round it. If the
        picture is filled in, so is a lone character: two people's 1 can coincide.
        """
        shared = self._marks_on(page)
        covered, size = self._marks_covered_on(page), _size_of(self._marks)
        # Writing that runs through a printed mark makes it less alike, but leaves it covered.
        is_filled = _size_of(covered) < NEARLY_ALL * size or _size_of(shared) < size / 2
        mask = self._mask_of(shared if is_filled else covered)
        along = np.ones((1, round(OVERHANG * self.box_height) | 1), np.uint8)
        unsure = set()
        for run in blots_in(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, along)):
            height, width = run.mask.shape
            is_point = max(height, width) < SMALLEST_CHARACTER * self.box_height
            if is_point or (is_filled and width < height):
                mask[run.area][run.mask] = 0
                unsure |= set() if is_point else {self._box_nearest(run)}
        return mask, unsure

    def _is_character(self, blot: Blot) -> bool:
        return len(blot.mask) > SMALLEST_CHARACTER * self.box_height

    def _marks_on(self, page: Grey) -> list[Blot]:
        likenesses = zip(self._marks, self._likenesses(self._marks, page), strict=True)
        return [mark for mark, likeness in likenesses if likeness > SAME_MARK]

    def _likenesses(self, blots: Sequence[Blot], page: Grey) -> list[float]:
        """How well each, with a pixel round it, correlates with the page at about its place."""
        pictures = np.pad(self._ink, 1), np.pad(page, 3)
        ours, theirs = (cv2.GaussianBlur(ink, (0, 0), 1.3) for ink in pictures)
        return [
            best_match(theirs[area_of(blot.box + 3, 3)], ours[area_of(blot.box + 1, 1)])[0]
            for blot in blots
        ]

    def _marks_covered_on(self, page: Grey) -> list[Blot]:
        inked = np.pad(grown(strokes_of(page, FAINT_INK), 1), 1)

        def share_found(mark: Blot) -> float:
            around = inked[area_of(mark.box + 1, 1)]
            overlaps = cv2.matchTemplate(around, mark.mask.view(np.uint8), cv2.TM_CCORR)
            return float(overlaps.max() / mark.mask.sum())

        return [mark for mark in self._marks if share_found(mark) >= NEARLY_ALL]

    def _around_boxes(self, heights: float) -> Array:
        mask = np.zeros_like(self._ink)
        for box in self.boxes:
            mask[area_of(box, round(heights * self.box_height))] = 1
        return mask

    def _mask_of(self, blots: Sequence[Blot]) -> Array:
        mask = np.zeros_like(self._ink)
        for blot in blots:
            mask[blot.area] |= blot.mask
        return mask

    def _box_nearest(self, word: Blot) -> int:
        """A label is more often beside its box than above it."""
        gaps = np.maximum(self.boxes[:, :2] - word.box[2:], word.box[:2] - self.boxes[:, 2:])
        return int(np.argmin(np.maximum(gaps, 0) @ [1, 3]))


def strokes_of(ink: Grey, faintest: float) -> Array:
    """1 where there is ink, without the halo that blur gives a dark stroke."""
    soft = cv2.GaussianBlur(ink, (3, 3), 0)
    return np.asarray((soft > faintest) & (soft > grown(soft, 2) // 5 * 2), np.uint8)


def blots_in(mask: Array) -> list[Blot]:
    """Without specks."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    return [
        Blot(area := np.s_[y : y + height, x : x + width], labels[area] == label)
        for label, (x, y, width, height, size) in enumerate(stats.tolist())
        if label and size > 4
    ]


def grown(picture: Array, pixels: int) -> Array:
    return cv2.dilate(picture.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8))


def area_of(box: Array, margin: int = 0) -> tuple[slice, slice]:
    left, top, right, bottom = box
    return np.s_[max(0, top - margin) : bottom + margin, max(0, left - margin) : right + margin]


def _size_of(blots: Sequence[Blot]) -> int:
    return sum(int(blot.mask.sum()) for blot in blots)


def _rules_in(strokes: Array, length: int) -> Array:
    """Long, nearly level or upright lines. An upright one by itself may be a tall 1."""
    across, down = (
        cv2.morphologyEx(
            cv2.dilate(strokes, np.ones((3, 1)[::order], np.uint8)),
            cv2.MORPH_OPEN,
            np.ones((1, length)[::order], np.uint8),
        )
        for order in (1, -1)
    )
    rules = np.zeros_like(strokes)
    for blot in blots_in(np.maximum(across, down)):
        if blot.share_in(across) or len(blot.mask) > 2 * length:
            rules[blot.area] |= blot.mask
    return np.asarray(rules & strokes)
