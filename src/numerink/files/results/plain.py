"""The formats that are written as the pages come: text for people and JSON lines for programs."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from rich.cells import cell_len

from numerink.files.results.rows import Row, blocks_of, name_of, shown
from numerink.page import FailedPage, Page, Table
from numerink.records import readings_of


def write_json_lines(pages: Iterable[Page | FailedPage], file: TextIO) -> None:
    for page in pages:
        file.writelines(json.dumps(reading.as_json()) + "\n" for reading in readings_of(page))


def write_text(pages: Iterable[Page | FailedPage], file: TextIO) -> None:
    """Write what is on the pages as plain text. Of several pages, each is named."""
    pages = iter(pages)
    first = list(islice(pages, 2))
    if len(first) == 1 and isinstance(first[0], FailedPage):
        return  # A script that takes the output for the number must get none.
    for page in chain(first, pages):
        lines, name = list(_lines(page)) or ["[blank]"], name_of(page.file, page.number)
        if len(first) == 1:
            print(*lines, sep="\n", file=file)
        elif len(lines) == 1:
            print(name, *lines, sep="\t", file=file)
        else:
            print(f"{name}:", *lines, "", sep="\n", file=file)


def _lines(page: Page | FailedPage) -> Iterator[str]:
    if isinstance(page, FailedPage):
        yield f"[error] {page.message}"
    last_table = None
    for index, (block, rows) in enumerate(blocks_of(page)):
        if index and rows[0].table != last_table:
            yield ""
        last_table = rows[0].table
        if isinstance(block, Table):
            yield from _grid(block, rows)
        else:
            yield " ".join(shown(cell.value) for cell in rows[0].cells)


def _grid(table: Table, rows: list[Row]) -> Iterator[str]:
    texts = [[shown(cell.value) for cell in row.cells] for row in rows]
    if table.fields:
        texts.insert(0, list(table.fields))
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        padded = (" " * (n - cell_len(text)) + text for text, n in zip(row, widths, strict=True))
        yield f"| {' | '.join(padded)} |"
