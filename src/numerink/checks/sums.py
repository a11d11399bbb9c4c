"""What a sum says about the readings of its fields.

A sum is evidence, not law, since people add wrongly: readings that break it are only less likely.
Each sum tells each of its fields how likely the others are to make up the rest. Where sums share
fields, they hear of each other over a few rounds (belief propagation).
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from heapq import nlargest
from itertools import accumulate
from math import prod
from typing import TypeAlias

from numerink.checks.candidates import LEAST_PLAUSIBLE
from numerink.checks.rules import Rule, values_of
from numerink.numbers import has_digits
from numerink.page import Candidate

Chances: TypeAlias = dict[Decimal, float]
Weights: TypeAlias = dict[str, float]
"""For each text of a field, how well it fits, from `LEAST_PLAUSIBLE` to 1."""

ROUNDS = 3
MOST_SUBTOTALS = 200  # Only the likeliest are followed, so a long sum takes no longer per field.
NOTHING: Chances = {Decimal(0): 1.0}


def worth(text: str, marks: str = ".,") -> set[Decimal]:
    """A blank, a dash or a word adds nothing."""
    return values_of(text, marks) if has_digits(text) else {Decimal(0)}


def sum_of(parts: Sequence[str], mark: str) -> Decimal | None:
    """Return what some texts add up to under a decimal mark, unless one is no plain number."""
    values = [worth(part, mark) for part in parts]
    return sum(map(min, values), Decimal(0)) if all(values) else None


def weighed_by_sums(
    candidates: Mapping[str, Sequence[Candidate]],
    sums: Mapping[str, Sequence[str]],
    rules: Mapping[str, Rule | None],
) -> dict[str, Sequence[Candidate]]:
    """Each field's candidates, reordered by how well they let the totals equal their parts."""
    heard: dict[str, dict[str, Weights]] = defaultdict(dict)

    def chances_of(name: str, total: str) -> Chances:
        weights = [weights for source, weights in heard[name].items() if source != total]
        if rule := rules[name]:
            weights.append({t: 1 for t, _ in candidates[name] if not has_digits(t) or not rule(t)})
        chances: Chances = defaultdict(float)
        for text, probability in _weighed(candidates[name], weights):
            for value in worth(text):
                chances[-value if name == total else value] += probability
        return chances

    for _ in range(ROUNDS if len(sums) > 1 else 1):
        for total, parts in sums.items():
            names = [*parts, total]  # With the total negated, they add up to 0.
            terms = [chances_of(name, total) for name in names]
            before = accumulate(terms[:-1], _added, initial=NOTHING)
            after = list(accumulate(reversed(terms[1:]), _added, initial=NOTHING))
            for name, left, right in zip(names, before, reversed(after), strict=True):
                sign = 1 if name == total else -1
                heard[name][total] = {
                    text: _fit({sign * value for value in worth(text)}, left, right)
                    for text, _ in candidates[name]
                }
    return {
        name: _weighed(own, list(heard[name].values())) if name in heard else own
        for name, own in candidates.items()
    }


def _added(first: Chances, second: Chances) -> Chances:
    together: Chances = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            together[a + b] += p * q
    return dict(nlargest(MOST_SUBTOTALS, together.items(), key=lambda item: item[1]))


def _fit(needed: set[Decimal], left: Chances, right: Chances) -> float:
    chance = sum(p * right.get(value - a, 0) for value in needed for a, p in left.items())
    return LEAST_PLAUSIBLE + (1 - LEAST_PLAUSIBLE) * min(chance, 1)


def _weighed(candidates: Sequence[Candidate], weights: list[Weights]) -> list[Candidate]:
    """What was too unlikely to be listed keeps its share, as readings that do not fit."""
    weighed = [
        (text, probability * prod(each.get(text, LEAST_PLAUSIBLE) for each in weights))
        for text, probability in candidates
    ]
    unlisted = max(0, 1 - sum(p for _, p in candidates)) * LEAST_PLAUSIBLE ** len(weights)
    total = unlisted + sum(p for _, p in weighed) or 1
    return sorted((Candidate(t, p / total) for t, p in weighed), key=lambda c: -c.probability)
