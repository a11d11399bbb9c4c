"""A line of writing: characters set side by side, joined, bent and inked as a hand would."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.alphabet import DIGITS
from numerink.reader.compose import strokes
from numerink.reader.compose.chance import Chance
from numerink.reader.compose.hands import SIZE, Hand

TOP = 26  # Rows above the digits, for tall strokes and a line that climbs.
HEIGHT = 2 * TOP + SIZE
SIDE = 20


@dataclass(frozen=True)
class Line:
    ink: Array
    """Bytes. The digits are about SIZE high, from row TOP."""
    spans: list[tuple[int, int]]
    """The columns of each character."""


def set_line(symbols: Sequence[str], hand: Hand, chance: Chance, gap: float | None = None) -> Line:
    """`gap` is the usual space between characters, in digit heights."""
    unevenness = 0 if hand.is_printed else chance.uniform(0.3, 1.3)
    gap = _usual_gap(hand, chance) if gap is None else gap
    shrinking = chance.uniform(0.6, 1) if unevenness and chance.happens(0.15) else 1
    small_noughts = chance.uniform(0.6, 0.9) if unevenness and chance.happens(0.25) else 1
    joins = unevenness and chance.happens(0.3) and gap < 0.35
    canvas = np.zeros(
        (HEIGHT, 2 * SIDE + round(len(symbols) * SIZE * (2.4 + max(0, gap)))), np.uint8
    )
    spans: list[tuple[int, int]] = []
    cursor, drift, pen_at = float(SIDE), 0.0, None
    for place, (before, symbol) in enumerate(pairwise(["", *symbols])):
        piece = hand.write(symbol)
        size = chance.around_one(0.09 * unevenness) * shrinking ** (place / len(symbols))
        size *= small_noughts if symbol == "0" else 1
        wider = size * chance.around_one(0.1 * unevenness)
        shape = max(1, round(len(piece.ink.T) * wider)), max(1, round(len(piece.ink) * size))
        ink = cv2.resize(piece.ink, shape, interpolation=cv2.INTER_LINEAR)[:HEIGHT]

        if before:
            is_tight_mark = symbol in ".,:" or before in ".,:"
            space = gap + chance.gauss(0, (0.06 + 0.2 * max(0, gap)) * unevenness)
            space = max(space * 0.6, chance.uniform(-0.03, 0.12)) if is_tight_mark else space
            narrowest = min(shape[0], spans[-1][1] - spans[-1][0])
            cursor += max(space * SIZE, -0.3 * narrowest)
        drift = 0.7 * drift + chance.gauss(0, 0.055 * SIZE * unevenness)
        top = TOP + drift + piece.top * size + (1 - size) * SIZE * 0.7
        x, y = round(cursor), min(max(round(top), 0), HEIGHT - len(ink))
        spot = canvas[y : y + len(ink), x : x + shape[0]]
        pressure = min(1, chance.around_one(0.13 * unevenness))
        np.maximum(spot, (ink[:, : spot.shape[1]] * pressure).astype(np.uint8), out=spot)

        can_join = joins and symbol in DIGITS and piece.entry and piece.exit
        if (
            can_join
            and piece.entry
            and pen_at
            and chance.happens(0.85 if symbol == "0" == before else 0.3)
        ):
            entry = x + piece.entry[0] * wider, y + piece.entry[1] * size
            middle = np.mean([pen_at, entry], axis=0) + np.array([0, chance.gauss(1, 1.5)])
            path = strokes.curve(np.array([pen_at, middle, entry]))
            strokes.draw(canvas, [path], hand.pen - chance.random(), chance.uniform(0.5, 1))
        pen_at = (
            (x + piece.exit[0] * wider, y + piece.exit[1] * size)
            if can_join and piece.exit
            else None
        )
        spans.append((x, x + shape[0]))
        cursor += shape[0]
    return Line(canvas[:, : round(cursor) + SIDE], spans)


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
    advance, loopiness = chance.uniform(3, 6), chance.uniform(1, 6)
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
    stretch = chance.around_one(0.2 * amount) * 0.95**amount
    slant = amount * (
        chance.gauss(0.05, 0.18) if chance.happens(0.85) else chance.uniform(0.2, 0.7)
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
    if draw < 0.22 and hand.pen < 3:
        ink = cv2.dilate(ink, np.ones((chance.randint(2, 3), chance.randint(2, 3)), np.uint8))
    elif draw > 0.55 and hand.pen > 2.5 and not hand.is_printed:
        ink = cv2.addWeighted(cv2.erode(ink, np.ones((2, 2), np.uint8)), 0.85, ink, 0.15, 0)
    flow = ink * np.float32(1 / max(1, int(ink.max())))
    if chance.happens(0.4) and not hand.is_printed:
        flow *= 1 - chance.uniform(0.3, 0.85) * clouds(ink.shape, chance.scale(2, 14), chance) ** 2
    return np.asarray(flow)


def clouds(shape: tuple[int, ...], grain: float, chance: Chance) -> Array:
    """Smooth noise from 0 to 1, with features `grain` pixels apart."""
    coarse = chance.arrays.random([round(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_LINEAR)


def _usual_gap(hand: Hand, chance: Chance) -> float:
    if hand.is_printed:
        return chance.scale(0.06, 0.3)
    return chance.uniform(0.3, 1.2) if chance.happens(0.14) else chance.gauss(0.09, 0.13)
