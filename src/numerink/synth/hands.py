"""Hands: each writes single characters in a style of its own."""

from abc import ABC, abstractmethod
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from PIL import Image, ImageDraw

from numerink.nn import Array
from numerink.numbers import DIGITS, HALF, WRITABLE
from numerink.synth import haste, strokes
from numerink.synth.materials import Materials, sized_font
from numerink.synth.rng import Rng

SIZE = 28  # The height of a digit while it is written, in pixels.
HABITS = 10_000
QUICK_SHARE = 0.4  # Of a hurried hand's drawn digits.
SHORT_LETTERS, HANGING_LETTERS = set("acemnorsuvwxz"), set("gjpqy")
# Where in its box a digit is usually begun, and where it is ended, from 0 to 1 across and down.
ENDS = {
    "0": ((0.5, 0), (0.6, 0)), "1": ((0, 0.4), (0.6, 1)), "2": ((0, 0.2), (1, 1)),
    "3": ((0, 0.1), (0.3, 1)), "4": ((0.3, 0), (1, 0.6)), "5": ((0.2, 0), (1, 0)),
    "6": ((0.6, 0), (1, 0.7)), "7": ((0, 0), (1, 0.55)), "8": ((0.5, 0), (1, 0.1)),
    "9": ((0.5, 0), (0.5, 1)),
}  # fmt: skip

Point: TypeAlias = tuple[float, float]


class Piece(NamedTuple):
    """One character's ink, as bytes."""

    ink: Array
    top: float
    """How far below the top of the digits it starts, in pixels."""
    entry: Point | None = None
    """Where in the ink the pen comes down, and where it leaves."""
    exit: Point | None = None


class Hand(ABC):
    """One writer. Signs are pen strokes and letters are borrowed, but the digits are its own."""

    def __init__(self, materials: Materials, rng: Rng, pen: float) -> None:
        self.materials, self.rng, self.pen = materials, rng, pen
        self.wobble = rng.uniform(0.015, 0.05)
        self.font = rng.choice(materials.script_fonts or materials.fonts)
        self.writes_bare_ones = rng.happens(0.36)
        self.draws_letters = bool(materials.letters) and rng.happens(0.65)
        self.raises_points = rng.happens(0.4)
        self.is_hurried = bool(materials.haste) and rng.happens(materials.haste)

    @abstractmethod
    def digit(self, digit: str) -> Piece: ...

    def write(self, symbol: str) -> Piece:
        rng = self.rng
        if symbol == "1" and self.writes_bare_ones:
            return self.inked(strokes.paths_of("bare 1", rng.randrange(60), 0.03, rng), self.pen)
        if symbol in DIGITS:
            return self.digit(symbol)
        if symbol == HALF and rng.happens(0.5):
            return self._half()
        if symbol in ".:":
            point = rng.uniform(0.2, 0.75) if self.raises_points else rng.gauss(0.92, 0.08)
            heights = [point] if symbol == "." else [rng.gauss(0.3, 0.06), rng.gauss(0.8, 0.06)]
            return self._dabs(heights)
        if symbol in WRITABLE or symbol in "<>%" or len(symbol) > 1:
            return self.inked(strokes.paths_of(symbol, rng.randrange(60), 0.04, rng), self.pen)
        if self.draws_letters and symbol in self.materials.letters:
            height = 0.62 if symbol in SHORT_LETTERS else 1
            top = 0.38 if symbol in SHORT_LETTERS | HANGING_LETTERS else 0
            return Piece(
                _scaled(rng.choice(self.materials.letters[symbol]), height * SIZE), top * SIZE
            )
        return _typeset(self.font if symbol.isascii() else self.materials.fonts[0], symbol)

    def _dabs(self, heights: list[float]) -> Piece:
        """Write points: round and pressed in, or as short strokes in any direction."""
        rng = self.rng
        if rng.happens(0.5):
            length, pen = rng.scale(0.01, 0.1), self.pen * rng.uniform(1, 1.4) + rng.scale(0.2, 2.6)
        else:
            length, pen = rng.uniform(0.07, 0.22), self.pen + rng.uniform(0, 0.8)
        # One that is low and leans to the right is a comma, and a long level one a dash.
        angle = rng.uniform(-0.3, 1.3) if heights[-1] > 0.75 else rng.uniform(-1.6, 1.2)
        length *= 1 - 0.3 * (abs(angle) < 0.3)
        reach = length / 2 * np.array([[np.cos(angle), np.sin(angle)]]) * [[-1], [1]]
        return self.inked([np.add(reach, (0, y)) for y in heights], pen)

    def _half(self) -> Piece:
        """Write a 1 and a 2 of this hand, on either side of a level or a slanting bar."""
        rng = self.rng
        height = rng.uniform(0.42, 0.7) * SIZE
        one, two = (_scaled(self.write(digit).ink, height) for digit in "12")
        step = np.array([0, height + rng.uniform(4, 8)])
        bar = np.array([[0.5, rng.gauss(0, 0.06)]]) * height * rng.uniform(0.8, 1.5)
        if rng.happens(0.45):
            step, bar = np.array([0.95, 0.85]) * height, np.array([[0.6, -0.85]]) * height
        ink = np.zeros((2 * SIZE, 3 * SIZE), np.uint8)
        middle = np.array([1.5, 1]) * SIZE
        for digit, centre in (one, middle - step / 2), (two, middle + step / 2):
            left, top = (centre - np.divide(digit.shape[::-1], 2)).astype(int)
            ink[top : top + len(digit), left : left + len(digit.T)] |= digit
        strokes.draw(ink, [middle + bar * [[1], [-1]]], min(2, self.pen))
        left, top, width, rows = cv2.boundingRect(ink)
        return Piece(ink[top : top + rows, left : left + width], top - SIZE / 2)

    def inked(self, paths: list[Array], pen: float) -> Piece:
        points = np.vstack(paths) * SIZE
        corner = points.min(axis=0) - pen / 2 - 1
        width, height = np.ceil(points.max(axis=0) - corner + pen / 2 + 2).astype(int)
        ink = np.zeros((height, width), np.uint8)
        strokes.draw(ink, [path * SIZE - corner for path in paths], pen)
        return Piece(ink, corner[1], tuple(points[0] - corner), tuple(points[-1] - corner))


