"""Naming fields by the print beside them."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from numerink.forms.areas import nearest_beside, overlaps, share_within
from numerink.forms.template import Template
from numerink.vision.boxes import (
    CONFIDENCE,
    HANDWRITTEN,
    X,
    Y,
    bounds,
    components,
    hull,
    is_one_digit,
    overlapping,
)
from numerink.vision.ink import Array
from numerink.vision.layout.ruling import END, LEVEL, START

LONGEST_NAME = 60
# In heights of the print: the widest gap between the lines of one label, and between its words.
LEADING, WORD_GAP = 1.3, 0.8
# In heights of the writing: how far a caption stands under its field, and a heading over its first.
FARTHEST_CAPTION, FARTHEST_HEADING = 0.7, 4


def names_of(fields: Array, blank: Template, read: Callable[[Array], list[str]]) -> list[str]:
    """Name each field by its row's label, its heading or caption, or both.

    `read` takes rectangles.
    """
    phrases, size = _phrases_on(blank, fields), blank.writing_height
    left = nearest_beside(fields, phrases, X)
    column = _headings_and_captions(fields, phrases, left, size)
    # A label in a tall cell may stand a little above or below its field.
    nearly = nearest_beside(fields + size * np.array([0, -1, 0, 1]), phrases, X)
    left = np.where((left < 0) & ~np.isin(nearly, [left, column]), nearly, left)

    wanted = sorted({*left.tolist(), *column.tolist()} - {-1})
    labels = {place: _lines_of_label(place, phrases, blank.rules[Y], wanted) for place in wanted}
    lines = sorted({line for label in labels.values() for line in label})
    texts = dict(zip(lines, read(phrases[lines]), strict=True))
    said = {place: _tidied(" ".join(texts[n] for n in label)) for place, label in labels.items()}
    pairs = [(said.get(a, ""), said.get(b, "")) for a, b in zip(left, column, strict=True)]
    rows = Counter(row for row, _ in pairs)
    names = [
        row if row and rows[row] == 1 else f"{row} {heading}".strip() or f"box{n}"
        for n, (row, heading) in enumerate(pairs, start=1)
    ]
    return _distinct(names)


def _phrases_on(blank: Template, fields: Array) -> Array:
    """Return the print outside the fields, with the words of each line joined.

    The detector is seldom sure of a lone letter, and that may be a label too.
    """
    boxes = blank.boxes[(blank.boxes[:, CONFIDENCE] > 0.5) & (blank.boxes[:, HANDWRITTEN] < 0.5)]
    letters = bounds(boxes[is_one_digit(boxes)])
    words = np.vstack([blank.phrases, letters[share_within(letters, fields).sum(axis=1) < 0.5]])
    heights = words[:, 3:] - words[:, 1:2]
    cores = words + heights * np.array([-WORD_GAP / 2, 0.35, WORD_GAP / 2, -0.35])
    first, second = overlapping(cores)
    level, start, end = blank.rules[X].T
    a, b = ((words[own, :2] + words[own, 2:]).T[..., None] / 2 for own in (first, second))
    is_walled = (((a[X] < level) != (b[X] < level)) & (start < a[Y]) & (a[Y] < end)).any(axis=1)
    lines = components(len(words), first[~is_walled], second[~is_walled])
    return np.reshape([hull(words[line]) for line in lines], (-1, 4))


def _headings_and_captions(fields: Array, phrases: Array, labels: Array, size: float) -> Array:
    """Return the phrase right under each field, or else that over its column; or else −1."""
    if not len(phrases):
        return labels
    gaps, above = -overlaps(fields, phrases)[..., Y], nearest_beside(fields, phrases, Y)
    below = nearest_beside(_upside_down(fields), _upside_down(phrases), Y)
    nearest = np.where(above[:, None] == np.arange(len(phrases)), gaps, np.inf).min(axis=0)
    found = np.where(nearest[above] < FARTHEST_HEADING * size, above, -1)
    # A phrase between two fields goes to the lower one, unless that has a caption of its own.
    taken = {-1, *labels.tolist()}
    for n in np.argsort(-fields[:, 1]):
        if below[n] not in taken and gaps[n, below[n]] < FARTHEST_CAPTION * size:
            found[n] = below[n]
        taken.add(found[n])
    return found


def _upside_down(rectangles: Array) -> Array:
    return -rectangles[:, [2, 3, 0, 1]]


def _lines_of_label(place: int, phrases: Array, rules: Array, taken: list[int]) -> list[int]:
    """Return a phrase with the lines over and under it, unless they are ruled off or `taken`."""
    (left, top, right, bottom), middles = phrases[place], phrases[:, 1::2].mean(axis=1)
    across, down = overlaps(phrases[[place]], phrases)[0].T
    levels = np.sort(rules[(rules[:, START] < right) & (rules[:, END] > left), LEVEL])
    bands = np.searchsorted(levels, middles)
    is_line = (across > 0) & (down > -LEADING * (bottom - top)) & (down < (bottom - top) / 2)
    is_line &= (bands == bands[place]) & ~np.isin(np.arange(len(phrases)), taken)
    return sorted([place, *np.flatnonzero(is_line).tolist()], key=lambda line: middles[line])


def _tidied(label: str) -> str:
    """Drop the number before a label, remarks in brackets, and its colon or dots."""
    bare = re.sub(r"^\W*\d+[.)]\s*(?=[^\W\d])|\([^)]*\s[^)]*\)?", "", label)
    words = "".join(filter(str.isprintable, bare)).split()
    return " ".join(words)[:LONGEST_NAME].strip(" :._…-*")


def _distinct(names: list[str]) -> list[str]:
    counts, taken = Counter(names), set(names)
    distinct = []
    for name in names:
        if counts[name] > 1:
            name = next(n for k in range(1, 2 * len(names)) if (n := f"{name} {k}") not in taken)
            taken.add(name)
        distinct.append(name)
    return distinct
