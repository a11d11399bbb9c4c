"""Readings put back into the rows and columns of their paper."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from numerink.page import Status
from numerink.records import Reading

WORDS = "[text]"
DASH = "-"


@dataclass(frozen=True)
class Cell:
    """What is written in one place: nothing, a number, two numbers or other ink."""

    readings: tuple[Reading, ...] = ()

    @property
    def text(self) -> str:
        return " ".join(map(shown, self.readings))

    @property
    def doubts(self) -> list[str]:
        doubtful = (reading for reading in self.readings if reading.status is Status.REVIEW)
        return [reading.reason or "is not clear" for reading in doubtful]

    @property
    def digits(self) -> str:
        """The text without the mark of doubt, or nothing if it holds no number."""
        has_number = any(reading.text for reading in self.readings)
        return " ".join(r.text or shown(r) for r in self.readings) if has_number else ""

    @property
    def has_words(self) -> bool:
        return any(shown(reading) == WORDS for reading in self.readings)

    @property
    def as_one(self) -> Reading:
        """Its first reading, with a box around them all."""
        boxes = [reading.box for reading in self.readings if reading.box]
        if not boxes:
            return self.readings[0]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return replace(self.readings[0], box=(min(lefts), min(tops), max(rights), max(bottoms)))


@dataclass(frozen=True)
class Row:
    """A row of a table, a line outside any or, without cells, a page that gave nothing."""

    file: str
    page: int | None
    table: int | None = None
    number: int | None = None
    cells: tuple[Cell, ...] = ()
    error: str | None = None
    names: tuple[str, ...] = ()
    """Those that a form gives its cells."""

    @property
    def has_only_words(self) -> bool:
        """As a heading has; but so has the row of a student who missed the test."""
        written = [cell for cell in self.cells if cell.readings]
        return bool(written) and all(cell.text == WORDS for cell in written)

    @property
    def place(self) -> str:
        has_pages = (self.page or 1) > 1 or re.search(r"\.(pdf|tiff?)$", self.file, re.IGNORECASE)
        return f"{self.file}, page {self.page}" if has_pages and self.page else self.file


def shown(reading: Reading) -> str:
    """A reading as a person should see it: doubt, words, a dash and a blank all differ."""
    if reading.status is Status.OTHER:
        return DASH if reading.reason == "dash" else WORDS
    return reading.marked_text


def pages_of(readings: Iterable[Reading]) -> Iterator[list[Row]]:
    """The rows of each page, in reading order. No page has none."""
    for _, page in groupby(readings, lambda reading: (reading.file, reading.page)):
        yield _rows_of(list(page))


def rows_of(readings: Iterable[Reading]) -> Iterator[Row]:
    return (row for page in pages_of(readings) for row in page)


def _rows_of(page: list[Reading]) -> list[Row]:
    blocks = defaultdict(list)
    for reading in page:
        if reading.table or reading.status is not Status.BLANK:
            blocks[reading.table, None if reading.table else reading.row].append(reading)
    rows = [row for block in blocks.values() for row in _block_rows(block)]
    return rows or [Row(page[0].file, page[0].page)]


def _block_rows(block: list[Reading]) -> list[Row]:
    """Those of one table, or of one line outside any."""
    first = block[0]
    if first.status is Status.ERROR:
        return [Row(first.file, first.page, error=failure.message) for failure in block]
    places = defaultdict(list)
    for reading in block:
        if reading.status is not Status.BLANK:
            places[reading.row or 1, reading.column or 1].append(reading)
    width = max((reading.column or 1) + reading.column_span - 1 for reading in block)
    bottom = max((reading.row or 1) + reading.row_span - 1 for reading in block)
    named = {reading.column: reading.field for reading in block if reading.field}
    names = tuple(named.get(n + 1, f"column {n + 1}") for n in range(width)) if named else ()
    return [
        Row(
            first.file, first.page, first.table, number,
            tuple(Cell(tuple(places[number, column + 1])) for column in range(width)),
            names=names,
        )
        for number in (range(1, bottom + 1) if first.table else [first.row or 1])
    ]  # fmt: skip
