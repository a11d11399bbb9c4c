"""Which rows of many pages belong under one heading, and which are set apart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from msgspec.structs import replace

from numerink.doubts import Doubt
from numerink.files.results.columns import Column, Kind
from numerink.files.results.families import Families, Family
from numerink.files.results.headings import differences, names_of, preamble_of
from numerink.files.results.rows import DOUBT, Row, blocks_of, name_of, split_at_labels, trimmed
from numerink.page import Cell, Content, FailedPage, Page, Role, Table, Value
from numerink.records import Reading

PLACE_HEADINGS = ("file", "page", "table", "row")
PLACES_NAMED = 5
WORTH_OF_NAMES = 3  # A form's own boxes may hold more numbers than its table, but have no heading.


class Lines(Enum):
    ANY = auto()
    """Lines outside tables stack whatever their length."""
    NAMED = auto()
    """Those with an entry for each of the user's names."""


Key: TypeAlias = Family | Lines


@dataclass
class Places:
    """Some pages, of which only the first are known by name."""

    count: int = 0
    first: list[str] = field(default_factory=list)

    def add(self, page: Page | FailedPage) -> None:
        self.count += 1
        if len(self.first) < PLACES_NAMED:
            self.first.append(name_of(page.file, page.number))

    def __str__(self) -> str:
        more = self.count - len(self.first)
        return "; ".join(self.first) + (f" and {more:,} more" if more else "")


@dataclass(eq=False)
class Group:
    """The rows that go under one heading."""

    title: str
    is_table: bool
    columns: list[Column] = field(default_factory=list)
    """Those that the user has not skipped."""
    is_named: bool = False
    papers: dict[int, Reading] = field(default_factory=dict)
    """Where to look, for each column whose heading is not read for sure."""
    is_loose: bool = False
    """Whether it holds the writing round the tables, whose columns mean nothing."""
    rows: int = 0
    places: Places = field(default_factory=Places)


