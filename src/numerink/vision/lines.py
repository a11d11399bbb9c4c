"""Gathering marks into lines of writing, and lines into numbers."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from numerink.vision.ink import Array
from numerink.vision.marks import Marks
from numerink.vision.patches import SMALLEST_WRITING, Mask

# Distances are in heights of the writing.
FURTHEST_NEIGHBOUR = 3.5
ALWAYS_A_BREAK = 2.4
USUALLY_A_BREAK = 1.7
SPACED = 0.35
NEVER_A_BREAK = 0.5
ODD_SIZE = 0.4  # A lone mark this much smaller or larger than the rest may be anything.
CLUTTER = 1.6  # Anything longer that is not shaped like writing stays out of the lines.
NARROWEST_DIGIT = 0.4  # A 1 is given this much room, so that the gaps beside it do not look wide.

UNEVEN = "may be two numbers"

Members: TypeAlias = NDArray[np.intp]


@dataclass(frozen=True)
class Word:
    """Marks that are read together."""

    members: Members
    box: Array
    size: float
    """The height of its characters."""
    characters: int = 0
    """How many stand apart in it."""
    doubt: str | None = None


def find_rows(marks: Marks) -> list[list[Word]]:
    """Words in reading order."""
    is_clutter = ~marks.look_written & (marks.sides.max(axis=1, initial=0) > CLUTTER * marks.size)
    is_clutter &= (marks.sides[:, 1] > CLUTTER * marks.size) | (
        marks.sides[:, 0] > 8 * marks.sides[:, 1]
    )
    lines = _lines(marks, ~is_clutter)
    gaps = [_gaps(marks, line)[1] for line in lines]
    every_gap = np.concatenate([[], *gaps])
    page_gap = float(np.quantile(every_gap, 0.3)) if len(every_gap) >= 6 else None
    clutter = [
        [
            Word(
                np.array([mark]),
                marks.boxes[mark],
                marks.sides[mark, 1],
                doubt="is not shaped like writing",
            )
        ]
        for mark in np.flatnonzero(is_clutter & (marks.sides[:, 1] > marks.size / 2))
    ]
    return _rows([_words(marks, line, page_gap) for line in lines] + clutter)


def _lines(marks: Marks, among: Mask) -> list[Members]:
    """Chains of characters, each with the dots, dashes and loose strokes that lie beside it."""
    boxes, (widths, heights) = marks.boxes, marks.sides.T
    is_body = among & (marks.look_written | (heights >= max(SMALLEST_WRITING, 0.3 * marks.size)))
    line_of = np.where(is_body, np.arange(len(marks)), -1)
    taken = np.zeros(len(marks), bool)
    # Tall marks first: a stroke beside a character belongs to it, and leads no line of its own.
    for mark in np.argsort(-heights):
        if line_of[mark] >= 0:
            apart = np.maximum(boxes[:, :2] - boxes[mark, 2:], boxes[mark, :2] - boxes[:, 2:])
            beside = (apart[:, 0] < 0.6 * heights[mark]) & (apart[:, 1] < 0.12 * heights[mark])
            if heights[mark] < 2.2 * marks.size:
                line_of[beside & (heights < 0.55 * heights[mark])] = -1

    bodies = np.flatnonzero(line_of >= 0)
    bodies = bodies[np.argsort(marks.centres[bodies, 0])]
    for place, mark in enumerate(bodies):
        before = bodies[:place][~taken[bodies[:place]]]
        tall = np.maximum(heights[before], heights[mark])
        short = np.minimum(heights[before], heights[mark])
        overlap = np.minimum(boxes[before, 3], boxes[mark, 3]) - np.maximum(
            boxes[before, 1], boxes[mark, 1]
        )
        gap = boxes[mark, 0] - boxes[before, 2]
        near = (
            (overlap > np.where(gap < tall, 0.2, 0.4) * short)
            & (tall < 2.6 * short)
            & (gap < FURTHEST_NEIGHBOUR * tall)
        )
        if near.any():
            cost = np.maximum(gap, 0) / tall + 2 * (1 - overlap / short)
            neighbour = before[near][cost[near].argmin()]
            line_of[mark], taken[neighbour] = line_of[neighbour], True

    for mark in np.flatnonzero(among & (line_of < 0)) if len(bodies) else ():
        apart = np.maximum(boxes[bodies, :2] - boxes[mark, 2:], boxes[mark, :2] - boxes[bodies, 2:])
        distance = (np.maximum(apart, 0) / heights[bodies, None] / [0.8, 0.3]).max(axis=1)
        if distance.min() < 1 and widths[mark] < 2.5 * heights[bodies[distance.argmin()]]:
            line_of[mark] = line_of[bodies[distance.argmin()]]
    lines = [np.flatnonzero(line_of == line) for line in np.unique(line_of[line_of >= 0])]
    return _without_pieces(marks, lines)


def _without_pieces(marks: Marks, lines: list[Members]) -> list[Members]:
    """Join short lines to those that they lie in: the halves of a broken digit start two."""
    whole: list[Members] = []
    for line in sorted(lines, key=len, reverse=True):
        box = _box(marks, line)
        for place, other in enumerate(whole if len(line) <= 3 else ()):
            own = marks.boxes[other]
            size = max(_size(marks, other), _size(marks, line), marks.size)
            near = own[np.maximum(own[:, 0] - box[2], box[0] - own[:, 2]) < 0.25 * size]
            if (
                len(near)
                and max(near[:, 3].max(), box[3]) - min(near[:, 1].min(), box[1]) < 1.45 * size
            ):
                whole[place] = np.concatenate([other, line])
                break
        else:
            whole.append(line)
    return whole


def _gaps(marks: Marks, line: Members) -> tuple[list[Members], Array]:
    """A line's clusters of marks from left to right, and the gaps between them."""
    size = _size(marks, line)
    line = line[np.argsort(marks.boxes[line, 0])]
    width, height = marks.sides[line].T
    room = np.maximum(NARROWEST_DIGIT * size - width, 0) / 2 * (height > size / 2)
    lefts, rights = marks.boxes[line, 0] - room, np.maximum.accumulate(marks.boxes[line, 2] + room)
    gaps = (lefts[1:] - rights[:-1]) / size
    parted = gaps > -0.15
    return np.split(line, np.flatnonzero(parted) + 1), np.maximum(gaps[parted], 0)


