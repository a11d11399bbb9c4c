"""The formats that are written as the pages come: text for people and JSON lines for programs."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, groupby, islice
from typing import TextIO

from numerink.files.results.rows import Row, pages_of
from numerink.records import Reading


def write_json_lines(readings: Iterable[Reading], file: TextIO) -> None:
    for reading in readings:
        file.write(json.dumps(reading.as_json()) + "\n")


def write_text(readings: Iterable[Reading], file: TextIO) -> None:
    """One page gives only what is written on it. Of several, each is named."""
    pages = pages_of(readings)
    first = list(islice(pages, 2))
    if len(first) == 1 and first[0][0].error:
        return  # A script that takes the output for the number must get none.
    for rows in chain(first, pages):
        lines = list(_lines(rows))
        if len(first) == 1:
            print(*lines, sep="\n", file=file)
        elif len(lines) == 1:
            print(rows[0].place, *lines, sep="\t", file=file)
        else:
            print(f"{rows[0].place}:", *lines, "", sep="\n", file=file)


def _lines(rows: list[Row]) -> Iterator[str]:
    for index, (table, block) in enumerate(groupby(rows, lambda row: row.table)):
        if index:
            yield ""
        yield from _grid(list(block)) if table else map(_line, block)


def _line(row: Row) -> str:
    if row.error:
        return f"[error] {row.error}"
    return " ".join(cell.text for cell in row.cells if cell.text) or "[blank]"


def _grid(rows: list[Row]) -> Iterator[str]:
    texts = [[cell.text for cell in row.cells] for row in rows]
    if rows[0].names:
        texts.insert(0, list(rows[0].names))
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        yield f"| {' | '.join(map(str.rjust, row, widths))} |"
