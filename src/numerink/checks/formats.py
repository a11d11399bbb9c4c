"""Reading a cell as a person does, by the others in its column.

Those tell what the column holds: words or numbers, how many decimals, signs, leading zeros and
roughly what size. A reading that is unlike them is less likely, though never impossible.
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import median
from typing import TypeAlias

from numerink.checks.candidates import Candidates, chance_of_number, merged, weighed
from numerink.checks.shapes import Shape, shape_of, shapes_in, size_of
from numerink.checks.values import value_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import (
    HALF,
    UNKNOWN,
    as_decimal,
    has_digits,
    normalised,
    number_alone,
)
from numerink.page import Candidate, Value

CLEAR = 0.97  # No column changes a reading as likely as this.
LEAST_FIT = 0.005
BENEFIT_OF_DOUBT = 0.3  # Every trait counts as seen this often.
FEWEST_PEERS = 4  # With fewer, nothing stands out and no size is usual.
RARE_SHARE, RARE_COUNT = 0.15, 2.5  # A trait that is seen less than both is rare.
LEAST_SPREAD = 0.15  # Of sizes, in powers of ten.
FEWEST_WORDS, WORDS_SHARE = 3, 0.7
NO_WORD = 0.9  # What is likelier than this to be a number stays one among words.
LIKELY = 0.6
DECIMALS = "decimals"
# A number stands out by these traits of its shape. People vary the others.
TELLING = DECIMALS, "is_negative", "is_closed", "joints"

Counts: TypeAlias = dict[str, dict[object, float]]
"""For each trait, how often each kind is seen, counting candidates by their probabilities."""


class Peers:
    """The cells of one column. What it says of each leaves that cell's own evidence out."""

    def __init__(self, cells: Sequence[Candidates], likeliest: Sequence[Candidate]) -> None:
        """Take each cell's candidates, and the first of them once they are merged."""
        self._cells, self._likeliest = cells, likeliest
        likely = [text for text, p in likeliest if p > LIKELY]
        self._numbers = [text for text in likely if has_digits(text)]
        sizes = [size for text in self._numbers if (size := size_of(text)) is not None]
        self._size = median(sizes) if len(sizes) > FEWEST_PEERS else None
        deviations = [abs(size - (self._size or 0)) for size in sizes]
        self._spread = max(LEAST_SPREAD, 1.5 * median(deviations or [0]))
        words = sum(normalised(text) == UNKNOWN for text in likely)
        # A number counts even if it is unclear which.
        numbers = sum(sum(p for t, p in own if has_digits(t)) > LIKELY for own in cells)
        self.are_words = words >= max(FEWEST_WORDS, WORDS_SHARE * (words + numbers))

    @property
    def agreement(self) -> tuple[int, int]:
        """How many of its numbers are like an earlier one, and how many could be."""
        kinds = {(shape_of(text).decimals, round(size_of(text) or 0)) for text in self._numbers}
        return len(self._numbers) - len(kinds), max(0, len(self._numbers) - 1)

    def weighed(self, place: int) -> Candidates:
        """Return a cell's candidates in the light of the others."""
        candidates = self._cells[place]
        if self.are_words:
            is_kept = self._likeliest[place].probability > CLEAR or not self.is_word(place)
            return candidates if is_kept else [Candidate(UNKNOWN, 1)]
        others = self._others[place]
        fits = {text: self._fit(text, others) for text, _ in candidates if has_digits(text)}
        best = max(fits.values(), default=1)
        fits = {text: max(fit / best, LEAST_FIT) for text, fit in fits.items()}
        # A habit tells one number from another, and says less about whether this is one at all.
        other_ink = 1 if sum(others[DECIMALS].values()) < FEWEST_PEERS else 0.5
        after = weighed(candidates, lambda text: fits.get(text, other_ink))
        return candidates if _changes_what_is_clear(candidates, after) else after

    def unless_overturned(self, place: int, value: Value) -> Value:
        """Restore, for review, a clear number that its column and a sum or a rule have changed."""
        text, probability = self._likeliest[place]
        if probability <= CLEAR or not value.text or _is_same(value.text, text):
            return value
        own = value_of(self._cells[place])
        return own.flagged(Flag(Doubt.OVERRULED, value.text))

    def is_word(self, place: int) -> bool:
        """Tell whether a cell is taken for a word because it stands among words."""
        return self.are_words and chance_of_number(self._cells[place]) <= NO_WORD

    def flags(self, place: int, text: str) -> list[Flag]:
        """Doubt a number that is written as hardly any other is, where those agree."""
        if self.are_words:
            return [Flag(Doubt.AMONG_WORDS)]
        if not self._numbers:
            return []
        decimals = self._others[place][DECIMALS]
        # Among whole numbers, a leading point is more often where the pen came down.
        if shape_of(text).start == "." and decimals.get(0, 0) > max(1, sum(decimals.values()) / 2):
            return [Flag(Doubt.STANDS_OUT, self._usual)]
        if not text.strip("0.,"):
            return []
        for name in TELLING[HALF in text :]:  # A ½ is at home with any number of decimals.
            trait, counts = getattr(shape_of(text), name), self._others[place][name]
            total = sum(counts.values())
            is_uniform = total >= FEWEST_PEERS and max(counts.values()) > 0.8 * total
            if is_uniform and counts.get(trait, 0) < min(RARE_SHARE * total, RARE_COUNT):
                return [Flag(Doubt.STANDS_OUT, self._usual)]
        return []

    @cached_property
    def _usual(self) -> str:
        return max(self._numbers, key=lambda text: self._fit(text, self._counts))

    @cached_property
    def _shapes(self) -> list[dict[Shape, float]]:
        return [shapes_in(candidates) for candidates in self._cells]

    @cached_property
    def _counts(self) -> Counts:
        counts: Counts = {name: {} for name in Shape._fields}
        for shapes in self._shapes:
            _count(shapes, counts, 1)
        return counts

    @cached_property
    def _others(self) -> list[Counts]:
        """The counts without each cell in turn."""
        return [
            _count(own, {name: seen.copy() for name, seen in self._counts.items()}, -1)
            for own in self._shapes
        ]

    def _fit(self, text: str, counts: Counts) -> float:
        """Return how well a number fits, on a scale that holds only for these counts."""
        seen = {
            name: counts[name].get(kind, 0)
            for name, kind in zip(counts, shape_of(text), strict=True)
        }
        if HALF in text:  # It is as much at home among whole numbers as among decimals.
            seen[DECIMALS] = max(seen[DECIMALS], counts[DECIMALS].get(0, 0))
        fit = math.prod([count + BENEFIT_OF_DOUBT for count in seen.values()])
        if self._size is not None and (size := size_of(text)) is not None:
            fit *= max(0.1, 1 / (1 + ((size - self._size) / (3 * self._spread)) ** 4))
        return fit


def _changes_what_is_clear(before: Candidates, after: Candidates) -> bool:
    """Tell whether a clear number, or a clear way of writing it, is no longer the likeliest."""
    if after[0].text == before[0].text:
        return False
    for key in normalised, str:
        text, probability = merged(before, key)[0]
        if probability > CLEAR and key(merged(after, key)[0].text) != key(text):
            return True
    return False


@lru_cache(maxsize=2**16)
def _is_same(first: str, second: str) -> bool:
    return (
        len({normalised(as_decimal(number_alone(text).strip())) for text in (first, second)}) == 1
    )


def _count(shapes: dict[Shape, float], counts: Counts, sign: int) -> Counts:
    """Add the traits of some shapes to the counts, or take them away, and return the counts."""
    for shape, probability in shapes.items():
        for seen, trait in zip(counts.values(), shape, strict=True):
            seen[trait] = seen.get(trait, 0) + sign * probability
    return counts
