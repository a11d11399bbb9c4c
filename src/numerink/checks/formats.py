"""Reading a cell as a person does, by the others in its column.

Those tell what the column holds: words or numbers, how many decimals, signs, leading zeros and
roughly what size. A reading that is unlike them is less likely, though never impossible.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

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
RARE_SHARE = 0.06
LEAST_SPREAD = 0.15  # Of sizes, in powers of ten.
WORDS_SHARE = 0.7
LIKELY = 0.6
TELLING = 4  # A number stands out by these first traits of its shape. People vary the others.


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
    body = bare.lstrip("+-")
    decimals = re.search(r"[.,](\d+)$", body)
    start = re.match(r"0(?=\d)|[.,]|", body)
    return Shape(
        decimals=len(decimals[1]) if decimals else 0,
        is_negative=bare.startswith("-"),
        is_closed=bare != text.rstrip(".,"),
        joints=re.sub(r"[\d½]|[.,](?=\d+$)", "", body).replace(",", "."),
        start=start[0].replace(",", ".") if start else "",
        separator=body[-4] if is_ambiguous(bare) else "",
    )


class Peers:
    """The cells of one column. What it says of each leaves that cell's own evidence out."""

    def __init__(self, cells: Sequence[Candidates]) -> None:
        self._cells = cells
        self._own = [_traits_in(candidates) for candidates in cells]
        self._counts = [sum(each, Counter[object]()) for each in zip(*self._own, strict=True)]
        likely = [text for text, p in (merged(own)[0] for own in cells) if p > LIKELY]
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
        candidates, others = self._cells[place], self._others(place)
        clear, probability = merged(candidates)[0]
        if self.are_words:
            return candidates if probability > CLEAR else [Candidate(UNKNOWN, 1)]
        fits = {text: self._fit(text, others) for text, _ in candidates if has_digits(text)}
        best = max(fits.values(), default=1)
        fits = {text: max(fit / best, LEAST_FIT) for text, fit in fits.items()}
        # A habit tells one number from another, and says less about whether this is one at all.
        other_ink = 1 if others[0].total() < FEWEST_PEERS else 0.5
        after = weighed(candidates, lambda text: fits.get(text, other_ink))
        is_changed = normalised(merged(after)[0].text) != normalised(clear)
        return candidates if is_changed and probability > CLEAR else after

    def flags(self, place: int, text: str) -> list[Flag]:
        """Doubt a number that is written as hardly any other is, where those agree."""
        if self.are_words:
            return [Flag(Doubt.AMONG_WORDS)]
        if HALF in text or not text.strip("0.,") or not self._numbers:
            return []
        for trait, counts in zip(shape_of(text)[:TELLING], self._others(place), strict=False):
            total = counts.total()
            is_uniform = total >= FEWEST_PEERS and max(counts.values()) > 0.8 * total
            if is_uniform and counts[trait] < min(RARE_SHARE * total, 1.5):
                return [Flag(Doubt.STANDS_OUT, self._usual)]
        return []

    @cached_property
    def _usual(self) -> str:
        return max(self._numbers, key=lambda text: self._fit(text, self._counts))

    def _others(self, place: int) -> list[Counter[object]]:
        return [counts - own for counts, own in zip(self._counts, self._own[place], strict=True)]

    def _fit(self, text: str, counts: list[Counter[object]]) -> float:
        fit = math.prod(
            (seen[trait] + BENEFIT_OF_DOUBT) / (max(seen.values(), default=0) + BENEFIT_OF_DOUBT)
            for trait, seen in zip(shape_of(text), counts, strict=True)
        )
        if self._size is not None and (size := _size_of(text)) is not None:
            fit *= max(0.1, 1 / (1 + ((size - self._size) / (3 * self._spread)) ** 4))
        return fit


def _traits_in(candidates: Candidates) -> list[Counter[object]]:
    """Count each trait of a cell's number by its probability."""
    counts: list[Counter[object]] = [Counter() for _ in Shape._fields]
    for text, probability in candidates:
        if has_digits(text) and STRUCK not in text:
            for seen, trait in zip(counts, shape_of(text), strict=True):
                seen[trait] += probability  # type: ignore[assignment]
    return counts


@lru_cache(maxsize=2**16)
def _size_of(text: str) -> float | None:
    """Return the logarithm of a number, or None for what has none."""
    values = meanings(text).values()
    return math.log10(min(map(abs, values))) if any(values) else None
