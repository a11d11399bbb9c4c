"""One sum or product among some cells, and what it says about each of their readings.

Amounts are whole millionths, so that they add exactly and quickly.
"""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import NamedTuple, TypeAlias

from numerink.checks.candidates import Candidates
from numerink.checks.rules import shown
from numerink.numbers import has_digits, meanings, number_alone

Chances: TypeAlias = dict[int, float]
"""The probability of each amount that a cell may be. What they leave is that of any other."""

ONE = 10**6
HALF_A_CENT = ONE // 200
LEAST_CHANCE = 0.001
MOST_SUBTOTALS = 48  # Only the likeliest are followed, so a long sum takes no longer per cell.


class Equation(NamedTuple):
    """A sum or a product of cells, which are known by their places in a table or a form's row."""

    terms: tuple[int, ...]
    result: int
    is_product: bool = False

    @property
    def places(self) -> tuple[int, ...]:
        return *self.terms, self.result

    def expected(self, amounts: Sequence[int]) -> int:
        """Return what the terms come to."""
        terms = [amounts[place] for place in self.terms]
        return prod(terms) // ONE if self.is_product else sum(terms)

    def holds(self, amounts: Sequence[int]) -> bool:
        off = abs(self.expected(amounts) - amounts[self.result])
        return off <= (HALF_A_CENT if self.is_product else 0)

    def chance(self, chances: Sequence[Chances]) -> float:
        """Return the probability that it holds on the paper, given each of its cells' chances."""
        *terms, result = chances
        if self.is_product:
            return sum(prod(p for _, p in way) for way in _ways_to_multiply(chances))
        least, most = (sum(end(own, default=0) for own in terms) for end in (min, max))
        if not any(least <= amount <= most for amount in result):  # Most guessed sums end here.
            return 0
        *_, totals = accumulate(sorted(terms, key=len), _added)
        return sum(p * totals.get(amount, 0) for amount, p in result.items())

    def support(self, chances: Sequence[Chances]) -> list[Chances]:
        """Return, for each amount of each cell, the probability that the others make it hold."""
        if self.is_product:
            support = [dict.fromkeys(own, 0.0) for own in chances]
            for way in _ways_to_multiply(chances):
                for own, (amount, chance) in zip(support, way, strict=True):
                    own[amount] += prod(p for _, p in way) / chance
            return support
        signs = [*[1] * len(self.terms), -1]  # With the total negated, they add up to 0.
        signed = [{s * a: p for a, p in own.items()} for s, own in zip(signs, chances, strict=True)]
        before = accumulate(signed[:-1], _added, initial={0: 1.0})
        after = list(accumulate(reversed(signed[1:]), _added, initial={0: 1.0}))
        return [
            {a: sum(p * right.get(-sign * a - b, 0) for b, p in left.items()) for a in own}
            for sign, own, left, right in zip(signs, chances, before, reversed(after), strict=True)
        ]


@lru_cache(maxsize=2**16)
def amount_of(text: str, separator: str) -> int | None:
    """Return what a text adds: nothing for a blank, a dash or words, and None for a date.

    `separator` is the one that starts the decimals in a text like `1,250`.
    """
    if not has_digits(text):
        return 0
    values = meanings(number_alone(text))
    if not values:
        return None
    return round(ONE * Decimal(str(values.get(separator, min(values.values())))))


def text_of(amount: int) -> str:
    return shown(Decimal(amount) / ONE)


def chances_of(candidates: Candidates, separator: str) -> Chances:
    chances: Chances = defaultdict(float)
    for text, probability in candidates:
        if probability >= LEAST_CHANCE and (amount := amount_of(text, separator)) is not None:
            chances[amount] += probability
    return dict(chances)


def _added(first: Chances, second: Chances) -> Chances:
    together: Chances = {}
    for b, q in second.items():
        for a, p in first.items():
            total = a + b
            together[total] = together.get(total, 0.0) + p * q
    if len(together) <= MOST_SUBTOTALS:
        return together
    likeliest = sorted(together, key=together.__getitem__, reverse=True)[:MOST_SUBTOTALS]
    return {total: together[total] for total in likeliest}


def _ways_to_multiply(chances: Sequence[Chances]) -> list[tuple[tuple[int, float], ...]]:
    # A bill rounds to the cent.
    ways = product(*(own.items() for own in chances))
    return [way for way in ways if abs(way[0][0] * way[1][0] // ONE - way[2][0]) <= HALF_A_CENT]
