"""Which rows of many pages belong under one heading, and which are set apart."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from numerink.files.results.columns import Column
from numerink.files.results.rows import Row, pages_of, rows_of
from numerink.records import Reading

PLACE_HEADINGS = ("file", "page", "table", "row")
PLACES_NAMED = 5


class Shape(NamedTuple):
    """Rows stack when they have the same one."""

    is_table: bool
    width: int | None = None

    @property
    def title(self) -> str:
        return f"Tables of width {self.width}" if self.is_table else "Loose writing"


LINES = Shape(is_table=False)  # Lines outside tables stack whatever their length.


@dataclass
class Group:
    """A summary of some rows."""

    width: int = 0
    rows: int = 0
    pages: int = 0
    first_places: list[str] = field(default_factory=list)

    def add_page(self, rows: list[Row]) -> None:
        self.width = max(self.width, *(len(row.cells) for row in rows))
        self.rows += len(rows)
        self.pages += 1
        if len(self.first_places) < PLACES_NAMED:
            self.first_places.append(rows[0].place)

    @property
    def places(self) -> str:
        more = self.pages - len(self.first_places)
        return "; ".join(self.first_places) + (f" and {more:,} more" if more else "")


class Stacking:
    """The main rows are those that fit the named columns or, without names, the usual ones."""

    def __init__(self, readings: Iterable[Reading], columns: Sequence[Column] = ()) -> None:
        if isinstance(readings, Iterator):
            raise TypeError("the readings are gone through several times; give a list or a Spool")
        self._named = _distinct(columns or _named_by_form(readings))
        self.main = _main_shape(readings, len(self._named))
        self.groups = {self.main: Group()}
        self._without_table = Group()
        for rows in pages_of(readings):
            by_shape = defaultdict(list)
            for row in rows:
                by_shape[self.shape_of(row)].append(row)
            for shape, alike in by_shape.items():
                self.groups.setdefault(shape, Group()).add_page(alike)
            if not any(row.table or row.error for row in rows):
                self._without_table.add_page(rows)

    def shape_of(self, row: Row) -> Shape:
        """A page that gave nothing has its row among the main ones, where it will be seen."""
        shape = Shape(bool(row.table), len(row.cells)) if row.cells else self.main
        return shape if shape.is_table or shape == self.main else LINES

    def columns_of(self, shape: Shape) -> list[Column]:
        if shape == self.main and shape.width == len(self._named):
            return self._named
        return [Column(f"column {n + 1}") for n in range(self.groups[shape].width)]

    def notices(self) -> list[str]:
        notices = []
        if self._named and self.main.width != len(self._named):
            notices.append(f"No table has width {len(self._named)}, so the names are not used.")
        if self.main.is_table and self._without_table.pages:
            notices.append(f"No table was found in: {self._without_table.places}.")
        return notices + [
            f"Set apart as {shape.title.lower()}: {group.places}."
            for shape, group in self.groups.items()
            if shape != self.main
        ]


def _named_by_form(readings: Iterable[Reading]) -> list[Column]:
    rows = rows_of(reading for reading in readings if reading.field)
    return next(([Column(name) for name in row.names] for row in rows), [])


def _distinct(columns: Sequence[Column]) -> list[Column]:
    """A program that takes columns by name would lose one that is named like one of ours."""
    ours = {*PLACE_HEADINGS, "note"}
    return [
        Column(f"{name} (column {n})" if name in ours else name, kind)
        for n, (name, kind) in enumerate(columns, start=1)
    ]


def _main_shape(readings: Iterable[Reading], names: int) -> Shape:
    """Each page votes for its tables or, if it has none, for its lines."""
    pages: Counter[Shape] = Counter()
    cells: Counter[Shape] = Counter()
    for rows in pages_of(readings):
        voting = [row for row in rows if row.table] or [row for row in rows if row.cells]
        shapes = [Shape(bool(row.table), len(row.cells)) for row in voting]
        shapes = [shape if shape.is_table or shape.width == names else LINES for shape in shapes]
        pages.update(dict.fromkeys(shapes, 1))
        for shape, row in zip(shapes, voting, strict=True):
            cells[shape] += len(row.cells)
    if not pages:  # Every page failed or was blank.
        return Shape(True, names) if names else LINES
    return max(pages, key=lambda shape: (shape.width == names, pages[shape], cells[shape]))


def note_on(row: Row, columns: Sequence[Column], strays: Iterable[int] = ()) -> str:
    """What a person should know of a row. It starts with "check" if they have work there."""
    if not row.cells:
        return f"error: {row.error}" if row.error else "blank page"
    cells = [(column.name, cell) for column, cell in zip(columns, row.cells, strict=False)]
    notes = [f"check {name}: {doubt}" for name, cell in cells for doubt in cell.doubts]
    notes += [f"check {columns[n].name}: is not a number like the others" for n in strays]
    notes += [
        f"merged: {name} spans {span} {what}"
        for name, cell in cells
        for reading in cell.readings[:1]
        for span, what in ((reading.row_span, "rows"), (reading.column_span, "columns"))
        if span > 1
    ]
    if row.has_only_words:
        notes.append("only words")
    return "; ".join(notes)
