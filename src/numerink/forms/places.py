"""The places of a blank form in which people write, and which of them take numbers."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from numerink.forms.areas import (
    areas_of,
    corners_round,
    overlaps,
    part_of,
    regions_round,
    share_within,
)
from numerink.forms.landmarks import ridges_of
from numerink.forms.template import Template
from numerink.vision.boxes import X, Y, components, from_corners, hull, overlapping
from numerink.vision.detection import weighted_median
from numerink.vision.ink import Array
from numerink.vision.layout.ruling import END, LEVEL, START, TOUCHING, Rules

# In heights of the writing:
LOWEST, NARROWEST = 0.7, 1.0
TALLEST = 4.5  # A taller cell is a panel, with places of its own.
ABOVE_LINE, SHORTEST_LINE = 1.7, 1.5
WIDEST_DIGIT = 3
ROW_GAP = 1.5
RECTANGULAR = 0.85  # The share of its bounds that a cell fills.
BLACKED_OUT = 80  # A level of grey.
FEWEST_ALIKE = 3
PALE = 0.4
RARE = 0.1  # Numbers on a smaller share of the pages may be anybody's jottings.


def places_for_numbers(blank: Template, numbers: Sequence[Array], words: Sequence[Array]) -> Array:
    """Return the fields of a form, given the rectangles of what is handwritten on each page.

    Without any numbers, every empty place is one.
    """
    size, phrases = blank.writing_height, blank.phrases
    cells = _cells((_walls(blank), blank.rules[Y]), blank.size, size)
    is_panel = cells[:, 3] - cells[:, 1] > TALLEST * size
    rooms = [
        *_joined_digit_boxes(cells[~is_panel], blank),
        *_underlines(blank.rules[Y], cells, size),
    ]
    rooms = [
        room for room in rooms if np.median(part_of(blank.picture[..., 1], room)) > BLACKED_OUT
    ]
    places = np.reshape([part for room in rooms for part in _bare(room, phrases, size)], (-1, 4))
    if not any(map(len, numbers)):
        return places[_is_whole(places, np.reshape(rooms, (-1, 4)))]

    votes, against = (_pages_with_writing(places, pages) for pages in (numbers, words))
    fewest = max(1, RARE * len(numbers))
    is_field = np.zeros(len(places), bool)
    is_open = against < np.maximum(1.5 * votes, 2 * fewest - 1)
    for column in _columns(places, is_open, size):
        own = votes[column]
        if own.max() >= fewest and own.sum() > against[column].sum():
            # An unused strip between two boxes is no field.
            heights = places[column, 3] - places[column, 1]
            is_field[column] = (own >= fewest) | (heights > 0.7 * heights[own >= fewest].min())
    loose = [page[share_within(page, places).sum(axis=1) < 0.5] for page in numbers]
    free = _clusters(loose, size, max(min(2, len(numbers)), fewest))
    free = free[_pages_with_writing(free, numbers) > _pages_with_writing(free, words)]
    fields = places[is_field]
    free = free[share_within(free, fields).sum(axis=1) < 0.3]
    drawn = np.vstack([fields, free])
    widened = np.reshape(
        [_round_its_numbers(field, np.vstack(numbers), size) for field in drawn], (-1, 4)
    )
    # Digit boxes that were taken for cells now overlap.
    joined = regions_round(widened, -size * np.array([0.4, 0.25])) + size * np.array(
        [-0.4, -0.25, 0.4, 0.25]
    )
    return areas_of(from_corners(corners_round(joined)), blank.rules, phrases, size)


def _round_its_numbers(field: Array, numbers: Array, size: float) -> Array:
    """Widen a field out of which most of its numbers run."""
    across, down = overlaps(field[None], numbers)[0].T
    own = numbers[(across > size) & (down > (numbers[:, 3] - numbers[:, 1]) / 2)]
    if len(own) < FEWEST_ALIKE:
        return field
    left, right = np.median(own[:, ::2], axis=0)
    return hull(np.array([field, [left, field[1], right, field[3]]]))


def _walls(blank: Template) -> Array:
    """Return the lines that run down, without any that is as pale as the edge of a watermark."""
    ridges, lines = ridges_of(blank.ink, X), blank.rules[X]
    strips = (
        part_of(ridges, np.array([x - 3, top, x + 3, bottom + 1])) for x, top, bottom in lines
    )
    strengths = np.array([np.median(strip.max(axis=1)) for strip in strips])
    usual = weighted_median(strengths, lines[:, END] - lines[:, START]) if len(lines) else 0
    return np.asarray(lines[strengths > PALE * usual])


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


def _bare(room: Array, phrases: Array, size: float) -> Iterator[Array]:
    """Yield the parts of a room between the print that stands in it."""
    left, top, right, bottom = room
    across, down = overlaps(room[None], phrases)[0].T
    inside = phrases[(across > 0.2 * size) & (down > 0.6 * (phrases[:, 3] - phrases[:, 1]))]
    if len(inside) and bottom - (below := inside[:, 3].max()) > 1.3 * size:
        yield np.array([left, below, right, bottom])  # Under a label in the corner of its box.
        return
    inside = inside[np.argsort(inside[:, 0])]
    starts, ends = np.maximum.accumulate(np.r_[left, inside[:, 2]]), np.r_[inside[:, 0], right]
    for start, end in zip(starts, ends, strict=True):
        if end - start > (2 * NARROWEST if len(inside) else LOWEST) * size:
            yield np.array([start, top, end, bottom])


def _is_whole(places: Array, rooms: Array) -> Array:
    """Tell the places that are most of their room from the margins of a label."""
    return np.asarray(share_within(rooms, places).max(axis=0, initial=0) > 0.6)


def _pages_with_writing(places: Array, pages: Sequence[Array]) -> Array:
    return np.asarray(
        np.sum([(share_within(page, places) > 0.5).any(axis=0) for page in pages], axis=0)
    )


def _columns(places: Array, is_open: Array, size: float) -> list[Array]:
    """Group the open places that stand one under another, and are as wide."""
    kept = np.flatnonzero(is_open)
    first, second = overlapping(places[kept] + ROW_GAP * size * np.array([0, 0, 0, 1]))
    alike = (
        np.abs(places[kept[first], ::2] - places[kept[second], ::2]).max(axis=1, initial=0) < size
    )
    return [kept[group] for group in components(len(kept), first[alike], second[alike])]


def _clusters(pages: list[Array], size: float, fewest: float) -> Array:
    """Return rectangles round the numbers that enough pages have in one place, on bare paper."""
    numbers = np.vstack(pages)
    page_of = np.repeat(np.arange(len(pages)), [len(page) for page in pages])
    middles = (numbers[:, 1] + numbers[:, 3]) / 2
    cores = np.c_[
        numbers[:, 0] - size / 2, middles - size / 6, numbers[:, 2] + size / 2, middles + size / 6
    ]
    clusters = (
        own
        for own in components(len(cores), *overlapping(cores))
        if len(set(page_of[own])) >= fewest
    )
    hulls = [
        np.r_[
            np.quantile(numbers[own, :2], 0.15, axis=0), np.quantile(numbers[own, 2:], 0.85, axis=0)
        ]
        for own in clusters
    ]
    return np.asarray(np.reshape(hulls, (-1, 4)) + size * np.array([-0.5, -0.2, 0.5, 0.2]))