class ScannedHand(Hand):
    """Real digits, from one writer where the set tells them apart."""

    def __init__(self, materials: Materials, rng: Rng) -> None:
        super().__init__(materials, rng, pen=2)
        (source,) = rng.choices(materials.digits, [one.weight for one in materials.digits])
        self.glyphs = rng.choice(source.writers) if rng.happens(0.8) else source.everyone
        ring = _scaled(rng.choice(self.glyphs["0"]), SIZE)
        self.pen = float(np.clip(ring.sum() / 255 / (1.5 * sum(ring.shape)), 1, 4))

    def digit(self, digit: str) -> Piece:
        ink = _scaled(self.rng.choice(self.glyphs[digit]), SIZE)
        if self.is_hurried and self.rng.happens(0.5):
            ink = haste.tapered(ink, self.rng)
        inked = np.argwhere(ink >= ink.max() / 2)[:, ::-1]
        ends = np.array(ENDS[digit]) * ink.shape[::-1]
        entry, exit = inked[((inked - ends[:, None]) ** 2).sum(axis=2).argmin(axis=1)]
        return Piece(ink, 0, tuple(entry), tuple(exit))


class PenHand(Hand):
    """Recorded strokes or drawn shapes, which can run into each other."""

    def __init__(self, materials: Materials, rng: Rng, recorded: bool) -> None:
        super().__init__(materials, rng, pen=rng.scale(1.1, 3.3))
        self.recorded = rng.choice(materials.pen_digits) if recorded else None
        self.habits = rng.choices(range(HABITS), k=10)

    def digit(self, digit: str) -> Piece:
        paths = self.rng.choice(self.recorded[digit]) if self.recorded else self._drawn(digit)
        if self.is_hurried:
            paths = [haste.hurried(path, self.rng) for path in paths]
        return self.inked(paths, self.pen)

    def _drawn(self, digit: str) -> list[Array]:
        rng, habit = self.rng, self.habits[int(digit)]
        shape = f"quick {digit}" if self.is_hurried and habit < QUICK_SHARE * HABITS else digit
        paths = strokes.paths_of(shape, habit, self.wobble, rng)
        return [strokes.hooked(path, rng) if rng.happens(0.15) else path for path in paths]


class FontHand(Hand):
    """A font that imitates handwriting."""

    def __init__(self, materials: Materials, rng: Rng) -> None:
        super().__init__(materials, rng, pen=3)

    def digit(self, digit: str) -> Piece:
        return _typeset(self.font, digit)


def any_hand(materials: Materials, rng: Rng) -> Hand:
    draw = rng.random()
    if draw < 0.05 and materials.script_fonts:
        return FontHand(materials, rng)
    if draw < 0.48:
        return PenHand(materials, rng, recorded=bool(materials.pen_digits) and draw < 0.14)
    return ScannedHand(materials, rng)


def _scaled(ink: Array, height: float) -> Array:
    scale = min(height / len(ink), 1.4 * height / len(ink.T))
    size = max(1, round(len(ink.T) * scale)), max(1, round(len(ink) * scale))
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


@lru_cache(maxsize=20_000)
def _typeset(path: Path, symbol: str) -> Piece:
    font = sized_font(path, SIZE)
    picture = Image.new("L", (4 * SIZE, 4 * SIZE))
    ImageDraw.Draw(picture).text((SIZE, SIZE - font.getbbox("1478")[1]), symbol, 255, font)
    left, top, right, bottom = picture.getbbox() or (0, SIZE, 1, SIZE + 1)
    return Piece(np.array(picture)[top:bottom, left:right], top - SIZE)