def _words(marks: Marks, line: Members, page_gap: float | None) -> list[Word]:
    """Break a line at the gaps that are much wider than its usual one."""
    clusters, gaps = _gaps(marks, line)
    usual = float(np.quantile(gaps, 0.3)) if len(gaps) else 0.0
    if page_gap is not None:
        usual = min(usual, page_gap + 0.25)
    limit = float(np.clip(1.9 * usual + 0.3, NEVER_A_BREAK, USUALLY_A_BREAK))
    # Where all digits stand apart, their gaps vary more.
    if len(gaps) >= 3 and min(usual, usual if page_gap is None else page_gap) > SPACED:
        limit = max(limit, min(2 * float(np.median(gaps)), ALWAYS_A_BREAK))
    words = []
    for places in np.split(np.arange(len(clusters)), np.flatnonzero(gaps > limit) + 1):
        members = np.concatenate([clusters[place] for place in places])
        own_size = _size(marks, members)
        tall = [marks.sides[clusters[place], 1].max() > 0.65 * own_size for place in places]
        is_odd = not ODD_SIZE < own_size / marks.size < 1 / ODD_SIZE and len(members) <= 2
        doubt = "is not the size of the writing around it" if is_odd else None
        inner = np.sort(gaps[places[:-1]])
        if len(inner) > 1 and inner[-1] > max(0.7 * limit, 2 * np.quantile(inner, 0.3) + 0.1):
            doubt = UNEVEN
        box = _box(marks, members)
        at_side, at_end = (box[:2] <= 0) | (box[2:] >= marks.labels.shape[::-1])
        is_lone, is_low = len(members) == 1, own_size < 0.75 * marks.size
        if (at_side and is_lone) or (at_end and (is_lone or is_low)):
            doubt = "is cut by the edge of the picture"
        words.append(Word(members, box, own_size, int(sum(tall)), doubt))
    size = _size(marks, line)
    return [word for word in words if (word.box[2:] - word.box[:2]).max() > 0.3 * size]


def _rows(lines: list[list[Word]]) -> list[list[Word]]:
    """Lines that go on from each other at the same level are one row."""
    rows: list[list[Word]] = []
    for line in sorted(filter(None, lines), key=lambda line: line[0].box[0]):
        first = line[0]

        def offset(row: list[Word], first: Word = first) -> float:
            if row[-1].box[2] > first.box[0]:
                return np.inf
            return abs(_level(row[-1]) - _level(first)) / max(row[-1].size, first.size)

        closest = min(rows, key=offset, default=None)
        if closest and offset(closest) < 0.8:
            closest += line
        else:
            rows.append(list(line))
    return sorted(rows, key=lambda row: float(np.mean([_level(word) for word in row])))


def _level(word: Word) -> float:
    return float(word.box[1] + word.box[3]) / 2


def _box(marks: Marks, members: Members) -> Array:
    boxes = marks.boxes[members]
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _size(marks: Marks, members: Members) -> float:
    heights = marks.sides[members, 1]
    return float(np.median(heights[heights >= heights.max() / 2]))
