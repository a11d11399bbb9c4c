"""Reading tables, and putting them in order with the writing round them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, count, groupby, product
from math import prod

import numpy as np

from numerink.nn import Array
from numerink.reader.verdicts import BLANK, Judged, Verdict
from numerink.records import Status
from numerink.vision.fields import Field, corners_of
from numerink.vision.tables import EMPTY, Table, aligned_blocks

FEWEST_LINES = 3  # Two lines may stand under each other by chance.
LEAST_FILLED = 0.6
NARROWEST_GAP = 0.8  # In heights of the writing. Closer numbers are running text.


def with_tables(
    loose: Judged, tables: list[Table], judge: Callable[[list[Field]], Judged], insist: bool
) -> Judged:
    """The page in reading order. To insist is to make a table of whatever else there is."""
    lines = [list(line) for _, line in groupby(loose, lambda word: word[0].row)]
    grids = []
    for table, cells in zip(tables, _read(tables, judge), strict=True):
        if table.is_strip:
            _insert(cells[0], lines)
        else:
            grids.append(cells)

    blocks = list(_with_aligned_tables(lines, insist))
    if insist and not grids and not any(block[0][0].table for block in blocks):
        return [(replace(word, table=1), verdict) for word, verdict in _numbered(blocks)]
    for grid in grids:
        follows = (place for place, block in enumerate(blocks) if _precedes(grid, block))
        blocks.insert(next(follows, len(blocks)), grid)
    return list(_numbered(blocks))


def _read(tables: list[Table], judge: Callable[[list[Field]], Judged]) -> Iterator[Judged]:
    """One verdict for each cell. All that are not clearly empty go to the network together."""
    inked = [field for table in tables for field in table.fields if field.picture.size]
    verdicts = (verdict for _, verdict in judge(inked))
    for table in tables:
        cells = [list(parts) for _, parts in groupby(table.fields, lambda f: (f.row, f.column))]
        yield [
            (parts[0], _together([next(verdicts) for part in parts if part.picture.size]))
            for parts in cells
        ]


def _together(parts: list[Verdict]) -> Verdict:
    """A cell's numbers, parted by spaces. It is as doubtful as any of them."""
    parts = [part for part in parts if part.status is not Status.BLANK] or parts
    if len(parts) < 2:
        return parts[0] if parts else BLANK
    text = " ".join(part.text for part in parts if part.text)
    confidence = round(prod(part.confidence for part in parts), 4)
    if doubtful := [part for part in parts if part.status is Status.REVIEW]:
        return Verdict(text, confidence, Status.REVIEW, doubtful[0].reason)
    if not text:
        return replace(parts[0], confidence=confidence)
    if all(part.text for part in parts):
        return Verdict(text, confidence, Status.OK)
    return Verdict(text, confidence, Status.REVIEW, "has other writing beside its number")


def _insert(strip: tuple[Field, Verdict], lines: list[Judged]) -> None:
    """Put a strip of boxes in the line that passes through it, or in a line of its own."""
    strip = replace(strip[0], table=None, column_span=1), strip[1]
    left, top, _, bottom = _box([strip])
    for place, line in enumerate(lines):
        level = (
            min(line, key=lambda word: abs(word[0].corners[0, 0] - left))[0].corners[:, 1].mean()
        )
        if level > bottom:
            lines.insert(place, [strip])
            return
        if level > top:
            lines[place] = sorted([*line, strip], key=lambda word: word[0].corners[:, 0].mean())
            return
    lines.append([strip])


def _with_aligned_tables(lines: list[Judged], insist: bool) -> Iterator[Judged]:
    done = 0
    for first, columns in aligned_blocks([np.array([_box([w]) for w in line]) for line in lines]):
        rows = lines[first : first + len(columns)]
        # Where the next line of numbers leaves the columns, the others kept them by chance.
        beside = lines[first - 1 : first] + lines[first + len(rows) :][:1]
        is_chance = any(
            sum(verdict.status is Status.OK for _, verdict in line) > 2 for line in beside
        )
        if insist or (_looks_tabular(rows, 1 + max(map(max, columns))) and not is_chance):
            yield from lines[done:first]
            yield _as_table(rows, columns)
            done = first + len(rows)
    yield from lines[done:]


def _looks_tabular(rows: list[Judged], column_count: int) -> bool:
    """Digits that are evenly spaced stand in columns too, but read along their line."""
    texts = [verdict.text for _, verdict in chain(*rows)]
    numbers = [text for text in texts if text]
    boxes = [np.array([_box([word]) for word in row]) for row in rows]
    gaps = np.concatenate([(b[1:, 0] - b[:-1, 2]) / np.median(b[:, 3] - b[:, 1]) for b in boxes])
    return bool(
        sum(len(row) > 1 for row in rows) >= FEWEST_LINES
        and np.quantile(gaps, 0.25) > NARROWEST_GAP
        and len(texts) >= LEAST_FILLED * len(rows) * column_count
        and len(numbers) >= len(texts) / 3
        and sum(len(number) > 1 for number in numbers) >= len(numbers) / 2
    )


def _as_table(rows: list[Judged], columns: list[Array]) -> Judged:
    """Where a line has nothing in a column, the cell is blank."""
    words = {
        (row, int(column)): word
        for row, line in enumerate(rows)
        for column, word in zip(columns[row], line, strict=True)
    }
    cells = []
    for row, column in product(range(len(rows)), range(1 + max(map(max, columns)))):
        if not (word := words.get((row, column))):
            nearest = min((abs(other - row), other) for other, its in words if its == column)[1]
            left, _, right, _ = _box([words[nearest, column]])
            _, top, _, bottom = _box(rows[row])
            word = Field(EMPTY, corners_of(left, top, right, bottom)), BLANK
        cells.append((replace(word[0], table=1, row=row + 1, column=column + 1), word[1]))
    return cells


def _precedes(grid: Judged, other: Judged) -> bool:
    """From top to bottom, and from left to right where two stand side by side."""
    own, its = _box(grid), _box(other)
    is_beside = (
        min(own[3], its[3]) - max(own[1], its[1]) > min(own[3] - own[1], its[3] - its[1]) / 2
    )
    return bool(own[0] < its[0] if is_beside and other[0][0].table else own[1] < its[1])


def _numbered(blocks: list[Judged]) -> Iterator[tuple[Field, Verdict]]:
    tables, lines = count(1), count(1)
    for block in blocks:
        is_table = block[0][0].table
        number = next(tables if is_table else lines)
        for place, (field, verdict) in enumerate(block, start=1):
            if is_table:
                yield replace(field, table=number), verdict
            else:
                yield replace(field, row=number, column=place), verdict


def _box(block: Judged) -> Array:
    corners = np.concatenate([field.corners for field, _ in block])
    return np.concatenate([corners.min(axis=0), corners.max(axis=0)])
