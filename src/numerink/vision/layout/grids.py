"""One table's rows and columns, from its ruling lines and its writing together."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from numerink.vision.boxes import (
    CONFIDENCE,
    DIGITS,
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    PRINTED,
    X,
    Y,
    bounds,
    groups,
    is_one_digit,
)
from numerink.vision.ink import Array
from numerink.vision.layout.alignment import gutters, lines_of
from numerink.vision.layout.ruling import NARROWEST_BAND, Edges, Rules, coverage

MOST_CROSSED = 0.35  # A line through more of the entries beside it parts nothing.
CROSSINGS_PER_WITNESS = 6  # For a wall that is drawn all the way.
SURE_ALONE = 0.75  # A fainter find makes no table and proves no wall, though it may be in one.
EVEN = 0.15  # Columns whose widths differ by less than this share are alike.
LEAST_PITCH = 0.75  # In heights.
TALL_BAND = 1.5  # Beside the usual row, a band this tall may have lost a line.


@dataclass(frozen=True)
class Grid:
    edges: Edges
    boxes: Array
    places: Array
    """The column and the row of each box."""


def grid_of(edges: Edges, boxes: Array, rules: Rules, size: float) -> Grid:
    """Drop the lines that the writing ignores, and add those that it shows to be missing."""
    ys = _respected(edges, boxes, rules, size)
    xs = _parting_walls((edges[X], ys), boxes, rules, size)
    ys = _without_slivers(ys, boxes, Y, size)
    ys, rows = _rows(ys, coverage(rules[Y], ys, xs[[0, -1]], size)[:, 0] > 0.7, boxes, xs)
    xs = _without_slivers(_with_gutters(xs, boxes, rows), boxes, X, size)
    return Grid((xs, ys), boxes, np.c_[bands_of(boxes, xs, X), rows])


def bands_of(boxes: Array, levels: Array, axis: int) -> Array:
    """Return the band between `levels` that holds most of each entry."""
    low, high = bounds(boxes)[:, axis::2].T
    last = len(levels) - 2
    middle = np.searchsorted(levels, (low + high) / 2) - 1
    options = np.clip(middle[:, None] + [0, -1, 1], 0, last)
    shares = np.minimum(high[:, None], levels[options + 1]) - np.maximum(
        low[:, None], levels[options]
    )
    return np.asarray(options[np.arange(len(boxes)), shares.argmax(axis=1)])


def crossings(boxes: Array, levels: Array, axis: int) -> Array:
    """Tell, for each entry and level, whether a good part of the entry lies on either side."""
    low, high = bounds(boxes)[:, axis::2].T
    slack = np.minimum(0.33 * (high - low), 0.8 * boxes[:, HEIGHT])
    return np.asarray(((low + slack)[:, None] < levels) & (levels < (high - slack)[:, None]))


def witnesses(boxes: Array, xs: Array, rows: Array) -> Array:
    """Count, for each wall, the rows that show it to part two columns and not two digit boxes.

    Those have an entry of their own on either side, and not just a handwritten digit on each.
    """
    is_within = ~crossings(boxes, xs, X).any(axis=1) & (boxes[:, CONFIDENCE] > SURE_ALONE)
    is_digit = is_one_digit(boxes) & (boxes[:, HANDWRITTEN] > PRINTED)
    holds, holds_more = np.zeros((2, rows.max(initial=0) + 1, len(xs)), bool)
    columns = bands_of(boxes, xs, X)
    holds[rows[is_within], columns[is_within]] = True
    holds_more[rows[is_within & ~is_digit], columns[is_within & ~is_digit]] = True
    has_both = holds & np.roll(holds, 1, axis=1)
    shown = (has_both & (holds_more | np.roll(holds_more, 1, axis=1))).sum(axis=0)
    # Nobody prints digit boxes ready filled, row after row.
    is_printed = (boxes[:, HANDWRITTEN] < 0.5) & (boxes[:, DIGITS] > 1)
    printed = crossings(boxes[is_printed], xs, X).sum(axis=0)
    return np.asarray(shown + printed * (len(set(rows[is_printed].tolist())) > 2))


def _tolerated(boxes: Array, levels: Array, axis: int) -> Array:
    """Return how many entries may cross each level, by the fuller band beside it."""
    counts = np.bincount(bands_of(boxes, levels, axis), minlength=len(levels) - 1)
    return np.asarray(MOST_CROSSED * np.maximum(np.r_[0, counts], np.r_[counts, 0]))


def _parting_walls(edges: Edges, boxes: Array, rules: Rules, size: float) -> Array:
    """Drop the walls that the writing runs through, as it does those of digit boxes."""
    xs, ys = edges
    # Words that cross a wall's place are titles, in merged cells.
    numbers = boxes[boxes[:, NUMERIC] > 0.5]
    crossed = crossings(numbers, xs, X).sum(axis=0)
    drawn = coverage(rules[X], xs, ys[[0, -1]], size)[:, 0]
    shown = witnesses(boxes, xs, bands_of(boxes, ys, Y))
    is_kept = (crossed <= _tolerated(numbers, xs, X)) | (
        shown * np.maximum(1, CROSSINGS_PER_WITNESS * drawn) >= crossed
    )
    # Between groups of digit boxes, fewer than half of the even walls part columns.
    widths = np.diff(xs)
    is_even = np.pad(np.abs(np.diff(widths)) < EVEN * widths[1:], 1) & (drawn > 0.7)
    if np.count_nonzero(shown[is_even]) >= max(3, is_even.sum() / 2):
        is_kept |= is_even
    is_kept[[0, -1]] = True
    return np.asarray(xs[is_kept])


def _respected(edges: Edges, boxes: Array, rules: Rules, size: float) -> Array:
    """Drop the lines between rows that the writing ignores. It may lie along one that is drawn."""
    xs, ys = edges
    crossed = crossings(boxes, ys, Y).sum(axis=0)
    tolerated = _tolerated(boxes, ys, Y)
    is_drawn = coverage(rules[Y], ys, xs[[0, -1]], size)[:, 0] > 0.5
    is_kept = crossed <= np.where(is_drawn, 1 + 3 * tolerated, tolerated)
    is_kept[[0, -1]] = True
    return np.asarray(ys[is_kept])


def _without_slivers(levels: Array, boxes: Array, axis: int, size: float) -> Array:
    """Close the empty bands that are too narrow to write in, as between separate boxes."""
    widths = np.diff(levels)
    is_filled = np.bincount(bands_of(boxes, levels, axis), minlength=len(widths)) > 0
    narrowest = NARROWEST_BAND * size
    if axis == Y:
        narrowest = max(0.8 * narrowest, min(0.6 * np.median(widths[is_filled]), 2 * size))
    kept = np.flatnonzero(is_filled | (widths > narrowest))
    starts, ends = levels[kept], levels[kept + 1]
    return np.hstack([starts[0], (ends[:-1] + starts[1:]) / 2, ends[-1]])


def _rows(ys: Array, is_drawn: Array, boxes: Array, xs: Array) -> tuple[Array, Array]:
    """Part the bands that hold several rows. Returns the new edges, and each entry's row."""
    bands, heights = bands_of(boxes, ys, Y), np.diff(ys)
    members = {int(bands[group[0]]): group for group in groups(bands)}
    levels, rows = [ys[0]], np.empty(len(boxes), int)
    for band, bottom in enumerate(ys[1:]):
        own = members.get(band, np.empty(0, int))
        lines = [own]
        if len(own) > 1 and heights[band] > 1.8 * np.median(boxes[own, HEIGHT]):
            is_tall = len(heights) < 4 or heights[band] > TALL_BAND * np.median(heights)
            is_open = not is_drawn[band : band + 2].all()
            lines = _rows_within(boxes, own, xs, is_tall or is_open)
        for line, below in pairwise([*lines, None]):
            rows[line] = len(levels) - 1
            middle = (
                bottom
                if below is None
                else (np.median(boxes[line, Y]) + np.median(boxes[below, Y])) / 2
            )
            levels.append(min(bottom, max(levels[-1], middle)))
    return np.array(levels), rows


