"""A line of writing: characters set side by side, joined, bent and inked as a hand would."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.compose import strokes
from numerink.reader.compose.chance import Chance
from numerink.reader.compose.hands import SIZE, Hand, Piece, Point

TOP = 26  # Rows above the digits, for tall strokes and a line that climbs.
HEIGHT = 2 * TOP + SIZE
SIDE = 20


@dataclass(frozen=True)
class Line:
    ink: Array
    """Bytes. The digits are about SIZE high, from row TOP."""
    spans: list[tuple[int, int]]
    """The columns of each character."""


@dataclass(frozen=True)
class Manner:
    """How a line is written, whatever the shapes of its characters. Lengths are digit heights."""

    gap: float
    unevenness: float = 0
    shrinking: float = 1
    """The size at the end of the line, beside that at its start."""
    noughts: tuple[float, float] = 1, 1
    """Their width and height, beside other digits'."""
    tails: float = 0
    """How far the digits with tails or necks stand out."""
    joining: float = 0
    """How often the pen stays down between digits."""
    tucks_commas: bool = False
    """Whether a comma hangs under the digits, and takes no room between them."""
    climb: float = 0
    """From the start of the line to its end."""

    @classmethod
    def of(cls, hand: Hand, chance: Chance) -> "Manner":
        if hand.is_printed:
            return cls(gap=chance.scale(0.06, 0.3))
        gap = chance.uniform(0.3, 1.2) if chance.happens(0.14) else chance.gauss(0.09, 0.12)
        nought = chance.uniform(0.5, 0.9) if chance.happens(0.35) else 1
        return cls(
            gap,
            unevenness=chance.uniform(0.3, 1.3),
            shrinking=chance.uniform(0.62, 1) if chance.happens(0.2) else 1,
            noughts=(nought ** chance.random(), nought),
            tails=chance.uniform(0.1, 0.45) * chance.happens(0.3),
            joining=chance.uniform(0.1, 0.7) * (gap < 0.35 and chance.happens(0.4)),
            tucks_commas=chance.happens(0.35),
            climb=chance.gauss(0.2, 0.25) * chance.happens(0.2),
        )

    def space(self, before: str, symbol: str, chance: Chance) -> float:
        space = self.gap + chance.gauss(0, (0.06 + 0.2 * max(0, self.gap)) * self.unevenness)
        if self.tucks_commas and "," in (before, symbol):
            return chance.uniform(-0.15, 0)
        if symbol in ".,:" or before in ".,:":
            return max(space * 0.6, chance.uniform(-0.02, 0.12))
        return space

    def shaped(self, piece: Piece, symbol: str, progress: float, chance: Chance) -> Piece:
        """Sized and leant, `progress` of the way along the line."""
        size = chance.around_one(0.09 * self.unevenness) * self.shrinking**progress
        wider, taller = self.noughts if symbol == "0" else (1, 1)
        wider, taller = wider * size * chance.around_one(0.11 * self.unevenness), taller * size
        top = piece.top * taller + ((1 - taller) * 0.7 - self.climb * (progress - 0.4)) * SIZE
        if symbol in "345679":
            growth = self.tails * chance.random()
            top -= growth * SIZE * (symbol in "46")
            taller *= 1 + growth
        height, width = piece.ink.shape
        lean = chance.gauss(0, 0.07 * self.unevenness)
        move = np.array([[wider, lean, max(0, -lean * height)], [0, taller, 0]])
        shape = math.ceil(width * wider + abs(lean) * height), math.ceil(height * taller)
        entry, exit = (end and tuple(move @ [*end, 1]) for end in (piece.entry, piece.exit))
        return Piece(cv2.warpAffine(piece.ink, move, shape)[:HEIGHT], top, entry, exit)

    def joins(self, before: str, symbol: str, chance: Chance) -> bool:
        if not (self.joining and before.isdigit() and symbol.isdigit()):
            return False
        return chance.happens(0.9 if symbol == "0" == before else self.joining)


def set_line(symbols: Sequence[str], hand: Hand, chance: Chance, gap: float | None = None) -> Line:
    """`gap` is the usual space between characters, in digit heights."""
    manner = Manner.of(hand, chance)
    manner = manner if gap is None else replace(manner, gap=gap, joining=0)
    room = round(len(symbols) * SIZE * (2.6 + max(0, manner.gap)))
    canvas = np.zeros((HEIGHT, 2 * SIDE + room), np.uint8)
    spans: list[tuple[int, int]] = []
    cursor, drift, pen_at = float(SIDE), 0.0, None
    for place, (before, symbol) in enumerate(pairwise(["", *symbols])):
        if symbol == " ":
            cursor += SIZE * 0.45
            continue
        ink, top, entry, exit = manner.shaped(
            hand.write(symbol), symbol, place / len(symbols), chance
        )
        if spans:
            narrowest = min(ink.shape[1], spans[-1][1] - spans[-1][0])
            overlap = 0.6 if "," in (before, symbol) else 0.25
            cursor += max(manner.space(before, symbol, chance) * SIZE, -overlap * narrowest)
        drift = 0.7 * drift + chance.gauss(0, 0.055 * SIZE * manner.unevenness)
        x, y = round(cursor), min(max(round(TOP + drift + top), 0), HEIGHT - len(ink))
        spot = canvas[y : y + len(ink), x : x + ink.shape[1]]
        pressure = min(1, chance.around_one(0.13 * manner.unevenness))
        if symbol in ".," and not hand.is_printed and chance.happens(0.3):
            pressure *= chance.uniform(0.45, 1)
        np.maximum(spot, (ink[:, : spot.shape[1]] * pressure).astype(np.uint8), out=spot)

        if entry and pen_at and manner.joins(before, symbol, chance):
            _join(canvas, pen_at, (x + entry[0], y + entry[1]), hand, chance)
        pen_at = exit and (x + exit[0], y + exit[1])
        spans.append((x, x + ink.shape[1]))
        cursor += ink.shape[1]
    return Line(canvas[:, : round(cursor) + SIDE], spans)