class Stacking:
    """The main rows are those that fit the named columns or, without names, the usual ones.

    It goes through the pages several times, so they come as a list or a `Spool`.
    """

    def __init__(self, pages: Iterable[Page | FailedPage], columns: Sequence[Column] = ()) -> None:
        self._pages, self._given = pages, columns
        self._families: list[Family] = []
        """That of each table in turn."""
        self._main_key = self._vote()
        self.main = self._group_for(self._main_key)
        self._groups = {self._main_key: self.main}
        self._without_table = Places()
        self._measure()

    @property
    def groups(self) -> list[Group]:
        """The groups, with the main one first."""
        return list(self._groups.values())

    def rows(self) -> Iterator[tuple[Group, Row]]:
        """Yield every row, in the order of the paper, with a cell for each column of its group."""
        for rows in self._rows_by_page():
            yield from rows

    def notices(self) -> list[str]:
        notices = []
        if self._given and not self._takes_names(self._main_key):
            notices.append(f"No table has width {len(self._given)}, so the names are not used.")
        if self.main.is_table and self._without_table.count:
            notices.append(f"No table was found in: {self._without_table}.")
        for group in self.groups[1:]:
            verb = "are" if group.is_table else "is"
            notices.append(f"{group.title} {verb} set apart, from {group.places}.")
        return notices

    def _vote(self) -> Key:
        # Each page votes for its tables or, if it has none, for its lines.
        families, pages, numbers = Families(), Counter[Key](), Counter[Key]()
        for page in self._pages:
            tables, lines = Counter[Key](), Counter[Key]()
            for block, rows in blocks_of(page):
                width = len(rows[0].cells)
                if isinstance(block, Table):
                    self._families.append(families.add(block, rows))
                    tables[self._families[-1]] += _numbers_in(rows)
                else:
                    lines[Lines.NAMED if width == len(self._given) else Lines.ANY] += _numbers_in(
                        rows
                    )
            pages.update((tables or lines).keys())
            numbers.update(tables or lines)

        def rank(key: Key) -> tuple[int, ...]:
            fits = self._takes_names(key)
            is_named = isinstance(key, Family) and key.is_named
            is_known = (fits and is_named) or (isinstance(key, Family) and bool(key.fields))
            return fits, is_known, pages[key], numbers[key] * (WORTH_OF_NAMES if is_named else 1)

        return max(pages, key=rank, default=Lines.NAMED if self._given else Lines.ANY)

    def _key_of(self, family: Family) -> Key:
        # The user's names go on every table that fits them, unless its heading sets it apart.
        main = self._main_key
        fits = isinstance(main, Family) and self._takes_names(main) and self._takes_names(family)
        return main if fits and not family.is_named else family

    def _takes_names(self, key: Key) -> bool:
        return key.width == len(self._given) if isinstance(key, Family) else key is Lines.NAMED

    def _group_for(self, key: Key) -> Group:
        is_main, is_table = key is self._main_key, isinstance(key, Family)
        title = "Readings" if is_main else self._title_for(key)
        if is_main and self._takes_names(key):
            kept = [column for column in _distinct(self._given) if column.kind is not Kind.SKIP]
            return Group(title, is_table, kept, is_named=True)
        if not isinstance(key, Family):
            return Group(title, is_table, is_loose=not is_main)
        names = key.fields or [text and text + DOUBT * (not sure) for text, sure in key.names]
        papers = {n: paper for n, paper in key.papers.items() if not key.names[n].is_sure}
        return Group(title, is_table, _distinct(list(map(Column, names))), any(names), papers)

    def _title_for(self, key: Key) -> str:
        if not isinstance(key, Family):
            return "Loose writing"
        apart = list(self._groups)[1:]
        earlier = sum(isinstance(other, Family) and other.width == key.width for other in apart)
        return f"Tables of width {key.width}" + (f" ({earlier + 1})" if earlier else "")

    def _measure(self) -> None:
        for rows in self._rows_by_page():
            page = rows[0][1].page
            for group in dict.fromkeys(group for group, _ in rows):
                group.places.add(page)
            if isinstance(page, Page) and not page.tables:
                self._without_table.add(page)
            for group, row in rows:
                group.rows += 1
                more = range(len(group.columns) + 1, len(row.cells) + 1)
                group.columns += [Column(f"column {n}") for n in more]

    def _rows_by_page(self) -> Iterator[list[tuple[Group, Row]]]:
        families = iter(self._families)
        for page in self._pages:
            placed: list[tuple[Group, Row]] = []
            for block, rows in blocks_of(page):
                if isinstance(block, Table):
                    placed += self._table_rows(next(families), rows)
                elif self._main_key is Lines.NAMED and len(rows[0].cells) == len(self._given):
                    placed.append((self.main, self._as_given(rows[0])))
                else:
                    placed += [(self._group(Lines.ANY), row) for row in split_at_labels(rows[0])]
            # A page that gave nothing has its row among the main ones, where it will be seen.
            yield placed or [(self.main, Row(page))]

    def _table_rows(self, family: Family, rows: list[Row]) -> Iterator[tuple[Group, Row]]:
        """Place a table's rows. Its heading is left out only if the names say all that it does."""
        group = self._group(key := self._key_of(family))
        preamble = preamble_of(rows) if group.is_named else []
        yield from ((self._group(Lines.ANY), row) for row in map(trimmed, preamble) if row.cells)
        is_given = group is self.main and self._takes_names(key)
        is_spent = group.is_named and not differences(family.names, names_of(rows))
        for row in rows[len(preamble) :]:
            needs_a_look = any(cell.value.flags for cell in row.cells)
            if row.role is not Role.HEADING or needs_a_look or not is_spent:
                yield group, self._as_given(row) if is_given else row

    def _group(self, key: Key) -> Group:
        if key not in self._groups:
            self._groups[key] = self._group_for(key)
        return self._groups[key]

    def _as_given(self, row: Row) -> Row:
        cells = [
            _as_words(cell) if kind is Kind.WORDS else cell
            for cell, (_, kind) in zip(row.cells, self._given, strict=True)
            if kind is not Kind.SKIP
        ]
        # A doubt about the whole sheet stands in one field, and must outlive that field's column.
        flags = (flag for cell in row.cells for flag in cell.value.flags)
        if of_sheet := [flag for flag in flags if flag.doubt is Doubt.RETITLED]:
            cells[0] = replace(cells[0], value=cells[0].value.flagged(*of_sheet))
        return row._replace(cells=cells)


def _numbers_in(rows: Sequence[Row]) -> int:
    return sum(bool(cell.value.text) for row in rows for cell in row.cells)


def _as_words(cell: Cell) -> Cell:
    # In a column that is said to hold words, what may be a number is words too.
    value = cell.value
    if not value.flags:
        return cell
    words = Value("", Content.WORDS, words=value.words, is_suggestion=value.is_suggestion)
    return replace(cell, value=words)


def _distinct(columns: Sequence[Column]) -> list[Column]:
    # A program that takes columns by name would lose one that is named like another.
    counts = Counter([*PLACE_HEADINGS, "note", *(name for name, _ in columns)])
    return [
        Column(f"{name} (column {n})" if counts[name] > 1 else name, kind)
        if name
        else Column(f"column {n}", kind)
        for n, (name, kind) in enumerate(columns, start=1)
    ]
