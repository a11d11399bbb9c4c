"""Checking a whole page. It is a pure function, so it is simply run again after a correction."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from numerink.checks.candidates import Candidates, best_of, candidates_of
from numerink.checks.formats import Peers
from numerink.checks.headings import heading_of
from numerink.checks.labels import labelled
from numerink.checks.patterns import pattern_check
from numerink.checks.rows import values_of_row
from numerink.checks.rules import FieldRules, Rule
from numerink.checks.totals import totals_of
from numerink.checks.values import THRESHOLD, value_of
from numerink.checks.words import worded
from numerink.doubts import OF_FIELD, OF_READING, Doubt
from numerink.errors import InputError
from numerink.numbers import NO_VALUE, UNKNOWN, has_digits
from numerink.page import Candidate, Cell, Content, Line, Page, Role, Table, Value

NOTHING = [Candidate("", 1)]
CLEARLY_ALIKE = 0.25  # The rows must agree this much better than the columns to be the peers.


@dataclass(frozen=True)
class Checks:
    threshold: float = THRESHOLD
    pattern: str | None = None
    fields: Sequence[FieldRules] = ()
    """The rules for the tables that a form has named."""

    def __post_init__(self) -> None:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is {self.threshold}; give one from 0 to 1")
        try:
            if self.pattern:
                pattern_check(self.pattern)
        except ValueError as problem:
            raise InputError(f"the pattern {self.pattern!r} {problem}; mend it") from None

    def checked(self, page: Page) -> Page:
        """Give every cell its value, whatever value it had."""
        blocks = (self._table(b) if isinstance(b, Table) else self._line(b) for b in page.blocks)
        return labelled(replace(page, blocks=tuple(blocks)))

    @property
    def _rule(self) -> Rule | None:
        return pattern_check(self.pattern) if self.pattern else None

    def _value(self, cell: Cell) -> Value:
        return value_of(candidates_of(cell), self.threshold, self._rule)

    def _line(self, line: Line) -> Line:
        return replace(
            line, cells=tuple(_with_value(cell, self._value(cell)) for cell in line.cells)
        )

    def _table(self, table: Table) -> Table:
        heading = heading_of(table, self.threshold)
        start, end = min(heading, default=0), max(heading, default=-1) + 1
        # What stands above a heading is not of the columns that it names.
        above = (self._value(cell) for cell in table.cells[:start])
        below, total_rows = self._body(replace(table, cells=table.cells[end:]))
        values = [*above, *heading.values(), *below]
        roles = {table.cells[place].row: Role.HEADING for place in heading}
        roles |= dict.fromkeys(sorted(total_rows), Role.TOTAL)
        return replace(
            table, cells=tuple(map(_with_value, table.cells, values)), roles=tuple(roles.items())
        )

    def _body(self, table: Table) -> tuple[list[Value], frozenset[int]]:
        """Return the values of a table without its heading, and the rows that are totals."""
        cells = table.cells
        candidates = [candidates_of(cell) for cell in cells]
        peers = _peers_of(cells, candidates)
        for place, (group, own) in peers.items():
            candidates[place] = group.weighed(own)
        totals = totals_of(table, candidates, self.fields if table.fields else (), self.threshold)
        candidates = [totals.confirmed.get(place, own) for place, own in enumerate(candidates)]
        if table.fields:
            values = list(self._values_by_form(table, candidates, totals.rows))
        else:
            values = [value_of(own, self.threshold, self._rule) for own in candidates]
        for place, (group, own) in peers.items():
            value = values[place]
            if cells[place].typed is None:
                value = values[place] = group.unless_overturned(own, value)
            if value.flags and group.is_word(own) and not table.fields:
                values[place] = Value("", Content.WORDS)
            elif value.text and not value.flags and cells[place].typed is None:
                is_confirmed = place in totals.confirmed
                values[place] = value.flagged(*() if is_confirmed else group.flags(own, value.text))
        for place, flag in totals.flags.items():
            if not (place in peers and peers[place][0].are_words):
                values[place] = values[place].flagged(flag)
        return values, totals.rows

    def _values_by_form(
        self, table: Table, candidates: list[Candidates], total_rows: frozenset[int]
    ) -> Iterator[Value]:
        rows, each = table.rows, iter(candidates)
        for row in rows:
            own = {cell.column: next(each) for cell in row}
            # In a table, a row without a number is unused, and a total is beyond any range.
            is_unused = not any(has_digits(best_of(one).text) for one in own.values())
            if (len(rows) > 1 and is_unused) or row[0].row in total_rows:
                yield from (value_of(one, self.threshold) for one in own.values())
                continue
            whole = [own.get(column + 1, NOTHING) for column in range(len(self.fields))]
            values = values_of_row(self.fields, whole, self.threshold)
            yield from (values[column - 1] for column in own)


def _with_value(cell: Cell, value: Value) -> Cell:
    value = worded(cell, value if cell.typed is None else _as_typed(cell.typed, value))
    if cell.typed is not None:
        value = value.flagged(*(flag for flag in cell.flags if flag.doubt is Doubt.READ_ANEW))
    elif value.text or not cell.writings:
        value = value.flagged(*cell.flags)
    else:
        value = value.flagged(*(flag for flag in cell.flags if flag.doubt in OF_FIELD))
    return replace(cell, value=replace(value, flags=()) if cell.is_confirmed else value)


def _as_typed(typed: str, value: Value) -> Value:
    """Keep what a person typed to the letter. Only a rule can doubt it."""
    flags = tuple(flag for flag in value.flags if flag.doubt not in OF_READING)
    if content := {"": Content.NOTHING, NO_VALUE: Content.DASH, UNKNOWN: Content.WORDS}.get(typed):
        return Value("", content, flags=flags)
    return Value(typed, Content.NUMBER, flags=flags)


def _peers_of(cells: Sequence[Cell], candidates: list[Candidates]) -> dict[int, tuple[Peers, int]]:
    """Return, by its place, each written cell's peers and its own place among them.

    They are those of its column, unless the table is one in which each row holds a quantity.
    """
    written = (place for place, cell in enumerate(cells) if cell.writings or cell.typed)
    likeliest = {place: best_of(candidates[place]) for place in written}

    def grouped(line_of: Callable[[Cell], int]) -> list[tuple[Peers, list[int]]]:
        groups = defaultdict(list)
        for place in likeliest:
            groups[line_of(cells[place]), cells[place].is_printed].append(place)
        return [
            (Peers([candidates[n] for n in places], [likeliest[n] for n in places]), places)
            for places in groups.values()
        ]

    def agreement(groups: list[tuple[Peers, list[int]]]) -> float:
        pairs = [peers.agreement for peers, _ in groups]
        return sum(alike for alike, _ in pairs) / (2 + sum(count for _, count in pairs))

    columns, rows = grouped(lambda cell: cell.column), grouped(lambda cell: cell.row)
    is_sheet = cells[-1].row == 1
    chosen = (
        rows if not is_sheet and agreement(rows) > agreement(columns) + CLEARLY_ALIKE else columns
    )
    return {place: (peers, own) for peers, places in chosen for own, place in enumerate(places)}
