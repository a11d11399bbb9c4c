"""Naming fields by the print beside them."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from numerink.forms.areas import nearest_beside, overlaps
from numerink.forms.template import Template
from numerink.vision.boxes import X, Y
from numerink.vision.ink import Array
from numerink.vision.layout.ruling import END, LEVEL, START

LONGEST_NAME = 60
LEADING = 1.3  # The widest gap between the lines of one label, in their heights.


def names_of(fields: Array, blank: Template, read: Callable[[Array], list[str]]) -> list[str]:
    """Name each field by its row's label, its column's heading or both. `read` takes rectangles."""
    phrases = blank.phrases
    left, above = (nearest_beside(fields, phrases, axis) for axis in (X, Y))
    # A label in a tall cell may stand a little above or below its field.
    taller = fields + blank.writing_height * np.array([0, -1, 0, 1])
    nearly = nearest_beside(taller, phrases, X)
    left = np.where((left < 0) & ~np.isin(nearly, [left, above]), nearly, left)

    wanted = sorted({*left.tolist(), *above.tolist()} - {-1})
    labels = {place: _lines_of_label(place, phrases, blank.rules[Y], left) for place in wanted}
    lines = sorted({line for label in labels.values() for line in label})
    texts = dict(zip(lines, read(phrases[lines]), strict=True))
    said = {place: _tidied(" ".join(texts[n] for n in label)) for place, label in labels.items()}
    pairs = [
        (said.get(row, ""), said.get(column, "")) for row, column in zip(left, above, strict=True)
    ]
    rows = Counter(row for row, _ in pairs)
    names = [
        row if row and rows[row] == 1 else f"{row} {column}".strip() or f"box{n}"
        for n, (row, column) in enumerate(pairs, start=1)
    ]
    return _distinct(names)


def _lines_of_label(place: int, phrases: Array, rules: Array, taken: Array) -> list[int]:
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
