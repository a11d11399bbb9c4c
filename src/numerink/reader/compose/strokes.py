"""Pen paths: the marks between digits, and the quick cursive digits that scanned sets lack.

A path is a few points that a smooth curve passes through, with x to the right and y downwards. A
digit is 10 high. A point given twice is a corner.
"""

from functools import cache

import cv2
import numpy as np

from numerink.nn import Array
from numerink.reader.compose.chance import Chance

# A way to write a symbol is strokes parted by semicolons. Each point is an x and a y from _PLACES.
_PLACES = "!0123456789abcde"  # −1 to 14.
_SHAPES = {
    "0": [
        "30 03 18 3a 67 62 30 12", "51 20 05 2a 57 51 30", "21 05 2a 68 62 30 22 42 81",
        "20 04 1a 48 62 41",
    ],
    "1": [
        "20 1a", "05 40 40 4a", "0a 25 40 40 55 7a", "02 30 30 3a; 0a 6a", "08 36 50 50 45 5a",
        "03 20 20 1a", "07 30 30 4a", "03 30 30 2a; 0a 5a",
    ],
    "2": [
        "02 30 52 46 0a 0a 7a", "12 30 52 37 1a 08 27 5a 79", "01 40 51 26 09 2a 79",
        "11 40 43 09 09 38 6a", "23 11 40 62 38 0a 08 38 7a", "12 30 41 35 1a 09 18 4a 68",
    ],
    "3": [
        "01 30 52 24 24 56 49 2a 09", "00 50 50 24 24 56 49 0a", "11 40 42 24 24 55 58 2b 0a",
        "10 41 23 25 46 39 0a",
    ],
    "4": [
        "40 07 07 77; 53 5a", "10 05 16 65; 50 4a", "4a 50 50 07 07 77", "20 06 06 36 54 54 5a",
        "30 15 08 08 36 67; 55 4a", "00 04 25 53 50 50 5a", "40 06 17 66; 45 4b",
        "50 16 06 66; 54 3b",
    ],
    "5": [
        "10 04 04 34 56 49 2a 09; 10 60", "60 20 12 45 58 2a 09", "70 20 20 14 14 45 48 0a",
        "21 24 47 3a 08; 21 80", "90 41 23 36 39 1a 08", "20 14 14 46 39 0a; 31 70",
        "07 2a 38 22 22 80", "09 29 36 22 41 80",
    ],
    "6": [
        "50 22 07 2a 58 45 16 08", "40 13 08 3a 57 35 27 2a", "60 23 08 1a 48 46 17",
        "30 05 19 4a 67 46 28",
    ],
    "7": [
        "00 60 60 2a", "00 60 60 2a; 15 75", "02 10 10 31 60 60 3a; 16 75", "03 00 00 60 60 4a",
        "01 50 50 35 2a 2a 16 16 75", "01 20 50 52 3b; 06 85", "00 51 51 3a; 25 74",
        "02 10 50 50 4a; 16 76",
    ],
    "8": [
        "51 30 11 24 57 49 2a 08 25 52 60", "30 12 34 57 3a 07 34 52 30", "40 11 23 47 2a 08 35 71",
        "30 12 34 52 30; 34 17 3a 57 34", "20 41 34 08 2a 48 24 11 30",
    ],
    "9": [
        "51 30 03 25 52 51 51 4a", "51 30 02 24 52 51 51 57 3a 09", "50 21 13 34 51 51 46 2b",
        "54 25 02 30 52 56 2a", "60 21 03 24 61 61 57 3b 0a", "41 10 03 24 41 41 45 5a",
        "25 02 20 51 44 25 25 1b", "34 12 30 52 34 34 3b",
    ],
    "/": ["70 0a", "7! 0b", "6! 0c", "9! 0b"],
    "bare 1": ["00 0a", "0! 0a", "10 0b", "00 15 1a", "10 05 0a"],
    "-": ["05 45", "05 65", "06 35", "06 56", "05 85"],
    "+": ["05 65; 32 38", "05 45; 23 27"],
    "=": ["04 54; 07 57", "03 43; 05 55", "06 56; 08 68"],
    ",": ["19 1b 0c", "19 0c", "28 1b 0d", "19 0b", "1a 0c"],
    "<": ["62 05 05 68"],
    ">": ["02 65 65 08"],
    "%": ["70 1a; 11 02 13 22 11; 67 58 69 78 67"],
    "tick": ["06 29 29 54 90", "07 1a 1a 70"],
    "cross": ["01 79; 71 09"],
    "star": ["02 68; 62 08; 31 39"],
    "arrow": ["05 c5; 92 c5 c5 98", "3a 30; 03 30 30 63"],
}  # fmt: skip
_STEPS = 5  # Points drawn for each span of a curve.


def paths_of(symbol: str, variant: int, wobble: float, chance: Chance) -> list[Array]:
    """One way to write the symbol, a little differently each time, for a digit height of 1."""
    shapes = _parsed(symbol)
    paths = []
    for points, corners in shapes[variant % len(shapes)]:
        moved = points + chance.arrays.normal(0, wobble, points.shape)
        moved[corners + 1] = moved[corners]
        paths.append(curve(moved))
    return paths


def curve(points: Array) -> Array:
    """A Catmull-Rom curve through (count, 2) points."""
    return np.asarray(_spline(len(points)) @ points)


def draw(canvas: Array, paths: list[Array], pen: float, pressure: float = 1) -> None:
    """Add paths, in pixels, to a canvas of ink bytes."""
    sixteenths = [np.rint(path * 16).astype(np.int32) for path in paths]
    cv2.polylines(
        canvas, sixteenths, False, round(255 * pressure), max(1, round(pen)), cv2.LINE_AA, 4
    )


@cache
def _parsed(symbol: str) -> list[list[tuple[Array, Array]]]:
    def stroke(text: str) -> tuple[Array, Array]:
        points = np.array([[_PLACES.index(c) - 1 for c in point] for point in text.split()])
        return points / 10, np.flatnonzero((points[1:] == points[:-1]).all(axis=1))

    return [[stroke(text) for text in shape.split(";")] for shape in _SHAPES[symbol]]


@cache
def _spline(count: int) -> Array:
    t = np.linspace(0, 1, _STEPS, endpoint=False)[:, None] ** np.arange(4)
    span = t @ np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    ends_doubled = np.eye(count)[[0, *range(count), count - 1]]
    spans = [span @ ends_doubled[start : start + 4] for start in range(count - 1)]
    return np.vstack([*spans, ends_doubled[-1:]])
