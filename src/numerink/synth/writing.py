"""A line of writing: characters set side by side, joined, bent and inked as a hand would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth import strokes
from numerink.synth.hands import SIZE, Hand, Piece, Point
from numerink.synth.rng import Rng
from numerink.vision.ink import resized

TOP = 26  # Rows above the digits, for tall strokes and a line that climbs.
HEIGHT = 2 * TOP + SIZE
SIDE = 26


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
    separator_room: float = 0
    """How far a decimal separator stands off from its digits."""
    crowds_points: bool = False
    """Whether a point is put in afterwards, so that it touches a digit."""
    raises_cents: bool = False
    """Whether two decimals are written small and high, with no separator."""
    guard_length: float = 1
    """How far a stroke before or after the digits is drawn out."""
    retraces: bool = False
    climb: float = 0
    """From the start of the line to its end."""
    breadth: float = 1
    ones: float = 1
    """Their height, beside other digits'."""
    point_touches: int | None = None
    """Which neighbour a point runs into: 0 for the one before, and 1 for the one after."""

    @classmethod
    def of(cls, rng: Rng) -> "Manner":
        gap = rng.uniform(0.25, 0.6) if rng.happens(0.12) else rng.gauss(0.11, 0.11)
        nought = rng.uniform(0.5, 0.9) if rng.happens(0.35) else 1
        return cls(
            gap,
            unevenness=rng.uniform(0.25, 1.2),
            shrinking=rng.uniform(0.62, 1) if rng.happens(0.2) else 1,
            noughts=(nought ** rng.random(), nought),
            tails=rng.uniform(0.1, 0.45) * rng.happens(0.3),
            joining=rng.uniform(0.1, 0.7) * (gap < 0.35 and rng.happens(0.4)),
            tucks_commas=rng.happens(0.3),
            separator_room=rng.uniform(0.1, 0.65) * rng.happens(0.35),
            crowds_points=rng.happens(0.14),
            raises_cents=rng.happens(0.2),
            guard_length=rng.uniform(1, 3) if rng.happens(0.2) else 1,
            retraces=rng.happens(0.025),
            climb=rng.gauss(0.2, 0.25) * rng.happens(0.2),
        )

    def hurried(self, rng: Rng) -> "Manner":
        return replace(
            self,
            breadth=rng.uniform(1.1, 1.5) if rng.happens(0.2) else 1,
            ones=rng.uniform(0.55, 1.4) if rng.happens(0.5) else 1,
            point_touches=rng.randrange(2) if rng.happens(0.35) else None,
        )

    def space(self, before: str, symbol: str, rng: Rng) -> float:
        if self.point_touches is not None and (symbol, before)[self.point_touches] == ".":
            return rng.uniform(-0.14, -0.04)
        space = self.gap + rng.gauss(0, (0.06 + 0.2 * max(0, self.gap)) * self.unevenness)
        if self.tucks_commas and "," in (before, symbol):
            return rng.uniform(-0.15, 0)
        if self.crowds_points and "." in (before, symbol):
            return rng.uniform(-0.15, 0.02)
        if (before in "-=" or symbol in "-=") and rng.happens(0.4):
            return space + rng.uniform(0, 0.4) * self.guard_length
        if symbol in ".,:" or before in ".,:":
            return max(space * 0.6, rng.uniform(-0.06, 0.12), self.separator_room * rng.random())
        return space

    def shaped(self, piece: Piece, symbol: str, progress: float, rng: Rng) -> Piece:
        """Size and lean a character that stands `progress` of the way along the line."""
        size = rng.around_one(0.09 * self.unevenness) * self.shrinking**progress
        wider, taller = {"0": self.noughts, "1": (min(1, self.ones), self.ones)}.get(symbol, (1, 1))
        wider *= self.breadth if symbol.isdigit() else 1
        wider, taller = wider * size * rng.around_one(0.11 * self.unevenness), taller * size
        top = piece.top * taller + ((1 - taller) * 0.7 - self.climb * (progress - 0.4)) * SIZE
        if symbol in "1345679":
            growth = self.tails * rng.random()
            top -= growth * SIZE * (rng.random() if symbol == "1" else symbol in "46")
            taller *= 1 + growth
        height, width = piece.ink.shape
        lean, rise = (rng.gauss(0, spread * self.unevenness) for spread in (0.07, 0.09))
        move = np.array(
            [[wider, lean, max(0, -lean * height)], [rise, taller, max(0, -rise * width)]]
        )
        shape = np.ceil(np.abs(move[:, :2]) @ (width, height)).astype(int).tolist()
        entry, exit = (end and tuple(move @ [*end, 1]) for end in (piece.entry, piece.exit))
        ink = piece.ink
        if symbol.isdigit() and rng.happens(0.5):
            ink = _with_waist_moved(ink, rng.gauss(0, 0.07))
        ink = cv2.warpAffine(ink, move, shape)
        return Piece((_retraced(ink, rng) if self.retraces else ink)[:HEIGHT], top, entry, exit)

    def joins(self, before: str, symbol: str, rng: Rng) -> bool:
        if not (self.joining and before.isdigit() and symbol.isdigit()):
            return False
        return rng.happens(0.9 if symbol == "0" == before else self.joining)


