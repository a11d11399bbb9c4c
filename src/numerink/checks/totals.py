"""What a table's own totals say about its cells.

A total is evidence, not law, since people add wrongly. Each equation tells each of its cells how
likely the others are to make up the rest, and equations that share cells hear of each other over a
few rounds (belief propagation).
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log, prod
from typing import NamedTuple

from numerink.checks.candidates import Candidates, merged
from numerink.checks.culprits import flags_for
from numerink.checks.equations import Chances, Equation, amount_of, chances_of
from numerink.checks.relations import TRUSTED, Grid, Relation, relations_in
from numerink.checks.rules import FieldRules
from numerink.doubts import Flag
from numerink.numbers import OTHER_SEPARATOR, has_digits, is_ambiguous
from numerink.page import Candidate, Table

CLEAR = 0.9  # No total changes a reading as likely as this.
SLIP = 0.01  # The chance that the writer is off by one particular amount.
ANY_FIT = 0.1  # The chance that a reading which is not even a candidate makes up a difference.
ROUNDS = 3
LIKELY_ON_A_BILL = log(10)


@dataclass(frozen=True)
class Totals:
    """Cells are known by their places in the table."""

    candidates: dict[int, Candidates] = field(default_factory=dict)
    """Those of each cell that an equation confirms, in its light."""
    flags: dict[int, Flag] = field(default_factory=dict)
    rows: frozenset[int] = frozenset()
    """The rows that hold sums of others."""


class _Message(NamedTuple):
    """What an equation tells one cell."""

    fits: Chances
    least: float
    """How well any amount fits, since the writer or another reading may be wrong."""


class _Found(NamedTuple):
    equations: list[Equation]
    total_rows: frozenset[int]
    separator: str
    holding: int


def totals_of(
    table: Table, candidates: Sequence[Candidates], fields: Sequence[FieldRules], threshold: float
) -> Totals:
    """Find the sums and products of a table without its heading, and check its cells by them."""
    if table.cells[0].row == table.cells[-1].row:
        return Totals()
    readings = [merged(own) for own in candidates]
    has_two_meanings = any(is_ambiguous(own[0].text) for own in readings)
    separators = OTHER_SEPARATOR if has_two_meanings else "."
    tries = (_equations(table, readings, fields, separator) for separator in separators)
    equations, rows, separator, _ = max(tries, key=lambda found: found.holding)
    if not equations:
        return Totals()
    beliefs = _weighed(equations, readings, separator)
    chosen = [
        before if _is_overruled(before, after) else after
        for before, after in zip(readings, beliefs, strict=True)
    ]
    amounts = _amounts(chosen, separator)
    confirmed = {n: chosen[n] for e in equations if e.holds(amounts) for n in e.places}
    standing = [confirmed.get(place, own) for place, own in enumerate(readings)]
    flags = flags_for(equations, table.cells, standing, beliefs, confirmed, separator, threshold)
    return Totals(confirmed, flags, rows)


def _equations(
    table: Table, readings: Sequence[Candidates], fields: Sequence[FieldRules], separator: str
) -> _Found:
    """Find the equations along the rows and down the columns, under one decimal separator."""
    numbers = sorted({cell.row for cell in table.cells})
    places = {(cell.row, cell.column): place for place, cell in enumerate(table.cells)}
    columns = range(1, table.width + 1)
    rows = [[places.get((row, column)) for column in columns] for row in numbers]
    is_number = [has_digits(own[0].text) for own in readings]
    known = _amounts(readings, separator), [chances_of(c, separator) for c in readings], is_number
    across = Grid(rows, *known)
    # A form's own sums have their say elsewhere, and must not count twice.
    along = [] if any(field.sum for field in fields) else relations_in(across)

    declared = [n for n, field in enumerate(fields) if field.total]
    lines = list(zip(*rows, strict=True))
    down = Grid([lines[n] for n in declared] or lines, *known, lines_are_alike=True)
    if declared:
        written = [n for n, row in enumerate(zip(*down.lines, strict=True)) if _any(row, is_number)]
        below = [Relation(tuple(range(written[-1])), written[-1])] if len(written) > 1 else []
    else:
        is_bill = any(relation.is_product for relation in along)
        below = relations_in(down, TRUSTED - is_bill * LIKELY_ON_A_BILL)
    total_rows = frozenset(numbers[relation.result] for relation in below)
    equations = [
        equation
        for relation in along
        for equation in across.equations(relation)
        # The sum of the amounts is no product of the sums beside it.
        if not (relation.is_product and table.cells[equation.result].row in total_rows)
    ]
    equations += [equation for relation in below for equation in down.equations(relation)]
    return _Found(equations, total_rows, separator, sum(e.holds(across.amounts) for e in equations))


def _any(places: Sequence[int | None], is_number: Sequence[bool]) -> bool:
    return any(place is not None and is_number[place] for place in places)


def _amounts(readings: Sequence[Candidates], separator: str) -> list[int]:
    return [amount_of(own[0].text, separator) or 0 for own in readings]


def _is_overruled(before: Candidates, after: Candidates) -> bool:
    return before[0].probability >= CLEAR and after[0].text != before[0].text


def _weighed(
    equations: Sequence[Equation], readings: Sequence[Candidates], separator: str
) -> list[Candidates]:
    """Return each cell's candidates, reordered by how well they let its equations hold."""
    heard: dict[int, dict[Equation, _Message]] = defaultdict(dict)

    def belief(place: int, without: Equation | None = None) -> Candidates:
        messages = [message for source, message in heard[place].items() if source != without]
        if not messages:
            return readings[place]
        weights = [(t, p * _fit(amount_of(t, separator), messages)) for t, p in readings[place]]
        unlisted = max(0, 1 - sum(p for _, p in readings[place]))
        total = sum(p for _, p in weights) + unlisted * _fit(None, messages) or 1
        return sorted((Candidate(t, p / total) for t, p in weights), key=lambda c: -c.probability)

    memberships = [place for equation in equations for place in equation.places]
    for _ in range(ROUNDS if len(set(memberships)) < len(memberships) else 1):
        for equation in equations:
            chances = [chances_of(belief(place, equation), separator) for place in equation.places]
            listed = prod(sum(own.values()) for own in chances)
            least = SLIP + ANY_FIT * max(0, 1 - listed)
            for place, fits in zip(equation.places, equation.support(chances), strict=True):
                heard[place][equation] = _Message(fits, least)
    return [belief(place) for place in range(len(readings))]


def _fit(amount: int | None, messages: Sequence[_Message]) -> float:
    fits = (least + (0 if amount is None else own.get(amount, 0)) for own, least in messages)
    return prod(fits, start=1.0)
