"""Pieces of a form's print, and looking for each near where it should be.

A word tells where it lies and which it is. A piece of a ruling line tells only how far it has moved
sideways, and looks like the next line, but it reaches the places where nothing else is printed.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import cv2
import numpy as np

from numerink.forms.areas import OUTWARDS, part_of
from numerink.vision.boxes import X, Y
from numerink.vision.ink import Array, Grey

# In pixels of the flat form:
PIECE = 24  # Of a ruling line.
FAINTEST_RIDGE = 3  # In levels of ink.
LONGEST_WORD = 6  # In its heights. Longer print is cut up, so that it can bend.
MOST_WORDS = 300
MARGIN = 0.15  # Round a word, in its heights.
LETTER = 0.6  # The width of one, in heights.
LIKE = 0.62  # The correlation from which two patches show the same word.


class Search(NamedTuple):
    strengths: Array
    """How well each landmark is matched at its best place within reach."""
    offsets: Array
    """From its place on the form to that."""


@dataclass(frozen=True)
class Words:
    rectangles: Array
    patches: list[Grey]

    @classmethod
    def on(cls, ink: Grey, phrases: Array) -> Self:
        """Cut the words out of a form, given the left, top, right and bottom of its phrases."""
        pieces = [piece for phrase in phrases for piece in _pieces_of(phrase)]
        rectangles = np.rint(np.reshape(pieces, (-1, 4))).astype(int)
        rectangles = rectangles.clip(0, np.tile(ink.shape[::-1], 2))[:MOST_WORDS]
        rectangles = rectangles[(rectangles[:, 2:] > rectangles[:, :2] + 3).all(axis=1)]
        return cls.cut(ink, rectangles)

    @classmethod
    def cut(cls, ink: Grey, rectangles: Array) -> Self:
        soft = _softened(ink)
        return cls(rectangles, [part_of(soft, rectangle) for rectangle in rectangles])

    def __getitem__(self, places: Array) -> "Words":
        kept = np.arange(len(self.patches))[places]
        return Words(self.rectangles[kept], [self.patches[n] for n in kept])

    @property
    def centres(self) -> Array:
        return np.asarray((self.rectangles[:, :2] + self.rectangles[:, 2:]) / 2)

    @property
    def are_telling(self) -> Array:
        """Whether each is more than a letter or two, which much else resembles."""
        widths, heights = (self.rectangles[:, 2:] - self.rectangles[:, :2]).T
        return np.asarray(widths > 1.5 * heights)

    def shifted(self, offsets: Array) -> "Words":
        return Words(self.rectangles + np.tile(offsets, 2).astype(int), self.patches)

    def contrasts(self, ink: Grey) -> Array:
        """Return how much the ink of a flat page varies in the place of each word."""
        return np.array([1 + part_of(ink, rectangle).std() for rectangle in self.rectangles])

    @property
    def next_places(self) -> Array:
        """The rectangle in which one more letter would stand, from each word's margin on."""
        _, top, right, bottom = self.rectangles.T
        margin, width = MARGIN * (bottom - top), LETTER * (bottom - top)
        return np.column_stack([right - margin, top, right - margin + width, bottom])

    def continuations(self, ink: Grey) -> Array:
        """Return the contrast just after each word of a flat page, as a share of its own."""
        after = [part_of(ink, place).std() for place in self.next_places]
        return np.asarray(after / self.contrasts(ink))

    def search(self, ink: Grey, reach: int) -> Search:
        """Correlate each word with a flat page."""
        soft, found = _softened(ink), []
        for rectangle, patch in zip(self.rectangles, self.patches, strict=True):
            around = part_of(soft, rectangle + reach * OUTWARDS)
            _, best, _, place = cv2.minMaxLoc(
                cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED)
            )
            found.append((best, *place))
        table = np.reshape(found, (-1, 3))
        return Search(table[:, 0], table[:, 1:] - reach)

    def letters(self, ink: Grey) -> list[Array]:
        """Correlate each word, in its place, with a flat page, letter by letter."""
        soft = _softened(ink)
        arounds = (part_of(soft, rectangle + OUTWARDS) for rectangle in self.rectangles)
        return list(map(_by_letter, self.patches, arounds))


@dataclass(frozen=True)
class RulePieces:
    """Points on the lines that have their level along `axis`: those that run across, for Y."""

    axis: int
    points: Array
    strengths: Array

    @classmethod
    def on(cls, ink: Grey, lines: Array, axis: int) -> Self:
        """Take the pieces of some (level, start, end) lines that a form plainly shows."""
        along = [np.arange(start + PIECE / 2, end - PIECE / 3, PIECE) for _, start, end in lines]
        levels = np.repeat(lines[:, 0], [len(places) for places in along])
        points = np.c_[levels, np.concatenate([[], *along])][:, :: 1 if axis == X else -1]
        strengths, offsets = cls(axis, points, levels).search(ridges_of(ink, axis), 3)
        is_plain = strengths > 2 * FAINTEST_RIDGE
        return cls(axis, (points + offsets)[is_plain], strengths[is_plain])

    def search(self, ridges: Array, reach: int, expected: Array | float = 0) -> Search:
        """Find the strongest ridge across each piece, within reach of an `expected` offset."""
        steps = np.outer(np.arange(-reach, reach + 1), np.eye(2)[self.axis])
        places = np.floor((self.points + expected)[:, None] + steps).astype(int)
        x, y = np.moveaxis(places.clip(0, np.subtract(ridges.shape[::-1], 1)), -1, 0)
        profiles = ridges[y, x]
        best = places[np.arange(len(places)), profiles.argmax(axis=1)] + 0.5
        return Search(profiles.max(axis=1), (best - self.points) * np.eye(2)[self.axis])


def ridges_of(ink: Grey, axis: int) -> Array:
    """Return how much darker than the paper on both sides a line through each pixel is."""
    along, across = ((PIECE + 1, 1), (7, 1)) if axis == Y else ((1, PIECE + 1), (1, 7))
    lines = cv2.blur(ink, along)
    return np.asarray(cv2.morphologyEx(lines, cv2.MORPH_TOPHAT, np.ones(across, np.uint8)))


def _by_letter(patch: Grey, around: Grey) -> Array:
    # Each letter may slip by the pixel that `around` has to spare. Spaces are passed over.
    height, width = patch.shape
    step, least = min(width, round(LETTER * height)), 0.6 * patch.std()
    starts = np.linspace(0, width - step, 2 * width // step - 1).astype(int)
    pairs = ((around[:, x : x + step + 2], patch[:, x : x + step]) for x in starts)
    found = (cv2.matchTemplate(a, b, cv2.TM_CCOEFF_NORMED) for a, b in pairs if b.std() > least)
    return np.array([own.max() for own in found] or [1])


def _softened(ink: Grey) -> Grey:
    # A blurred photo and a sharp scan should look alike.
    return np.asarray(cv2.GaussianBlur(ink, (5, 5), 1))


def _pieces_of(phrase: Array) -> list[Array]:
    left, top, right, bottom = phrase
    margin = MARGIN * (bottom - top) + 1
    edges = np.linspace(
        left, right, 1 + int(np.ceil((right - left) / (bottom - top) / LONGEST_WORD))
    )
    return [
        np.array([start, top, end, bottom]) + margin * OUTWARDS for start, end in pairwise(edges)
    ]
