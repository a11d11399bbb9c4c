"""How a number is written, and how large it is: what the cells of a column have in common."""

import math
import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from numerink.checks.candidates import Candidates
from numerink.numbers import (
    STRUCK,
    as_decimal,
    has_digits,
    is_ambiguous,
    meanings,
    number_alone,
    without_closing,
)


class Shape(NamedTuple):
    """How a number is written, whatever its digits."""

    decimals: int
    is_negative: bool
    is_closed: bool
    """Whether strokes follow it, as in `150.-`."""
    joints: str
    """What else is among its digits, as in a date."""
    start: str
    """`0` for `07`, `.` for `.7`, and otherwise empty."""
    separator: str
    """That of a number like `1,250`, where it matters."""


@lru_cache(maxsize=2**16)
def shape_of(text: str) -> Shape:
    text = number_alone(text)  # Brackets and letters are no habit that a column could overrule.
    bare = without_closing(text)
    body = as_decimal(bare.lstrip("+-"))
    decimals = re.search(r"[.,](\d+)$", body)
    start = re.match(r"0(?=\d)|[.,]|", body)
    return Shape(
        decimals=len(decimals[1]) if decimals else 0,
        is_negative=bare.startswith("-"),
        is_closed=bare != text.rstrip(".,"),
        joints=re.sub(r"\d|[.,](?=\d+$)", "", body).replace(",", "."),
        start=start[0].replace(",", ".") if start else "",
        separator=body[-4] if is_ambiguous(bare) else "",
    )


def shapes_in(candidates: Candidates) -> dict[Shape, float]:
    """Return the probability of each shape that a cell's number may have."""
    shapes: dict[Shape, float] = defaultdict(float)
    for text, probability in candidates:
        if has_digits(text) and STRUCK not in text:
            shapes[shape_of(text)] += probability
    return shapes


@lru_cache(maxsize=2**16)
def size_of(text: str) -> float | None:
    """Return the logarithm of a number, or None for what has none."""
    values = meanings(text).values()
    return math.log10(min(map(abs, values))) if any(values) else None
