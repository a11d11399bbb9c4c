"""Naming fields by the print beside them."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from numerink.forms.areas import nearest_beside, overlaps
from numerink.vision.boxes import X, Y
from numerink.vision.ink import Array

LONGEST_NAME = 60


def names_of(fields: Array, phrases: Array, read: Callable[[Array], list[str]]) -> list[str]:
    """Name each field by its row's label, its column's heading or both. `read` takes rectangles."""
    nearest = np.array([nearest_beside(fields, phrases, axis) for axis in (X, Y)])
    wanted = np.unique(nearest[nearest >= 0]).tolist()
    labels = [_label_round(place, phrases) for place in wanted]
    texts = iter(read(phrases[np.concatenate([[], *labels]).astype(int)]))
    said = {
        n: _tidied(" ".join(next(texts) for _ in lines))
        for n, lines in zip(wanted, labels, strict=True)
    }
    pairs = [(said.get(left, ""), said.get(above, "")) for left, above in nearest.T.tolist()]
    rows = Counter(left for left, _ in pairs)
    names = [
        left if left and rows[left] == 1 else f"{left} {above}".strip() or f"box{n}"
        for n, (left, above) in enumerate(pairs, start=1)
    ]
    return _distinct(names)


def _label_round(place: int, phrases: Array) -> list[int]:
    """Return the lines of the label that a phrase is part of, from the top."""
    across, down = overlaps(phrases[[place]], phrases)[0].T
    height = phrases[place, 3] - phrases[place, 1]
    lines = np.flatnonzero((across > 0) & (down > -0.7 * height))
    return list(lines[np.argsort(phrases[lines, 1])])


def _tidied(label: str) -> str:
    """Drop the number before a label, a remark in brackets after it, and its colon or dots."""
    bare = re.sub(r"^\W*\d+[.)]\s*(?=[^\W\d])|(?<=\S)\s*[(（].*", "", label).strip(" :._…-*：")
    return "".join(filter(str.isprintable, bare))[:LONGEST_NAME].strip()


def _distinct(names: list[str]) -> list[str]:
    counts, taken = Counter(names), set(names)
    distinct = []
    for name in names:
        if counts[name] > 1:
            name = next(n for k in range(1, 2 * len(names)) if (n := f"{name} {k}") not in taken)
            taken.add(name)
        distinct.append(name)
    return distinct