def _join(canvas: Array, start: Point, end: Point, hand: Hand, chance: Chance) -> None:
    middle = np.mean([start, end], axis=0) + np.array([0, chance.gauss(1, 1.5)])
    path = strokes.curve(np.array([start, middle, end]))
    strokes.draw(canvas, [path], hand.pen - chance.random(), chance.uniform(0.5, 1))


def cross_out(line: Line, hand: Hand, chance: Chance) -> None:
    left, right = (
        line.spans[0][0] - chance.uniform(2, 10),
        line.spans[-1][1] + chance.uniform(2, 10),
    )
    style = chance.random()
    if style < 0.45:
        count = chance.choice([1, 2, 2, 3]) if len(line.spans) > 1 else 3
        levels = [chance.uniform(0.3, 0.7) for _ in range(count)]
        tilt = chance.gauss(0, 0.2)
        paths = [np.array([[left, level + tilt], [right, level - tilt]]) for level in levels]
    elif style < 0.6:
        paths = [
            np.array([[left, y], [right, 1 - y]])
            for y in (chance.gauss(0, 0.1), chance.gauss(1, 0.1))
        ]
    elif style < 0.8:
        turns = np.linspace(left, right, round((right - left) / chance.uniform(2, 5)))
        paths = [
            np.array(
                [
                    [x + chance.gauss(0, 2), i % 2 + chance.gauss(0, 0.12)]
                    for i, x in enumerate(turns)
                ]
            )
        ]
    else:
        levels = list(np.linspace(0.15, 0.85, chance.randint(4, 7)))
        paths = [
            np.array(
                [[(left, right)[i % 2], y + chance.gauss(0, 0.1)] for i, y in enumerate(levels)]
            )
        ]
    strokes.draw(line.ink, [strokes.curve(path * [1, SIZE] + [0, TOP]) for path in paths], hand.pen)


def scribble(hand: Hand, chance: Chance, length: int) -> Line:
    """Loops and arches, as of a signature or of joined-up writing."""
    count = 3 * length + chance.randint(4, 7)
    advance, loopiness = chance.scale(3, 12), chance.uniform(1, 6)
    heights = [
        chance.gauss(0.95, 0.08) if i % 2 else chance.choice([0.45, 0.45, 0.5, -0.1, 1.4])
        for i in range(count)
    ]
    x = SIDE + advance * np.arange(count) + chance.arrays.normal(0, loopiness, count)
    ink = np.zeros((HEIGHT, round(advance * count) + 2 * SIDE), np.uint8)
    strokes.draw(
        ink, [strokes.curve(np.column_stack([x, TOP + SIZE * np.array(heights)]))], hand.pen
    )
    return Line(ink, [(SIDE, ink.shape[1] - SIDE)])


def bent(ink: Array, chance: Chance, amount: float = 1) -> Array:
    """Slanted, tilted, narrowed or widened, and warped a little everywhere."""
    height, width = ink.shape
    stretch = max(0.62, chance.around_one(0.21 * amount))
    slant = amount * (
        chance.gauss(0.05, 0.18) if chance.happens(0.8) else chance.uniform(0.2, 0.75)
    )
    tilt = chance.gauss(0, min(0.05, 10 / width))
    # The warp is worked out on a coarse grid, and enlarged.
    rows, columns, out_width = 7, max(3, width // 12), max(8, round(width * stretch))
    x = (np.arange(columns) + 0.5)[None] * width / columns - 0.5
    y = (np.arange(rows) + 0.5)[:, None] * height / rows - 0.5
    origins = np.dstack([x + slant * (y - height / 2), y + tilt * (x - width / 2)])
    origins += chance.arrays.normal(0, amount * chance.uniform(0.3, 1.5), origins.shape)
    fine = cv2.resize(
        origins.astype(np.float32), (out_width, height), interpolation=cv2.INTER_LINEAR
    )
    return cv2.remap(ink, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR)


def with_another_pen(ink: Array, hand: Hand, chance: Chance) -> Array:
    """Finer or broader, and perhaps running dry in places. Returns floats from 0 to 1."""
    draw = chance.random()
    if draw < 0.2 and hand.pen < 2.5:
        ink = cv2.dilate(ink, np.ones((chance.randint(2, 3), chance.randint(2, 3)), np.uint8))
    elif draw > 0.55 and hand.pen > 2.5 and not hand.is_printed:
        ink = cv2.addWeighted(cv2.erode(ink, np.ones((2, 2), np.uint8)), 0.85, ink, 0.15, 0)
    flow = ink * np.float32(1 / max(1, int(ink.max())))
    if chance.happens(0.4) and not hand.is_printed:
        flow *= 1 - chance.uniform(0.3, 0.75) * clouds(ink.shape, chance.scale(2, 14), chance) ** 2
    return np.asarray(flow)


def clouds(shape: tuple[int, ...], grain: float, chance: Chance) -> Array:
    """Smooth noise from 0 to 1, with features `grain` pixels apart."""
    coarse = chance.arrays.random([round(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_LINEAR)
