"""Rows and columns that the writing itself shows, with nothing ruled."""

from collections.abc import Iterator

import numpy as np

from numerink.vision.boxes import (
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    X,
    Y,
    bounds,
    groups,
    is_one_digit,
    next_on_line,
    overlapping,
)
from numerink.vision.ink import Array

FEWEST_ROWS = 3  # Two lines may stand under each other by chance.
LEAST_FILLED = 0.5
WIDEST_LEADING = 5  # Heights of bare paper between the rows of one table.
DIGIT_SPACING = 1.5
WORD_SPACE = 0.5
DRIFT = 0.4  # How far a row or column follows its latest entry.


def lines_of(boxes: Array) -> list[Array]:
    """Group entries into lines from top to bottom, each from left to right.

    A line is followed from entry to entry, so it may climb or sag.
    """
    if not len(boxes):
        return []
    rectangles, pitch = bounds(boxes), _pitch(boxes)
    levels, ends, heights = np.full((3, len(boxes)), np.inf)
    line_of, count = np.empty(len(boxes), int), 0
    for entry in np.argsort(rectangles[:, 0]).tolist():
        (left, top, right, bottom), level = rectangles[entry], boxes[entry, Y]
        height = np.maximum(heights[:count], bottom - top)
        distance = np.abs(levels[:count] - level) / np.clip(pitch / 2, 0.55 * height, height)
        # What stands under a line's last entry starts another line.
        distance[ends[:count] > (left + right) / 2] *= 2
        if count and distance.min() < 1:
            line = int(distance.argmin())
            levels[line] += DRIFT * (level - levels[line])
        else:
            line, count = count, count + 1
            levels[line] = level
        line_of[entry], ends[line], heights[line] = (
            line,
            right,
            min(bottom - top, boxes[entry, HEIGHT]),
        )
    lines = [line[np.argsort(boxes[line, X])] for line in groups(line_of)]
    return sorted(lines, key=lambda line: float(np.median(boxes[line, Y])))


def _pitch(boxes: Array) -> float:
    """Return the usual distance from an entry to the one under it."""
    reach = bounds(boxes)
    reach[:, 3] += 3 * boxes[:, HEIGHT]
    first, second = overlapping(reach)
    steps = boxes[second, Y] - boxes[first, Y]
    nearest = np.full(len(boxes), np.inf)
    np.minimum.at(nearest, first[steps > 0], steps[steps > 0])
    return float(np.median(nearest[nearest < np.inf])) if (nearest < np.inf).any() else np.inf


def gutters(boxes: Array, rows: int) -> Array:
    """Return where upright strips of bare paper part the entries of so many rows into columns.

    A few entries, such as a title, may lie across one.
    """
    left, _, right, _ = bounds(boxes).T
    events = np.r_[left, right]
    order = np.argsort(events)
    places, depth = events[order], np.cumsum(np.where(order < len(boxes), 1, -1))[:-1]
    found, peak, valley = [], 0, 0
    for place, count in enumerate(depth.tolist()):
        is_deeper = (count, places[place] - places[place + 1]) < (
            depth[valley],
            places[valley] - places[valley + 1],
        )
        if count > 3 * depth[valley] and depth[valley] < min(peak / 3, rows / 4 + 0.5) and valley:
            found.append((places[valley] + places[valley + 1]) / 2)
            peak, valley = count, place
        elif count >= peak:
            peak, valley = count, place
        elif is_deeper:
            valley = place
    return np.array(found)


def aligned_blocks(boxes: Array, insist: bool) -> Iterator[Array]:
    """Yield the entries of each run of lines that keep to common columns."""
    lines, first = lines_of(boxes), 0
    while first < len(lines):
        rows, columns, taken = _run(boxes, lines[first:])
        while rows and len(rows[0]) < 2 <= len(rows[-1]):
            rows.pop(0)
        while not insist and rows and (boxes[rows[-1], NUMERIC] < 0.5).all():
            rows.pop()
        if rows and _is_tabular(boxes, rows, columns, insist):
            yield np.concatenate(rows)
            first += taken
        else:
            first += max(1, len(rows) - 2 * FEWEST_ROWS)


def _run(boxes: Array, lines: list[Array]) -> tuple[list[Array], int, int]:
    """Return the rows that start with the first line, their columns' count, and the lines used."""
    rows, columns, taken = [lines[0]], _spans(bounds(boxes[lines[0]])), 1
    for count, line in enumerate(lines[1:], 2):
        own, above = bounds(boxes[line]), bounds(boxes[rows[-1]])
        if np.median(own[:, 1]) - np.median(above[:, 3]) > WIDEST_LEADING * np.median(
            boxes[line, HEIGHT]
        ):
            break
        if (followed := _continued(columns, _spans(own))) is not None:
            rows, columns, taken = [*rows, line], followed, count
        elif len(line) > 1 or count > taken + 1:  # One stray entry does not end a table.
            break
    return rows, len(columns), taken


def _spans(line: Array) -> Array:
    """Return the left and right ends of a line's entries, with those that stand close as one."""
    left, top, right, bottom = line.T
    starts = np.flatnonzero(
        np.r_[True, left[1:] - right[:-1] > WORD_SPACE * np.median(bottom - top)]
    )
    return np.column_stack([left[starts], np.maximum.reduceat(right, starts)])


def _continued(columns: Array, spans: Array) -> Array | None:
    """Return the columns' ends after another line, or None if it does not keep to them."""
    shared = np.minimum(spans[:, None, 1], columns[:, 1]) - np.maximum(
        spans[:, None, 0], columns[:, 0]
    )
    meets = shared > 0.2 * np.minimum(np.diff(spans), np.diff(columns).T)
    is_single = meets.sum(axis=1) == 1
    clashes = (meets.sum(axis=1) > 1).sum() + (meets.sum(axis=0) > 1).sum()
    if clashes > 0.25 * max(len(spans), len(columns)) or is_single.sum() < 0.5 * min(
        len(spans), len(columns)
    ):
        return None
    followed, own = columns.copy(), shared.argmax(axis=1)[is_single]
    followed[own] += DRIFT * (spans[is_single] - columns[own])
    return np.vstack([followed, spans[~meets.any(axis=1)]])


def _usual_gap(boxes: Array) -> float:
    *_, gaps = next_on_line(boxes, 2 * DIGIT_SPACING)
    return float(np.median(gaps)) if len(gaps) > len(boxes) / 3 else np.inf


def _is_tabular(boxes: Array, rows: list[Array], columns: int, insist: bool) -> bool:
    full_rows, entries = sum(len(row) > 1 for row in rows), boxes[np.concatenate(rows)]
    if insist:
        return full_rows > 1
    numbers = entries[entries[:, NUMERIC] > 0.5]
    is_print = (numbers[:, HANDWRITTEN] < 0.5).all()
    is_filled = len(entries) >= LEAST_FILLED * len(rows) * columns or len(numbers) > 6 * FEWEST_ROWS
    # Evenly spaced digits stand in columns too, but are read along their line.
    is_spaced = is_one_digit(entries).mean() > 0.6 and _usual_gap(entries) < DIGIT_SPACING
    return bool(
        full_rows >= FEWEST_ROWS
        and not is_spaced
        and is_filled
        and len(numbers) >= len(entries) / (2.5 if is_print else 4)
    )
