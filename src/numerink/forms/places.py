"""Which places of a blank form take numbers, to judge by a stack of its pages."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from numerink.forms.areas import (
    OUTWARDS,
    areas_of,
    corners_round,
    overlaps,
    regions_round,
    share_within,
)
from numerink.forms.rooms import LOWEST, WIDEST_DIGIT, rooms_on
from numerink.forms.template import Template
from numerink.vision.boxes import components, from_corners, hull, overlapping
from numerink.vision.ink import Array

NARROWEST, ROW_GAP = 2, 1.5  # In heights of the writing.
FEWEST_ALIKE = 3
RARE = 0.1  # Numbers on a smaller share of the pages may be anybody's jottings.


def places_for_numbers(blank: Template, numbers: Sequence[Array], words: Sequence[Array]) -> Array:
    """Return the fields of a form, given the rectangles of what is handwritten on each page.

    Without any numbers, every empty place is one.
    """
    size, phrases = blank.writing_height, blank.phrases
    rooms = rooms_on(blank)
    places = np.reshape([part for room in rooms for part in _bare(room, phrases, size)], (-1, 4))
    if not any(map(len, numbers)):
        return places[_is_whole(places, rooms)]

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
    inset = size * np.array([0.4, 0.25])
    joined = regions_round(widened, -inset) + np.r_[-inset, inset]
    return in_columns(
        areas_of(from_corners(corners_round(joined)), blank.rules, phrases, size), size
    )


def in_columns(fields: Array, size: float) -> Array:
    """Widen a field that is a digit box short of the others in its column.

    A cross or a 1 that most pages have there stays on the blank, and passes for print.
    """
    widened = fields.copy()
    for field, edge in product(widened, (0, 2)):
        column = fields[np.abs(fields[:, 2 - edge] - field[2 - edge]) < size / 2, edge]
        wider = field.copy()
        wider[edge] = np.median(column)
        is_usual = np.sum(np.abs(column - wider[edge]) < size / 2) >= FEWEST_ALIKE
        is_short = 0 < OUTWARDS[edge] * (wider[edge] - field[edge]) < WIDEST_DIGIT * size
        if is_usual and is_short and np.sum(share_within(fields, wider[None]) > 0.1) == 1:
            field[:] = wider
    return widened


def _round_its_numbers(field: Array, numbers: Array, size: float) -> Array:
    """Widen a field out of which most of its numbers run."""
    across, down = overlaps(field[None], numbers)[0].T
    own = numbers[(across > size) & (down > (numbers[:, 3] - numbers[:, 1]) / 2)]
    if len(own) < FEWEST_ALIKE:
        return field
    left, right = np.median(own[:, ::2], axis=0)
    return hull(np.array([field, [left, field[1], right, field[3]]]))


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
        if end - start > (NARROWEST if len(inside) else LOWEST) * size:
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
