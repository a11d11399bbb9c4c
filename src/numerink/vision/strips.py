"""From the crop of one number or cell to the strip that the recogniser takes."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.vision.ink import FAINTEST_INK, Grey, Ink, darkness, resized

HEIGHT = 32
WORKING_HEIGHT = 64
WRITING_SHARE = 0.68  # Of the strip's height, where the crop leaves room to choose.
MOST_ZOOM = 2.4  # Beyond this, a speck in an empty cell would pass for writing.
SPACE = 0.21  # Of the strip's height.
WIDEST_GAP = 10  # Columns.
DARKEST = 1.25
MAX_WIDTH = 2048  # About a hundred digits. A longer strip is squeezed.


class Stretch(NamedTuple):
    """How much wider and taller a strip's writing is made."""

    wider: float = 1
    taller: float = 1


UNSTRETCHED = Stretch()


def strip_of(crop: Grey) -> Ink:
    """Return dark writing as ink, zoomed to fill most of a strip 32 pixels high.

    Paper and contrast are levelled, but nothing is thresholded or erased: the network learns for
    itself what is a rule and what is a faint stroke.
    """
    height, width = crop.shape
    crop = resized(crop, min(1, WORKING_HEIGHT / height, 2 * MAX_WIDTH / width))
    ink = darkness(crop, len(crop) // 2)
    ink = np.maximum(ink - _ranked(ink[::2, ::2], 0.4), 0)

    writing, across = _without_long_lines(ink)
    strength = max(_ranked(writing, 1 - len(ink) / 3 / ink.size), FAINTEST_INK)
    rows, columns = _around_writing(writing / strength, across / strength)
    part = ink[rows, columns]
    scale = HEIGHT / len(part)
    size = int(np.clip(round(part.shape[1] * scale), 4, MAX_WIDTH)), HEIGHT
    strip = cv2.resize(part, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return np.asarray(np.clip(strip / strength, 0, DARKEST), np.float32)


def has_a_space(strip: Ink, space: float = SPACE) -> bool:
    """Tell whether one gap in a strip is as wide as a space, and much wider than most."""
    gaps = np.diff(np.flatnonzero(strip[HEIGHT // 5 : -HEIGHT // 5].max(axis=0) > 0.4)) - 1
    gaps = gaps[gaps > 0]
    return bool(len(gaps) > 1 and gaps.max() > max(space * HEIGHT, 2 * np.quantile(gaps, 0.3)))


def closed_up(strip: Ink) -> Ink:
    """Narrow the gaps between digits that stand far apart, by their emptiest columns."""
    inked = np.flatnonzero(strip[HEIGHT // 6 : -HEIGHT // 6].max(axis=0) > 0.3)
    places = np.flatnonzero(np.diff(inked) > WIDEST_GAP + 1)
    if not len(places):
        return strip
    # A point may lie below the digits, even on a ruling line.
    ink = (strip - np.median(strip, axis=1, keepdims=True)).max(axis=0)
    is_kept = np.ones(len(ink), bool)
    for place in places:
        first, end = inked[place] + 1, inked[place + 1]
        is_kept[first + np.argsort(ink[first:end], kind="stable")[:-WIDEST_GAP]] = False
    return strip[:, is_kept]


def stretched(strip: Ink, by: Stretch) -> Ink:
    """Stretch a strip's writing about the middle, and keep its height."""
    stretch = np.array([[by.wider, 0, 0], [0, by.taller, (1 - by.taller) * HEIGHT / 2]])
    size = round(by.wider * strip.shape[1]), HEIGHT
    return np.asarray(cv2.warpAffine(strip, stretch, size, flags=cv2.INTER_CUBIC).clip(0, DARKEST))


def _ranked(values: Ink, share: float) -> float:
    """Return a quantile, without NumPy's overhead, which would be most of a crop's time."""
    place = int(share * (values.size - 1))
    return float(np.partition(values, place, axis=None)[place])


def _without_long_lines(ink: Ink) -> tuple[Ink, Ink]:
    """Return the writing, well enough to find it but not to read it, and the lines across."""
    height, width = ink.shape
    soft = cv2.blur(ink, (2, 2))
    lines = [
        cv2.morphologyEx(
            cv2.dilate(soft, np.ones(thickness, np.uint8)),
            cv2.MORPH_OPEN,
            np.ones(length, np.uint8),
        )
        for thickness, length in (((3, 1), (1, min(width, height) | 1)), ((1, 3), (height | 1, 1)))
    ]
    return np.asarray(np.maximum(soft - np.maximum(*lines), 0)), np.asarray(lines[0])


def _around_writing(writing: Ink, across: Ink) -> tuple[slice, slice]:
    height, width = writing.shape
    weight = np.maximum(writing - 0.25, 0)
    down = np.cumsum(weight.sum(axis=1))
    if down[-1] == 0:
        return slice(None), slice(None)
    top, bottom = np.searchsorted(down, [0.02 * down[-1], 0.98 * down[-1]])
    span = round(float(np.clip((bottom + 1 - top) / WRITING_SHARE, height / MOST_ZOOM, height)))
    start = int(np.clip((top + bottom + 1 - span) // 2, 0, height - span))
    # Sideways, only bare paper is cut: a faint first digit must not be lost.
    is_inked = writing[start : start + span].max(axis=0, initial=0) > 0.2
    # A long minus has gone with the lines, but lies halfway up the digits, where lines seldom do.
    third = (bottom - top) // 3
    inked = np.flatnonzero(is_inked | (across[top + third : bottom + 1 - third].max(axis=0) > 0.5))
    left, right = (inked[0], inked[-1]) if len(inked) else (0, width)
    margin = span // 3
    return slice(start, start + max(1, span)), slice(max(0, left - margin), right + 1 + margin)
