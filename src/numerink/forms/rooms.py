"""The rooms of a blank form: its ruled cells, rows of digit boxes and underlines."""

from collections.abc import Iterator

import cv2
import numpy as np

from numerink.forms.areas import part_of, share_within
from numerink.forms.landmarks import FAINTEST_RIDGE, ridges_of
from numerink.forms.template import Template
from numerink.vision.boxes import X, Y, components, hull, overlapping
from numerink.vision.detection import weighted_median
from numerink.vision.ink import Array
from numerink.vision.layout.ruling import END, LEVEL, START, TOUCHING, Rules

# In heights of the writing:
LOWEST = 0.7
TALLEST = 4.5  # A taller cell is a panel, with places of its own.
ABOVE_LINE, SHORTEST_LINE = 1.7, 1.5
WIDEST_DIGIT = 3
RECTANGULAR = 0.85  # The share of its bounds that a cell fills.
BLACKED_OUT = 80  # A level of grey.
PALE = 0.4
UNBROKEN = 0.95  # The share of its way on which a faint line shows.


def rooms_on(blank: Template) -> Array:
    """Return their rectangles, in which there may yet be print."""
    size, walls = blank.writing_height, _walls(blank)
    lines = _to_the_walls(blank, walls)
    cells = _cells((walls, lines), blank.size, size)
    is_panel = cells[:, 3] - cells[:, 1] > TALLEST * size
    rooms = [*_joined_digit_boxes(cells[~is_panel], blank), *_underlines(lines, cells, size)]
    grey = blank.picture[..., 1]
    return np.reshape([r for r in rooms if np.median(part_of(grey, r)) > BLACKED_OUT], (-1, 4))


def _walls(blank: Template) -> Array:
    """Return the lines that run down, without any that is as pale as the edge of a watermark."""
    lines = blank.rules[X]
    # The edge of a black bar is a wall too.
    strips = (
        part_of(blank.picture[..., 1], np.array([x - 4, top, x + 4, bottom + 1]))
        for x, top, bottom in lines
    )
    strengths = np.array([np.median(np.ptp(strip, axis=1)) for strip in strips])
    usual = weighted_median(strengths, lines[:, END] - lines[:, START]) if len(lines) else 0
    return np.asarray(lines[strengths > PALE * usual])


def _to_the_walls(blank: Template, walls: Array) -> Array:
    """Return the lines that run across, each followed to a wall where its ink leads to one."""
    ridges, lines = ridges_of(blank.ink, Y), blank.rules[Y].copy()
    left, top, right, bottom = blank.phrases.T
    for line in lines:
        level, near = line[LEVEL], TOUCHING * blank.writing_height
        strip = part_of(ridges, np.array([0, level - 3, blank.size[X], level + 3]))
        is_inked = strip.max(axis=0) > FAINTEST_RIDGE
        for phrase in np.flatnonzero(np.abs(level - (top + bottom) / 2) < (bottom - top) / 2):
            is_inked[max(0, int(left[phrase])) : int(right[phrase])] = False
        for x in walls[(walls[:, START] - near < level) & (level < walls[:, END] + near), LEVEL]:
            gaps = np.r_[is_inked[int(x) : int(line[START])], is_inked[int(line[END]) : int(x)]]
            if len(gaps) and gaps.mean() > UNBROKEN:
                line[START], line[END] = min(x, line[START]), max(x, line[END])
    return np.asarray(lines)


def _cells(rules: Rules, shape: tuple[int, int], size: float) -> Array:
    """Return the rectangles that ruling lines enclose."""
    is_paper = np.ones(shape[::-1], np.uint8)
    for axis, lines in enumerate(rules):
        longer = lines + TOUCHING * size * np.array([0, -1, 1])
        for level, start, end in np.rint(longer).astype(int).tolist():
            first, last = ((level, place)[:: 1 if axis == X else -1] for place in (start, end))
            cv2.line(is_paper, first, last, 0)
    stats = cv2.connectedComponentsWithStats(is_paper, connectivity=4)[2][1:]
    widths, heights, areas = stats[:, 2:].T
    stats = stats[
        (areas > RECTANGULAR * widths * heights) & (np.minimum(widths, heights) > LOWEST * size)
    ]
    return np.asarray(np.c_[stats[:, :2] - 0.5, stats[:, :2] + stats[:, 2:4] + 0.5])


def _joined_digit_boxes(cells: Array, blank: Template) -> Array:
    """Join narrow cells whose wall goes no further up or down, as that of a column would."""
    size, walls = blank.writing_height, blank.rules[X]
    narrow = np.flatnonzero(cells[:, 2] - cells[:, 0] < WIDEST_DIGIT * size)
    narrow = narrow[share_within(blank.phrases, cells[narrow]).sum(axis=0) < 0.5]
    reach = cells[narrow] + size * np.array([-0.2, 0.25, 0.2, -0.25])
    first, second = (narrow[places] for places in overlapping(reach))
    is_level = np.abs(cells[first, 1::2] - cells[second, 1::2]).max(axis=1, initial=0) < size / 3
    level = np.maximum(cells[first, 0], cells[second, 0])[:, None]
    top, bottom = cells[first, 1, None], cells[first, 3, None]
    is_there = (
        (np.abs(walls[:, LEVEL] - level) < size / 3)
        & (walls[:, START] < bottom)
        & (walls[:, END] > top)
    )
    goes_on = is_there & ((walls[:, START] < top - size) | (walls[:, END] > bottom + size))
    joins = is_level & ~goes_on.any(axis=1)
    groups = components(len(cells), first[joins], second[joins])
    return np.reshape([hull(cells[group]) for group in groups], (-1, 4))


def _underlines(lines: Array, cells: Array, size: float) -> Iterator[Array]:
    """Yield the room above each line that is no side of a cell."""
    for level, start, end in lines:
        is_over = (lines[:, LEVEL] < level - 2) & (lines[:, START] < end) & (lines[:, END] > start)
        top = lines[is_over, LEVEL].max(initial=level - ABOVE_LINE * size)
        sides = cells[np.abs(cells[:, 1::2] - level).min(axis=1) < size / 2]
        covered = (np.minimum(sides[:, 2], end) - np.maximum(sides[:, 0], start)).clip(0).sum() / (
            end - start
        )
        if covered < 0.5 and level - top > LOWEST * size and end - start > SHORTEST_LINE * size:
            yield np.array([start, top, end, level])
