"""Pages from the flat readings that `numerink.read` gives, so that a program can save those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TypeAlias

from numerink.doubts import Doubt, Flag
from numerink.page import Cell, Content, FailedPage, Line, Page, Status, Table, Value, outline_of
from numerink.records import OTHER_INK, Reading

Results: TypeAlias = Iterable[Page | FailedPage | Reading]
"""Pages, or readings in which those of one page follow each other."""

CONTENTS = {kind: content for content, kind in OTHER_INK.items()}


def gathered(results: Results) -> Iterator[Page | FailedPage]:
    """Yield each page. One that is a page already is passed on at once."""
    waiting: list[Reading] = []
    for result in results:
        if waiting and not _goes_on(waiting[0], result):
            yield _page_of(waiting)
            waiting = []
        if not isinstance(result, Reading):
            yield result
        elif result.status is Status.ERROR:
            yield FailedPage(result.file, result.page, result.message or "")
        else:
            waiting.append(result)
    if waiting:
        yield _page_of(waiting)


def _goes_on(first: Reading, result: Page | FailedPage | Reading) -> bool:
    if not isinstance(result, Reading) or result.status is Status.ERROR:
        return False
    return (result.file, result.page) == (first.file, first.page)


def _page_of(readings: list[Reading]) -> Page:
    members: dict[tuple[type[Table | Line], int], list[Reading]] = defaultdict(list)
    for reading in readings:
        place = (Table, reading.table) if reading.table else (Line, reading.row or 1)
        members[place].append(reading)
    blocks: list[Table | Line] = []
    counts = {Table: 0, Line: 0}
    for (kind, number), own in members.items():
        # Where a program has left out a table or a line, the others keep their numbers.
        blocks += [kind(())] * (number - 1 - counts[kind])
        blocks.append(_table_of(own) if kind is Table else Line(_cells_of(own)))
        counts[kind] = max(number, counts[kind] + 1)
    first = readings[0]
    return Page(first.file, first.page or 1, tuple(blocks), first.rotation, first.dpi)


def _table_of(readings: list[Reading]) -> Table:
    cells = _cells_of(readings)
    named = {reading.column: reading.field for reading in readings if reading.field}
    columns = range(1, Table(cells).width + 1) if named else ()
    roles = {reading.row or 1: reading.role for reading in readings if reading.role}
    return Table(cells, tuple(named.get(n, f"column {n}") for n in columns), tuple(roles.items()))


def _cells_of(readings: list[Reading]) -> tuple[Cell, ...]:
    def place_of(reading: Reading) -> tuple[int, int]:
        return (reading.row or 1) if reading.table else 1, reading.column or 1

    cells = []
    for (row, column), sharing in groupby(sorted(readings, key=place_of), place_of):
        first = (own := list(sharing))[0]
        outline = first.outline or outline_of(first.box or (0, 0, 0, 0), first.rotation)
        spans = first.row_span, first.column_span
        cells.append(Cell(outline, row, column, *spans, value=_value_of(own)))
    return tuple(cells)


def _value_of(readings: list[Reading]) -> Value:
    """Make one value of all the readings in one place, so that none is lost."""
    first = readings[0]
    text = " ".join(reading.text for reading in readings if reading.text)
    if text or first.status is Status.BLANK:
        content = Content.NUMBER if text else Content.NOTHING
    else:
        content = CONTENTS.get(first.reason or "", Content.WORDS)
    flags = tuple(
        Flag(Doubt.RECORDED, reading.reason) if reading.reason else Flag(Doubt.UNCLEAR)
        for reading in readings
        if reading.status is Status.REVIEW
    )
    words, label = first.words or "", first.label or ""
    return Value(text, content, first.confidence, flags, words, first.suggested, label)
