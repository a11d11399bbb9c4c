"""What a table's own arithmetic says about its cells: its sums, products and serial numbers."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from numerink.checks.beliefs import SLIP, Beliefs, unless_clear
from numerink.checks.candidates import Candidates, merged, weighed
from numerink.checks.counts import Count, counts_in
from numerink.checks.culprits import flags_for
from numerink.checks.equations import Equation, amount_of, chances_of
from numerink.checks.relations import TRUSTED, Grid, Relation, relations_in
from numerink.checks.rules import FieldRules
from numerink.doubts import Doubt, Flag
from numerink.numbers import OTHER_SEPARATOR, has_digits, is_ambiguous
from numerink.page import Table

ON_A_BILL = log(10)  # Its products and their total each need only these odds, as they multiply.


@dataclass(frozen=True)
class Totals:
    """What arithmetic says about a table's cells, which are known by their places in it."""

    confirmed: dict[int, Candidates] = field(default_factory=dict)
    """The candidates of each cell that the arithmetic bears out, in its light."""
    flags: dict[int, Flag] = field(default_factory=dict)
    rows: frozenset[int] = frozenset()
    """The rows that hold sums of others."""


class _Found(NamedTuple):
    equations: list[Equation]
    total_rows: frozenset[int]
    separator: str
    holding: int


def totals_of(
    table: Table, candidates: Sequence[Candidates], fields: Sequence[FieldRules], threshold: float
) -> Totals:
    """Find the arithmetic of a table without its heading, and check its cells by it."""
    if table.cells[0].row == table.cells[-1].row:
        return Totals()
    readings: list[Candidates] = [merged(own) for own in candidates]
    # What a form's rules add up is no serial number.
    counts = [] if any(f.total or f.sum for f in fields) else counts_in(table, readings)
    counted = _by_counts(counts, table, readings)
    added = _by_equations(table, readings, {count.column for count in counts}, fields, threshold)
    return Totals(added.confirmed | counted.confirmed, added.flags | counted.flags, added.rows)


def _by_counts(counts: Sequence[Count], table: Table, readings: Sequence[Candidates]) -> Totals:
    totals = Totals()
    for place, number, is_between in (each for count in counts for each in count.expected()):
        after = _favouring(number, readings[place])
        if _is_just(number, unless_clear(readings[place], after)[0].text):
            totals.confirmed[place] = after
        elif is_between and table.cells[place].typed is None:
            totals.flags[place] = Flag(Doubt.OFF_COUNT, str(number))
    return totals


def _favouring(number: int, own: Candidates) -> Candidates:
    return weighed(own, lambda text: 1 if _is_just(number, text) else SLIP)


def _is_just(number: int, text: str) -> bool:
    return text.isdecimal() and text.lstrip("0") == str(number).lstrip("0")


def _by_equations(
    table: Table,
    readings: Sequence[Candidates],
    left_out: Container[int],
    fields: Sequence[FieldRules],
    threshold: float,
) -> Totals:
    """Check a table's cells by the sums and products among its columns that are not left out."""
    cells = ((n, cell) for n, cell in enumerate(table.cells) if cell.column not in left_out)
    places = {(cell.row, cell.column): place for place, cell in cells}
    columns = range(1, table.width + 1)
    rows = {row[0].row: [places.get((row[0].row, n)) for n in columns] for row in table.rows}
    has_two_meanings = any(is_ambiguous(own[0].text) for own in readings)
    separators = OTHER_SEPARATOR if has_two_meanings else "."
    tries = (_equations(rows, readings, fields, separator) for separator in separators)
    equations, total_rows, separator, _ = max(tries, key=lambda found: found.holding)
    if not equations:
        return Totals()
    beliefs = Beliefs(equations, readings, separator)
    believed = [beliefs.weighed(place, own) for place, own in enumerate(readings)]
    chosen = list(map(unless_clear, readings, believed))
    amounts = _amounts(chosen, separator)
    holding = (equation for equation in equations if equation.holds(amounts))
    confirmed = {n: chosen[n] for e in holding for n in e.places}
    standing = [confirmed.get(place, own) for place, own in enumerate(readings)]
    flags = flags_for(equations, table.cells, standing, believed, confirmed, separator, threshold)
    return Totals(confirmed, flags, total_rows)


def _equations(
    rows: Mapping[int, Sequence[int | None]],
    readings: Sequence[Candidates],
    fields: Sequence[FieldRules],
    separator: str,
) -> _Found:
    """Find the equations along the rows and down the columns, under one decimal separator."""
    across = Grid(
        lines=list(rows.values()),
        amounts=_amounts(readings, separator),
        chances=[chances_of(own, separator) for own in readings],
        is_number=[has_digits(own[0].text) for own in readings],
    )
    # A form's own sums have their say elsewhere, and must not count twice.
    along = {} if any(field.sum for field in fields) else relations_in(across, ON_A_BILL)
    declared = [n for n, field in enumerate(fields) if field.total]
    down = across.turned(declared or range(len(across.lines[0])))
    if declared:
        below = _declared_totals(down)
    else:
        is_bill = any(relation.is_product for relation in along)
        below = list(relations_in(down, ON_A_BILL if is_bill else TRUSTED))
    equations = [equation for relation in below for equation in down.equations(relation)]
    totals = {equation.result for equation in equations}
    for relation, odds in along.items():
        is_totalled = not totals.isdisjoint(line[relation.result] for line in across.lines)
        if odds > TRUSTED or (relation.is_product and is_totalled):
            # The sum of the amounts is no product of the sums beside it.
            own = across.equations(relation)
            equations += [e for e in own if not (e.is_product and e.result in totals)]
    total_rows = frozenset(list(rows)[relation.result] for relation in below)
    return _Found(equations, total_rows, separator, sum(e.holds(across.amounts) for e in equations))


def _declared_totals(down: Grid) -> list[Relation]:
    """Take the last row with a number for the sum of all above it."""
    rows = enumerate(zip(*down.lines, strict=True))
    written = [n for n, row in rows if any(p is not None and down.is_number[p] for p in row)]
    return [Relation(tuple(range(written[-1])), written[-1])] if len(written) > 1 else []


def _amounts(readings: Sequence[Candidates], separator: str) -> list[int]:
    return [amount_of(own[0].text, separator) or 0 for own in readings]
