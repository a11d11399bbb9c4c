"""Pen paths: the marks between digits, and the quick cursive digits that scanned sets lack.

A path is a few points that a smooth curve passes through, with x to the right and y downwards. A
digit is 10 high. A point given twice is a corner.
"""

from functools import cache

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth.rng import Rng

# A way to write a symbol is strokes parted by semicolons. Each point is an x and a y from _PLACES.
_PLACES = "!0123456789abcde"  # −1 to 14.
_SHAPES = {
    "0": [
        "30 03 18 3a 67 62 30 12", "51 20 05 2a 57 51 30", "21 05 2a 68 62 30 22 42 81",
        "20 04 1a 48 62 41", "40 12 07 2a 56 41 21 33 73", "10 05 2a 57 51",
        "30 03 08 3a 66 51 20 04 18", "1a 05 30 53 39 1a", "41 12 07 3a 66 51 22 44 82",
        "30 03 18 3a 67 62 30; 7! 0b", "40 12 07 2a 57 52 40", "31 04 19 49 65 41 21",
    ],
    "1": [
        "20 1a", "05 40 40 4a", "0a 25 40 40 55 7a", "02 30 30 3a; 0a 6a", "08 36 50 50 45 5a",
        "03 20 20 1a", "07 30 30 4a", "03 30 30 2a; 0a 5a", "04 32 40 21 25 1a", "03 31 30 21 1a",
        "0a 36 61 50 33 3a", "02 30 30 2a 2a 0a 0a 6a", "12 30 30 39 0a 0a 59", "30 38 1a 09",
        "13 41 40 31 0a", "06 42 50 50 25 1a", "02 20 20 18 2a 49",
        "0a 30 30 6a", "09 40 40 5a", "0a 50 50 6a", "08 30 30 5a", "0a 26 40 40 4a",
        "20 2a; 0a 4a", "03 30 30 3a 3a 0a 0a 7a", "04 30 30 3a; 09 79",
        "00 40; 20 2a; 0a 4a", "05 33 40 31 16 1a 49", "07 34 50 50 4a",
    ],
    "2": [
        "02 30 52 46 0a 0a 7a", "12 30 52 37 1a 08 27 5a 79", "01 40 51 26 09 2a 79",
        "11 40 43 09 09 38 6a", "23 11 40 62 38 0a 08 38 7a", "12 30 41 35 1a 09 18 4a 68",
        "24 12 30 51 45 19 0a 08 29 5a 79", "35 14 11 40 62 46 1a 09 18 4a 78",
        "15 03 20 42 36 0a 0a 28 5a", "34 22 40 61 47 2a 09 28 5a 7a", "43 13 11 40 52 37 1a 1a 6a",
        "11 30 42 28 0a 0a 39 8a", "25 03 20 51 55 29 09 18 4a 7a", "00 50 50 0a 0a 6a",
        "33 13 20 41 26 09 2a 59",
    ],
    "3": [
        "01 30 52 24 24 56 49 2a 09", "00 50 50 24 24 56 49 0a", "11 40 42 24 24 55 58 2b 0a",
        "10 41 23 25 46 39 0a", "02 20 41 33 24 45 57 3a 09 28", "00 40 40 13 13 44 47 2b 0c 0a",
        "23 11 30 51 34 34 56 39 1a 08", "10 50 50 25 25 47 2b", "01 30 53 25 14 34 57 3a 18 48",
    ],
    "4": [
        "40 07 07 77; 53 5a", "10 05 16 65; 50 4a", "4a 50 50 07 07 77", "20 06 06 36 54 54 5a",
        "30 15 08 08 36 67; 55 4a", "00 04 25 53 50 50 5a", "40 06 17 66; 45 4b",
        "50 16 06 66; 54 3b", "40 07 07 46 46 4a", "50 08 08 36 56 4a", "30 06 06 56 56 54 54 4b",
        "00 05 05 55; 50 5a", "10 16 16 06 06 76; 52 5a", "60 16 08 37 57; 55 4a",
        "00 03 24 42 41 41 3b", "40 15 07 37 45 45 3a", "20 07 07 87; 54 5b",
        "20 18; 05 75; 60 5a", "10 14 07 07 45 76; 61 5a",
    ],
    "5": [
        "10 04 04 34 56 49 2a 09; 10 60", "60 20 12 45 58 2a 09", "70 20 20 14 14 45 48 0a",
        "21 24 47 3a 08; 21 80", "90 41 23 36 39 1a 08", "20 14 14 46 39 0a; 31 70",
        "07 2a 38 22 22 80", "09 29 36 22 41 80", "07 29 3a 3a 23 30 80", "51 30 12 35 48 2a 09",
        "20 25 47 39 0a; 20 80", "07 19 37 23 23 31 90", "10 13 13 43 56 3a 19; 21 7!",
        "80 31 22 45 48 1a 08 28", "21 14 14 44 57 2a 08; 30 91",
    ],
    "6": [
        "50 22 07 2a 58 45 16 08", "40 13 08 3a 57 35 27 2a", "60 23 08 1a 48 46 17",
        "30 05 19 4a 67 46 28", "40 14 09 2a 47 35 26 39 79", "50 13 08 2a 58 46 27 2a",
        "30 04 08 3a 67 55 37 4a", "50 12 07 2a 59 47 28", "10 06 2a 58 55 36 38 88",
        "61 40 04 19 4a 66 45 37",
    ],
    "7": [
        "00 60 60 2a", "01 60 60 1a", "01 40 40 2a", "00 60 60 2a; 15 75",
        "02 10 10 31 60 60 3a; 16 75", "03 00 00 60 60 4a", "01 50 50 35 2a 2a 16 16 75",
        "01 20 50 52 3b; 06 85", "00 51 51 3a; 25 74", "02 10 50 50 4a; 16 76",
        "11 30 30 3a; 06 76", "02 31 40 40 3a; 05 75", "00 41 41 4a 4a 16 16 85",
        "11 40 52 4a; 16 76", "01 30 42 39 17 26 85", "03 11 31 50 50 3b; 16 86",
        "00 40 53 3a; 26 66", "04 01 01 51 51 5a; 36 86",
    ],
    "8": [
        "51 30 11 24 57 49 2a 08 25 52 60", "30 12 34 57 3a 07 34 52 30", "40 11 23 47 2a 08 35 71",
        "30 12 34 52 30; 34 17 3a 57 34", "20 41 34 08 2a 48 24 11 30",
        "11 30 51 34 56 49 1a 07 34 12 11", "50 20 13 46 39 1a 18 44 71",
        "35 12 30 52 35 08 2a 48 35", "61 30 12 36 3a 1a 17 62", "10 13 46 4a 1a 17 43 50",
        "24 11 30 42 24 57 4a 19 15 44",
    ],
    "9": [
        "51 30 03 25 52 51 51 4a", "51 30 02 24 52 51 51 57 3a 09", "50 21 13 34 51 51 46 2b",
        "54 25 02 30 52 56 2a", "60 21 03 24 61 61 57 3b 0a", "41 10 03 24 41 41 45 5a",
        "25 02 20 51 44 25 25 1b", "34 12 30 52 34 34 3b", "24 52 40 11 13 36 38 2b",
        "25 53 51 20 02 25 27 1b", "14 43 51 30 11 14 2b", "35 63 50 21 13 36 37 2a 0b",
        "25 44 52 30 02 15 38 3b", "34 62 50 21 23 35 1b", "15 54 61 30 02 25 2b",
        "52 30 02 14 43 51 51 59 2c 0a", "51 30 02 14 42 51 51 48 2c 0b 38 86",
        "61 30 02 14 54 57 3a 0a",
    ],
    "/": ["7! 0c", "7! 0b", "6! 0d", "9! 0b", "8! 0d", "70 0b"],
    "bare 1": [
        "00 0a", "0! 0a", "00 0a", "0! 0b", "00 05 0a", "01 0a", "10 0b", "00 15 1a", "10 05 0a",
        "10 0a", "30 0a", "41 0a", "40 25 09", "00 2a", "00 14 1b", "20 05 0a", "00 0a",
    ],
    "-": [
        "05 45", "05 65", "06 35", "06 56", "05 85", "05 b4", "06 74", "04 45 84", "05 e5",
        "06 e4", "07 67", "07 96", "05 75",
    ],
    "+": ["05 65; 32 38", "05 45; 23 27"],
    "=": [
        "04 54; 07 57", "03 43; 05 55", "06 56; 08 68", "02 51; 15 64", "03 32; 06 45",
        "02 42 42 15 15 55", "14 44; 07 66", "04 c4; 07 c7",
    ],
    ",": [
        "19 1b 0c", "19 0c", "28 1b 0d", "19 0b", "1a 0c", "1b 0e", "2a 0e", "07 0b", "17 0c",
        "08 0c", "27 0b", "05 0c", "16 0c", "06 0b",
    ],
    "(": ["3! 02 07 3c", "2! 05 2b", "4! 13 08 2c"],
    ")": ["0! 32 37 0c", "0! 25 0b", "2! 43 38 0c"],
    "½": [
        "10 14; 70 1a; 57 76 87 5a 5a 9a", "10 04; 70 0a; 47 66 77 4a 4a 9a",
        "30 34; 05 65; 17 36 47 1b 1b 5b", "10 04 04 61 61 1a 1a 47 67 4a 4a 9a",
        "00 03 23 60 60 19; 46 76 76 4a 4a 9a", "11 20 20 14; 81 09; 57 76 87 5b 5b 9b",
        "10 14; 61 28 28 56 67 4a 4a 8a", "3! 33; 05 74; 27 46 57 2b 2b 7b",
    ],
    "ditto": ["13 06; 43 36", "03 07; 33 37", "23 07; 53 37", "05 35; 53 46; 83 76; a5 d5"],
    "stroke": ["0a a0", "0a e0", "09 c1", "08 e2", "0b c!", "01 c9"],
    "<": ["62 05 05 68"],
    ">": ["02 65 65 08"],
    "%": ["70 1a; 11 02 13 22 11; 67 58 69 78 67"],
    "tick": ["06 29 29 54 90", "07 1a 1a 70", "07 19 19 e0", "08 1a 39 d2"],
    "cross": [
        "01 79; 71 09", "00 8a; 80 0a", "00 6a; 70 0a", "02 68; 62 08", "0! ab; a! 0b",
        "0! cb; cb cb c! c! 0b", "!! db; d! !b",
    ],
    "star": ["02 68; 62 08; 31 39", "02 68; 62 08; 31 39; 05 65"],
    "corner": ["0a 00 00 a0", "00 a0 a0 aa", "00 0a 0a aa", "0a aa aa a0"],
    "arrow": ["05 c5; 92 c5 c5 98", "3a 30; 03 30 30 63"],
}  # fmt: skip
_TRIANGLE = np.array([[0, -0.58], [0.5, 0.29], [-0.5, 0.29]])
_STEPS = 5  # Points drawn for each span of a curve.


def paths_of(symbol: str, variant: int, wobble: float, rng: Rng) -> list[Array]:
    """Return one way to write a symbol, a little different each time, for digits 1 high."""
    shapes = _parsed(symbol)
    paths = []
    for points, corners in shapes[variant % len(shapes)]:
        moved = points + rng.arrays.normal(0, wobble, points.shape)
        moved[corners + 1] = moved[corners]
        paths.append(curve(moved))
    return paths


def curve(points: Array) -> Array:
    """Return a Catmull-Rom curve through (count, 2) points."""
    return np.asarray(_spline(len(points)) @ points)


def draw(canvas: Array, paths: list[Array], pen: float, pressure: float = 1) -> None:
    """Add paths to a canvas of ink bytes, with a `pen` so many pixels wide."""
    thickness = max(1, round(pen - 0.9))
    # OpenCV's lines are one pixel wide, or three and more. Several of the first fill the gap.
    if thickness == 1 and pen > 1.4:
        paths = [path + (pen - 1.2) * shift for path in paths for shift in _TRIANGLE]
    sixteenths = [np.rint(path * 16).astype(np.int32) for path in paths]
    cv2.polylines(canvas, sixteenths, False, round(255 * pressure), thickness, cv2.LINE_AA, 4)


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