def _rows_within(boxes: Array, own: Array, xs: Array, may_lack_a_line: bool) -> list[Array]:
    """Part a band into rows by its numbers, which unlike words seldom run on to a second line."""
    lines = _distinct([own[line] for line in lines_of(boxes[own])], boxes)
    numbers = np.array([np.count_nonzero(boxes[line, NUMERIC] > 0.5) for line in lines])
    full = np.count_nonzero(numbers >= max(1, 0.4 * numbers.max()))
    are_two_enough = may_lack_a_line and (numbers.max() > 1 or len(xs) < 4)
    if full < (2 if are_two_enough else 3):
        return [own]
    # A lone entry that is squeezed in between two rows corrects one of them.
    levels = np.array([np.median(boxes[line, Y]) for line in lines])
    gaps = np.diff(levels, prepend=-np.inf, append=np.inf)
    usual, sizes = np.median(np.diff(levels)), np.array(list(map(len, lines)))
    is_row = (sizes > 0.4 * np.median(sizes)) | (np.minimum(gaps[:-1], gaps[1:]) > 0.7 * usual)
    nearest = np.abs(levels[:, None] - levels[is_row]).argmin(axis=1)
    return [np.concatenate([lines[n] for n in group]) for group in groups(nearest)]


def _distinct(lines: list[Array], boxes: Array) -> list[Array]:
    """Take lines for one where the second is not clearly under the first."""
    levels = [np.median(boxes[line, Y]) for line in lines]
    height = np.median(boxes[np.concatenate(lines), HEIGHT])
    rows = np.cumsum(np.diff(levels, prepend=-np.inf) > LEAST_PITCH * height)
    return [np.concatenate([lines[n] for n in group]) for group in groups(rows)]


def _with_gutters(xs: Array, boxes: Array, rows: Array) -> Array:
    """Part the bands in which most rows have entries on both sides of a strip of bare paper."""
    found = []
    for own in groups(bands_of(boxes, xs, X)):
        entries, row_count = boxes[own], len(set(rows[own].tolist()))
        if len(own) == row_count and len(xs) > 2:
            continue
        is_number = entries[:, NUMERIC] > 0.5
        are_digits = is_one_digit(entries) & (entries[:, HANDWRITTEN] > 0.5)
        for gutter in gutters(entries, row_count):
            is_left = entries[:, X] < gutter
            both = set(rows[own][is_left].tolist()) & set(rows[own][~is_left].tolist())
            is_spaced = are_digits[is_number].mean() > 0.7 if is_number.any() else True
            if len(xs) == 2 or (len(both) >= max(3, 0.4 * row_count) and not is_spaced):
                found.append(gutter)
    return np.sort(np.r_[xs, found])