def _with_waist_moved(ink: Array, shift: float) -> Array:
    """Move a character's middle down by a share of its height, so that its head grows."""
    y, x = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in ink.shape), indexing="ij")
    origins = y - np.float32(shift * len(ink)) * np.sin(np.pi * y / len(ink))
    return cv2.remap(ink, x, origins, cv2.INTER_LINEAR)


def _retraced(ink: Array, rng: Rng) -> Array:
    """Go over a character a second time, not quite on its strokes."""
    ink = np.pad(ink, [(0, 2), (1, 1)])
    centre = len(ink.T) / 2 + rng.gauss(0, 5), len(ink) / 2 + rng.gauss(0, 8)
    move = cv2.getRotationMatrix2D(centre, rng.gauss(0, 7), rng.uniform(0.82, 1))
    return np.asarray(np.maximum(ink, cv2.warpAffine(ink, move, ink.shape[::-1])))


def set_line(symbols: Sequence[str], hand: Hand, rng: Rng, gap: float | None = None) -> Line:
    """Write symbols in a row. `gap` is the usual space between them, in digit heights."""
    manner = Manner.of(rng).hurried(rng) if hand.is_hurried else Manner.of(rng)
    manner = manner if gap is None else replace(manner, gap=gap, joining=0)
    room = round(len(symbols) * SIZE * (2.6 + max(0, manner.gap)))
    canvas = np.zeros((HEIGHT, 2 * SIDE + room), np.uint8)
    spans: list[tuple[int, int]] = []
    has_cents = manner.raises_cents and re.fullmatch(r"\d+\.\d\d", "".join(symbols))
    raised_from = len(symbols) - 3 if has_cents else len(symbols)
    cents_size = rng.uniform(0.45, 0.68)
    cursor, drift, pen_at = float(SIDE), 0.0, None
    for place, (before, symbol) in enumerate(pairwise(["", *symbols])):
        if symbol == " " or place == raised_from:
            cursor += SIZE * 0.4 * (symbol == " ")
            continue
        ink, top, entry, exit = manner.shaped(hand.write(symbol), symbol, place / len(symbols), rng)
        if symbol in "-=" and manner.guard_length > 1 and place in (0, len(symbols) - 1):
            ink = cv2.resize(
                ink, (min(round(len(ink.T) * manner.guard_length), 2 * SIZE), len(ink))
            )
        if place > raised_from:
            ink, top = resized(ink, cents_size), top - (0.9 * cents_size - 0.3) * SIZE
            entry = exit = None
        if spans:
            narrowest = min(ink.shape[1], spans[-1][1] - spans[-1][0])
            overlap = 0.6 if "," in (before, symbol) else 0.4 if "." in (before, symbol) else 0.25
            cursor += max(manner.space(before, symbol, rng) * SIZE, -overlap * narrowest)
        drift = 0.7 * drift + rng.gauss(0, 0.055 * SIZE * manner.unevenness)
        x, y = round(cursor), min(max(round(TOP + drift + top), 0), HEIGHT - len(ink))
        spot = canvas[y : y + len(ink), x : x + ink.shape[1]]
        pressure = min(1, rng.around_one(0.13 * manner.unevenness))
        if symbol in ".," and rng.happens(0.1):
            pressure *= rng.uniform(0.6, 1)
        np.maximum(spot, (ink[:, : spot.shape[1]] * pressure).astype(np.uint8), out=spot)

        if entry and pen_at and manner.joins(before, symbol, rng):
            _join(canvas, pen_at, (x + entry[0], y + entry[1]), hand, rng)
        pen_at = exit and (x + exit[0], y + exit[1])
        spans.append((x, x + ink.shape[1]))
        cursor += ink.shape[1]
    return Line(canvas[:, : round(cursor) + SIDE], spans)


def _join(canvas: Array, start: Point, end: Point, hand: Hand, rng: Rng) -> None:
    middle = np.mean([start, end], axis=0) + np.array([0, rng.gauss(1, 1.5)])
    path = strokes.curve(np.array([start, middle, end]))
    strokes.draw(canvas, [path], hand.pen - rng.random(), rng.uniform(0.5, 1))


