"""The rule `unique`, which can only be applied once every page has been read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from numerink.checks.rules import FieldRules
from numerink.doubts import Doubt, Flag
from numerink.files.documents import place_of
from numerink.numbers import normalised
from numerink.page import Cell, FailedPage, Page, Table


class _Place(NamedTuple):
    file: str
    page: int
    table: int
    row: int | None
    """None where the table has only the one, as a sheet has."""


class Repeats:
    """Is first shown every page, and then doubts all cells that share a value: any may be wrong."""

    def __init__(self, fields: Sequence[FieldRules]) -> None:
        self._unique = {field.name for field in fields if field.unique}
        self._places: dict[tuple[str, str], list[_Place]] = defaultdict(list)

    def note(self, page: Page | FailedPage) -> None:
        for _, key, place in self._entries(page):
            self._places[key].append(place)

    def marked(self, page: Page | FailedPage) -> Page | FailedPage:
        if isinstance(page, FailedPage):
            return page
        flags = {
            id(cell): Flag(Doubt.REPEATED, _others(self._places[key], place))
            for cell, key, place in self._entries(page)
            if len(self._places[key]) > 1 and not cell.is_confirmed
        }

        def marked(cell: Cell) -> Cell:
            flag = flags.get(id(cell))
            return replace(cell, value=cell.value.flagged(flag)) if flag else cell

        return page.with_cells(marked) if flags else page

    def _entries(self, page: Page | FailedPage) -> Iterator[tuple[Cell, tuple[str, str], _Place]]:
        if isinstance(page, FailedPage):
            return
        for number, table in enumerate(page.tables):
            roles = dict(table.roles)
            for cell in (cell for cell in table.cells if table.fields and cell.row not in roles):
                if cell.value.text and (name := table.fields[cell.column - 1]) in self._unique:
                    place = _Place(page.file, page.number, number, _row_of(cell, table))
                    yield cell, (name, normalised(cell.value.text).lstrip("0")), place


def _row_of(cell: Cell, table: Table) -> int | None:
    return cell.row if table.cells[-1].row > 1 else None


def _others(places: list[_Place], own: _Place) -> str:
    other = places[places[0] == own]
    has_pages = other.page > 1 or other.file == own.file
    where = place_of(other.file, other.page) if has_pages else other.file
    where += f", row {other.row}" if other.row else ""
    return where + (f" and {len(places) - 2:,} more" if len(places) > 2 else "")
