"""Finding, with no rules given, the columns that are sums or products of others.

Rows that are sums of others are found in the same way, with the table turned on its side.
Guesses come from the likeliest readings alone, which is quick. Each is then weighed against chance
with all candidates, as a likelihood ratio, and must make up for the number of guesses like it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations
from math import gcd, inf, log, prod
from statistics import median
from typing import NamedTuple, TypeVar

from numerink.checks.equations import HALF_A_CENT, ONE, Chances, Equation

TRUSTED = log(100)  # The odds against chance that a relation needs.
LIKELY_SUM = log(30)
ADDS_RIGHTLY = 0.9  # The share of a real total's lines that the writer got right.
HOLDING_PER_FAILING, CLEAR_FAILURE = 2, 0.25
HOPELESS = -8
WIDEST_GAP = 2  # Other columns of numbers between a run and its total.
REACH = 5  # How far from their result two scattered terms may lie.
MOST_LINES = 40  # More tell no more.
MOST_GUESSES = 60
NEAR = 0.1
LAST_COLUMNS = 4  # A total of all before it is so usual there that it is always weighed.
LEVELS = 3  # Totals, totals of totals, and theirs.

T = TypeVar("T")


class Relation(NamedTuple):
    """A sum or a product of columns, which gives an equation in each line."""

    terms: tuple[int, ...]
    result: int
    is_product: bool = False


@dataclass(frozen=True)
class Grid:
    lines: Sequence[Sequence[int | None]]
    """The place of the cell in each column of each line, where one starts."""
    amounts: Sequence[int]
    """The likeliest one at each place."""
    chances: Sequence[Chances]
    is_number: Sequence[bool]
    lines_are_alike: bool = False
    """Whether a line's cells are of one kind, as a column's are, so that any may be the largest."""

    @cached_property
    def sample(self) -> list[list[int]]:
        """The amounts in some lines that have enough numbers for an equation."""
        lines = ([0 if n is None else self.amounts[n] for n in line] for line in self.lines)
        return _spread([line for line in lines if len(line) - line.count(0) > 2])

    def turned(self, columns: Iterable[int]) -> "Grid":
        """Return the grid whose lines are some of these columns."""
        lines = [[line[column] for line in self.lines] for column in columns]
        return replace(self, lines=lines, lines_are_alike=True)

    def equations(self, relation: Relation) -> list[Equation]:
        # A line has one if its result is written, and what that comes from.
        equations = []
        for line in self.lines:
            terms = tuple(n for column in relation.terms if (n := line[column]) is not None)
            written = sum(self.is_number[place] for place in terms)
            result = line[relation.result]
            if result is not None and self.is_number[result] and written > relation.is_product:
                equations.append(Equation(terms, result, relation.is_product))
        return equations


def relations_in(grid: Grid, least_odds: float) -> dict[Relation, float]:
    """Return the relations whose log odds against chance pass a bound, with those odds.

    Once a total is found it stands in for its terms, so that totals of totals are runs too.
    """
    columns = [n for n, own in enumerate(zip(*grid.sample, strict=True)) if any(own)]
    found: dict[Relation, float] = {}
    for _ in range(LEVELS):
        results = {relation.result for relation in found}
        guesses = {
            r: cost for r, cost in _guesses(grid, columns).items() if r.result not in results
        }
        odds = {relation: _evidence(grid, relation) - cost for relation, cost in guesses.items()}
        added: set[int] = set()
        for relation in sorted(odds, key=lambda one: -odds[one]):
            if odds[relation] > least_odds and not any(_is_same(relation, one) for one in found):
                found[relation] = odds[relation]
                added.update(relation.terms if odds[relation] > TRUSTED else ())
        if not added:
            break
        columns = [column for column in columns if column not in added]
    return found


def _is_same(first: Relation, second: Relation) -> bool:
    members = {*first.terms, first.result}
    return first.result == second.result or members == {*second.terms, second.result}


def _guesses(grid: Grid, columns: list[int]) -> dict[Relation, float]:
    """Return relations that are worth weighing, each with the log of how many are like it."""
    if len(columns) < 3:
        return {}
    lines = [[line[column] for column in columns] for line in grid.sample]
    count, guesses = len(columns), dict[Relation, float]()
    for order, own, rarity in (
        (columns, lines, 1),
        (columns[::-1], [line[::-1] for line in lines], 5),  # A total seldom comes first.
    ):
        for start, end, result in _runs(own):
            choices = (1 if start == 0 else 4 if start == 1 else count) * (1 + 4 * (result - end))
            choices *= rarity * min(2 * (count - result), count)  # It is usually last, or nearly.
            guesses[Relation(tuple(sorted(order[start:end])), order[result])] = log(choices)
    if not grid.lines_are_alike:
        choices = count * min(count - 1, 2 * REACH) * min(count - 2, 2 * REACH) // 2
        for first, second, result, is_product in _pairs(lines):
            relation = Relation((columns[first], columns[second]), columns[result], is_product)
            is_as_on_a_bill = is_product and (first, second, result) == tuple(range(count)[-3:])
            guesses.setdefault(relation, log(2 if is_as_on_a_bill else choices))
    return guesses


def _runs(lines: list[list[int]]) -> list[tuple[int, int, int]]:
    """Return the start, end and result of the runs that most often add up to a later column."""
    hits = Counter[tuple[int, int, int]]()
    for line in lines:
        sums = list(accumulate(line, initial=0))
        written = list(accumulate(map(bool, line), initial=0))
        # Blanks before a run may or may not belong to it.
        latest = {total: n for n, total in enumerate(sums)}
        earliest = {total: n for n, total in reversed(list(enumerate(sums)))}
        for result, amount in enumerate(line):
            for end in range(max(2, result - WIDEST_GAP), result + 1) if amount else ():
                starts = {index.get(sums[end] - amount, end) for index in (earliest, latest)}
                hits.update((n, end, result) for n in starts if written[end] - written[n] > 1)
            # A long sum is seldom read without a slip, so there a near miss counts too.
            for start in (0, 1) if result > REACH and amount else ():
                off = abs(sums[result] - sums[start] - amount)
                hits[start, result, result] += 0 < off < NEAR * abs(amount)
    frequent = [run for run, count in hits.most_common(MOST_GUESSES) if count > len(lines) / 8]
    usual = [(0, result, result) for result in range(2, len(lines[0]))[-LAST_COLUMNS:]]
    return frequent + usual


def _pairs(lines: list[list[int]]) -> list[tuple[int, int, int, bool]]:
    """Return the two columns, the result, and whether they multiply, for the most frequent such."""
    hits = Counter[tuple[int, int, int, bool]]()
    for line in lines:
        written = [(n, amount) for n, amount in enumerate(line) if amount]
        for result, amount in written:
            near = [(n, a) for n, a in written if 0 < abs(n - result) <= REACH]
            for (first, a), (second, b) in combinations(near, 2):
                if a + b == amount:
                    hits[first, second, result, False] += 1
                elif abs(a * b // ONE - amount) <= HALF_A_CENT and ONE not in (a, b):
                    hits[first, second, result, True] += 1
    frequent = (each for each in hits.most_common(MOST_GUESSES) if each[1] > len(lines) / 16)
    # One line cannot show that a scattered sum is meant, though a bill may have no more.
    return [pair for pair, count in frequent if count > 1 or pair[-1]]


def _evidence(grid: Grid, relation: Relation) -> float:
    """Return the log of how much likelier the readings are with a relation than by chance."""
    equations = grid.equations(relation)
    evidence = _weight_of(grid, [e for e in equations if _is_telling(grid, e)])
    if evidence > LIKELY_SUM:  # Only then is a copied number a sum of one term.
        written = (e for e in equations if any(grid.amounts[place] for place in e.places))
        evidence += max(0, _weight_of(grid, [e for e in written if not _is_telling(grid, e)]))
    return evidence


def _weight_of(grid: Grid, equations: list[Equation]) -> float:
    equations = _spread(equations)
    evidence = holding = failing = 0.0
    for equation, by_chance in zip(equations, _coincidences(grid, equations), strict=True):
        chances = [grid.chances[place] for place in equation.places]
        listed = prod(sum(own.values()) for own in chances)
        if_right = ADDS_RIGHTLY * equation.chance(chances) / by_chance
        ratio = if_right + 1 - ADDS_RIGHTLY * min(listed, 1)
        evidence += log(ratio)
        holding += if_right / ratio
        failing += ratio < CLEAR_FAILURE
        if evidence < HOPELESS:
            break
    return evidence if holding >= HOLDING_PER_FAILING * failing else 0


def _is_telling(grid: Grid, equation: Equation) -> bool:
    return sum(bool(grid.amounts[place]) for place in equation.terms) > 1


def _coincidences(grid: Grid, equations: list[Equation]) -> Iterator[float]:
    """Yield each equation's chance of holding anyway: one in as many results as there may be."""
    results = [grid.amounts[equation.result] for equation in equations]
    counts, middle = Counter(results), median(results or [0])
    scatter = 4 * median(abs(result - middle) for result in counts) if len(results) > 2 else inf
    for equation, result in zip(equations, results, strict=True):
        amounts = [amount for place in equation.places if (amount := grid.amounts[place])]
        step = gcd(result, 100 * ONE) if equation.is_product else gcd(*amounts)
        spread = min(abs(result), max(scatter, abs(result - middle)))
        chance = max(step / (step + spread), (counts[result] - 1) / len(results))
        yield chance / len(amounts) if grid.lines_are_alike and len(results) == 1 else chance


def _spread(items: list[T]) -> list[T]:
    return items[:: 1 + len(items) // (MOST_LINES + 1)]