def cross_out(line: Line, hand: Hand, rng: Rng) -> None:
    left, right = (
        line.spans[0][0] - rng.uniform(2, 10),
        line.spans[-1][1] + rng.uniform(2, 10),
    )
    style = rng.random()
    if style < 0.45:
        count = rng.choice([1, 2, 2, 3]) if len(line.spans) > 1 else 3
        levels = [rng.uniform(0.3, 0.7) for _ in range(count)]
        tilt = rng.gauss(0, 0.2)
        paths = [np.array([[left, level + tilt], [right, level - tilt]]) for level in levels]
    elif style < 0.6:
        paths = [
            np.array([[left, y], [right, 1 - y]]) for y in (rng.gauss(0, 0.1), rng.gauss(1, 0.1))
        ]
    elif style < 0.8:
        turns = np.linspace(left, right, round((right - left) / rng.uniform(2, 5)))
        paths = [
            np.array(
                [[x + rng.gauss(0, 2), i % 2 + rng.gauss(0, 0.12)] for i, x in enumerate(turns)]
            )
        ]
    else:
        levels = list(np.linspace(0.15, 0.85, rng.randint(4, 7)))
        paths = [
            np.array([[(left, right)[i % 2], y + rng.gauss(0, 0.1)] for i, y in enumerate(levels)])
        ]
    strokes.draw(line.ink, [strokes.curve(path * [1, SIZE] + [0, TOP]) for path in paths], hand.pen)


def scribble(hand: Hand, rng: Rng, length: int) -> Line:
    """Draw loops and arches, as of a signature or of joined-up writing."""
    count = 3 * length + rng.randint(4, 7)
    advance, loopiness = rng.scale(3, 12), rng.uniform(1, 6)
    heights = [
        rng.gauss(0.95, 0.08) if i % 2 else rng.choice([0.45, 0.45, 0.5, -0.1, 1.4])
        for i in range(count)
    ]
    x = SIDE + advance * np.arange(count) + rng.arrays.normal(0, loopiness, count)
    ink = np.zeros((HEIGHT, round(advance * count) + 2 * SIDE), np.uint8)
    strokes.draw(
        ink, [strokes.curve(np.column_stack([x, TOP + SIZE * np.array(heights)]))], hand.pen
    )
    return Line(ink, [(SIDE, ink.shape[1] - SIDE)])


def bent(ink: Array, rng: Rng, amount: float = 1) -> Array:
    """Slant, tilt, and narrow or widen some ink, and warp it a little everywhere."""
    height, width = ink.shape
    stretch = max(0.68, rng.around_one(0.2 * amount))
    slant = amount * (rng.gauss(0.05, 0.18) if rng.happens(0.8) else rng.uniform(0.2, 0.75))
    tilt = rng.gauss(0, min(0.05, 10 / width))
    # The warp is worked out on a coarse grid, and enlarged.
    rows, columns, out_width = 7, max(3, width // 12), max(8, round(width * stretch))
    x = (np.arange(columns) + 0.5)[None] * width / columns - 0.5
    y = (np.arange(rows) + 0.5)[:, None] * height / rows - 0.5
    origins = np.dstack([x + slant * (y - height / 2), y + tilt * (x - width / 2)])
    origins += rng.arrays.normal(0, amount * rng.uniform(0.3, 1.3), origins.shape)
    fine = cv2.resize(
        origins.astype(np.float32), (out_width, height), interpolation=cv2.INTER_LINEAR
    )
    return cv2.remap(ink, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR)


def with_another_pen(ink: Array, rng: Rng) -> Array:
    """Make the strokes finer or broader, and perhaps let the pen run dry in places."""
    inked = (ink > ink.max() // 2).view(np.uint8)
    deep = cv2.erode(inked, np.ones((3, 3), np.uint8))
    if np.count_nonzero(deep) > 0.08 * np.count_nonzero(inked):
        ink = thinned(ink, rng.uniform(0.8, 1.3)) if rng.happens(0.55) else ink
    elif rng.happens(0.12):
        ink = cv2.dilate(ink, np.ones((rng.randint(1, 2), 2), np.uint8))
    flow = ink * np.float32(255 / max(1, int(ink.max())))
    if rng.happens(0.35):
        flow *= 1 - rng.uniform(0.25, 0.65) * rng.clouds(ink.shape, rng.scale(2, 14)) ** 2
    return np.asarray(flow, np.uint8)


def thinned(ink: Array, reach: float) -> Array:
    """Pare about `reach` pixels off the sides of strokes. Their ridges stay, so none breaks."""
    soft = cv2.GaussianBlur(ink.astype(np.float32), (0, 0), reach)
    beside = cv2.dilate(soft, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    ridge = np.clip(1 - 4.5 * reach * (1 - soft / (beside + 1) - 0.1 / reach), 0, 1)
    return np.asarray(ink * ridge, np.uint8)
