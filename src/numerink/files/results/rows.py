"""A page as rows with a cell in every column, and what each cell shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from numerink.files.results.crops import round_its_writing
from numerink.numbers import NO_VALUE, has_digits
from numerink.page import Cell, Content, FailedPage, Line, Page, Role, Status, Table, Value
from numerink.records import Reading, reading_of

WORDS = "[text]"
DOUBT = "?"
VACANT = Cell(())
"""Stands in a place that a merged cell covers."""


class Row(NamedTuple):
    """A row of a table, a line outside any or, without cells, a page that gave nothing."""

    page: Page | FailedPage
    table: int | None = None
    number: int | None = None
    cells: Sequence[Cell] = ()
    role: Role | None = None

    def record_of(self, cell: Cell) -> Reading:
        """Return the record by which to crop a cell's picture."""
        assert isinstance(self.page, Page) and self.number
        near = replace(cell, outline=round_its_writing(cell))
        return reading_of(self.page, self.table, self.number, near)


def blocks_of(page: Page | FailedPage) -> Iterator[tuple[Table | Line, list[Row]]]:
    """Yield each table, and each line that is not blank, with its rows."""
    if isinstance(page, FailedPage):
        return
    for number, block in page.numbered_blocks:
        if isinstance(block, Table):
            if block.cells:
                yield block, _rows_of(page, number, block)
        elif cells := written(block.cells):
            yield block, [Row(page, None, number, cells)]


def _rows_of(page: Page, number: int, table: Table) -> list[Row]:
    width, height = table.width, max(cell.row + cell.row_span - 1 for cell in table.cells)
    grid = [[VACANT] * width for _ in range(height)]
    for cell in table.cells:
        grid[cell.row - 1][cell.column - 1] = cell
    roles = dict(table.roles)
    return [Row(page, number, n, cells, roles.get(n)) for n, cells in enumerate(grid, start=1)]


def written(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell.value.status is not Status.BLANK]


def trimmed(row: Row) -> Row:
    """Return a table's row up to its last writing, which keeps its columns."""
    end = max((cell.column for cell in written(row.cells)), default=0)
    return row._replace(cells=[replace(c, row_span=1, column_span=1) for c in row.cells[:end]])


def split_at_labels(line: Row) -> list[Row]:
    """Start a row at each label, with the label in its first column, where a lookup finds it."""
    rows: list[list[Cell]] = [[]]
    for cell in line.cells:
        if label := cell.value.label:
            row = rows[-1]
            while row and row[-1].value.words and label.endswith(row[-1].value.words):
                label = label.removesuffix(row.pop().value.words).rstrip()
            rows.append([replace(cell, value=Value("", Content.WORDS, words=cell.value.label))])
        rows[-1].append(cell)
    return [line._replace(cells=_phrased(cells)) for cells in rows if cells]


def _phrased(cells: list[Cell]) -> list[Cell]:
    """Join printed words that follow each other, so that a sentence takes one place."""
    joined = []
    for is_print, run in groupby(cells, lambda c: _is_print(c.value)):
        first = (own := list(run))[0]
        words = " ".join(cell.value.words for cell in own)
        joined += [replace(first, value=replace(first.value, words=words))] if is_print else own
    return joined


def _is_print(value: Value) -> bool:
    return bool(value.words) and not needs_picture(value)


def shown(value: Value) -> str:
    """Return a value as a person should see it: doubt, words, a dash and a blank all differ."""
    if value.text or value.flags:
        return value.text + DOUBT * bool(value.flags)
    if value.words:
        return value.words + DOUBT * value.is_suggestion
    return {Content.DASH: NO_VALUE, Content.WORDS: WORDS}.get(value.content, "")


def number_in(value: Value) -> str:
    """Return its text if that has a digit. A person may have typed words in its place."""
    return value.text if has_digits(value.text) else ""


def has_words(value: Value) -> bool:
    is_typed = bool(value.text) and not has_digits(value.text)
    return is_typed or (value.content is Content.WORDS and not value.flags)


def needs_picture(value: Value) -> bool:
    """Tell whether only the paper says for sure what a cell holds."""
    is_unread = value.content is Content.WORDS and not value.words
    return bool(value.flags) or is_unread or value.is_suggestion


def name_of(file: str, number: int | None) -> str:
    """Name a page by its file, and by its number if the file may have others."""
    has_pages = (number or 1) > 1 or re.search(r"\.(pdf|tiff?)$", file, re.IGNORECASE)
    return f"{file}, page {number}" if has_pages and number else file
