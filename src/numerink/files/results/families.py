"""Sorting the tables of a stack into families: those that can go under one heading."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from numerink.files.results.headings import Name, agree, headings_of, names_of
from numerink.files.results.rows import Row, has_words, needs_picture, number_in
from numerink.page import Role, Table
from numerink.records import Reading

MOST_NAMED = 50  # Each has a sheet. Further tables stack by width, and keep their heading rows.
FEWEST_CELLS = 3  # With fewer, a column shows no habit.


class Family:
    """Its first table says what the columns hold, and all vote on how their names are spelt."""

    def __init__(self, rows: Sequence[Row], fields: tuple[str, ...] = ()) -> None:
        self.width, self.fields = len(rows[0].cells), fields
        self.names = [Name()] * self.width
        self.papers: dict[int, Reading] = {}
        """Where to look, for each column whose heading is not read for sure."""
        self._votes = [Counter[Name]() for _ in self.names]
        self._are_words = _are_words(rows)

    @property
    def is_named(self) -> bool:
        return any(name.text for name in self.names)

    def add_heading(self, rows: Sequence[Row]) -> None:
        for column, (name, over) in enumerate(zip(names_of(rows), headings_of(rows), strict=True)):
            if name.text:
                votes = self._votes[column]
                votes[name] += 1
                self.names[column] = max(
                    self.names[column], name, key=lambda one: (one.is_sure, votes[one])
                )
            unsure = [(row, cell) for row, cell in over if needs_picture(cell.value)]
            if unsure and column not in self.papers:
                self.papers[column] = Row.record_of(*unsure[-1])

    def could_go_on_in(self, rows: Sequence[Row]) -> bool:
        """Tell whether some rows have words and numbers in the same columns as its own."""
        theirs = _are_words(rows)
        return all(theirs.get(column, own) == own for column, own in self._are_words.items())


class Families:
    def __init__(self) -> None:
        self._by_width: dict[int, list[Family]] = defaultdict(list)
        """The one that was last added to comes first."""
        self._by_form: dict[tuple[str, ...], Family] = {}
        self._named = 0

    def add(self, table: Table, rows: Sequence[Row]) -> Family:
        """Return the family that a table joins, or starts."""
        if table.fields:
            return self._by_form.setdefault(table.fields, Family(rows, table.fields))
        known, names = self._by_width[table.width], names_of(rows)
        named = [family for family in known if family.is_named]
        unnamed = [family for family in known if not family.is_named]
        if not any(row.role is Role.HEADING for row in rows):  # It may go on from the last page.
            fitting = [f for f in known if not f.is_named or f.could_go_on_in(rows)]
            return self._latest(fitting, rows)
        is_read = any(name.text for name in names)
        fitting = [family for family in named if is_read and agree(family.names, names)]
        if not fitting:
            if not is_read or self._named == MOST_NAMED:
                return self._latest(unnamed, rows)
            self._named += 1
        family = self._latest(fitting, rows)
        family.add_heading(rows)
        return family

    def _latest(self, fitting: list[Family], rows: Sequence[Row]) -> Family:
        family = fitting[0] if fitting else Family(rows)
        others = (other for other in self._by_width[family.width] if other is not family)
        self._by_width[family.width] = [family, *others]
        return family


def _are_words(rows: Sequence[Row]) -> dict[int, bool]:
    """Tell, for each column that plainly holds words or plainly numbers, which it is."""
    plain = {}
    for column, cells in enumerate(zip(*(row.cells for row in rows if not row.role), strict=True)):
        words = sum(has_words(cell.value) for cell in cells)
        numbers = sum(bool(number_in(cell.value)) for cell in cells)
        if max(words, numbers) >= FEWEST_CELLS * max(1, min(words, numbers)):
            plain[column] = words > numbers
    return plain
