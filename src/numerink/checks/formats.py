"""Reading a cell as a person does, by the others in its column.

Those tell what the column holds: words or numbers, how many decimals, signs, leading zeros and
roughly what size. A reading that is unlike them is less likely, though never impossible.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple, TypeAlias

from numerink.checks.candidates import Candidates, merged, weighed
from numerink.doubts import Doubt, Flag
from numerink.numbers import (
    HALF,
    STRUCK,
    UNKNOWN,
    has_digits,
    is_ambiguous,
    meanings,
    normalised,
    without_closing,
)
from numerink.page import Candidate

CLEAR = 0.97  # No column changes a reading as likely as this.
LEAST_FIT = 0.005
BENEFIT_OF_DOUBT = 0.3  # Every trait counts as seen this often.
FEWEST_PEERS = 4  # With fewer, nothing stands out and no size is usual.
RARE_SHARE, MOST_RARE = 0.15, 2.5
LEAST_SPREAD = 0.15  # Of sizes, in powers of ten.
WORDS_SHARE = 0.7
LIKELY = 0.6
TELLING = 4  # A number stands out by these first traits of its shape. People vary the others.

Tally: TypeAlias = dict[object, float]
"""How often each kind of one trait is seen, counting candidates by their probabilities."""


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
    bare = without_closing(text)
    body = re.sub(f"^{HALF}", f"0{HALF}", bare.lstrip("+-")).replace(HALF, ".5")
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


class Peers:
    """The cells of one column. What it says of each leaves that cell's own evidence out."""

    def __init__(self, cells: Sequence[Candidates], likeliest: Sequence[Candidate]) -> None:
        """Take each cell's candidates, and the first of them once they are merged."""
        self._cells, self._likeliest = cells, likeliest
        likely = [text for text, p in likeliest if p > LIKELY]
        self._numbers = [text for text in likely if has_digits(text)]
        sizes = [size for text in self._numbers if (size := _size_of(text)) is not None]
        self._size = median(sizes) if len(sizes) > FEWEST_PEERS else None
        deviations = [abs(size - (self._size or 0)) for size in sizes]
        self._spread = max(LEAST_SPREAD, 1.5 * median(deviations or [0]))
        words = sum(normalised(text) == UNKNOWN for text in likely)
        self.are_words = words >= max(3, WORDS_SHARE * (words + len(self._numbers)))

    @property
    def agreement(self) -> tuple[int, int]:
        """How many of its numbers are like an earlier one, and how many could be."""
        kinds = {(shape_of(text).decimals, round(_size_of(text) or 0)) for text in self._numbers}
        return len(self._numbers) - len(kinds), max(0, len(self._numbers) - 1)

    def weighed(self, place: int) -> Candidates:
        """Return a cell's candidates in the light of the others."""
        candidates, (clear, probability) = self._cells[place], self._likeliest[place]
        if self.are_words:
            return candidates if probability > CLEAR else [Candidate(UNKNOWN, 1)]
        others = self._others[place]
        fits = {text: self._fit(text, others) for text, _ in candidates if has_digits(text)}
        best = max(fits.values(), default=1)
        fits = {text: max(fit / best, LEAST_FIT) for text, fit in fits.items()}
        # A habit tells one number from another, and says less about whether this is one at all.
        other_ink = 1 if sum(others[0].values()) < FEWEST_PEERS else 0.5
        after = weighed(candidates, lambda text: fits.get(text, other_ink))
        is_changed = probability > CLEAR and normalised(merged(after)[0].text) != normalised(clear)
        return candidates if is_changed else after

    def flags(self, place: int, text: str) -> list[Flag]:
        """Doubt a number that is written as hardly any other is, where those agree."""
        if self.are_words:
            return [Flag(Doubt.AMONG_WORDS)]
        if HALF in text or not self._numbers:
            return []
        decimals = self._others[place][0]
        # Among whole numbers, a leading point is more often where the pen came down.
        if shape_of(text).start == "." and decimals.get(0, 0) > max(1, sum(decimals.values()) / 2):
            return [Flag(Doubt.STANDS_OUT, self._usual)]
        if not text.strip("0.,"):
            return []
        for trait, counts in zip(shape_of(text)[:TELLING], self._others[place], strict=False):
            total = sum(counts.values())
            is_uniform = total >= FEWEST_PEERS and max(counts.values()) > 0.8 * total
            if is_uniform and counts.get(trait, 0) < min(RARE_SHARE * total, MOST_RARE):
                return [Flag(Doubt.STANDS_OUT, self._usual)]
        return []

    @cached_property
    def _usual(self) -> str:
        return max(self._numbers, key=lambda text: self._fit(text, self._counts))

    @cached_property
    def _shapes(self) -> list[dict[Shape, float]]:
        return [_shapes_in(candidates) for candidates in self._cells]

    @cached_property
    def _counts(self) -> list[Tally]:
        counts: list[Tally] = [{} for _ in Shape._fields]
        for shapes in self._shapes:
            _count(shapes, counts, 1)
        return counts

    @cached_property
    def _others(self) -> list[list[Tally]]:
        """The counts without each cell in turn."""
        return [_count(own, [seen.copy() for seen in self._counts], -1) for own in self._shapes]

    def _fit(self, text: str, counts: list[Tally]) -> float:
        """Return how well a number fits, on a scale that holds only for these counts."""
        seen = [tally.get(trait, 0) for trait, tally in zip(shape_of(text), counts, strict=True)]
        if HALF in text:  # It is as much at home among whole numbers as among decimals.
            seen[0] = max(seen[0], counts[0].get(0, 0))
        fit = math.prod([count + BENEFIT_OF_DOUBT for count in seen])
        if self._size is not None and (size := _size_of(text)) is not None:
            fit *= max(0.1, 1 / (1 + ((size - self._size) / (3 * self._spread)) ** 4))
        return fit


def _shapes_in(candidates: Candidates) -> dict[Shape, float]:
    """Return the probability of each shape that a cell's number may have."""
    shapes: dict[Shape, float] = defaultdict(float)
    for text, probability in candidates:
        if has_digits(text) and STRUCK not in text:
            shapes[shape_of(text)] += probability
    return shapes


def _count(shapes: dict[Shape, float], counts: list[Tally], sign: int) -> list[Tally]:
    """Add the traits of some shapes to the counts, or take them away, and return the counts."""
    for shape, probability in shapes.items():
        for seen, trait in zip(counts, shape, strict=True):
            seen[trait] = seen.get(trait, 0) + sign * probability
    return counts


@lru_cache(maxsize=2**16)
def _size_of(text: str) -> float | None:
    """Return the logarithm of a number, or None for what has none."""
    values = meanings(text).values()
    return math.log10(min(map(abs, values))) if any(values) else None
