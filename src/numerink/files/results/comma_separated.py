"""Pages as CSV: one rectangle, with what is set apart in further columns on the right."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from numerink.files.formulas import inert
from numerink.files.results.columns import Column, Kind
from numerink.files.results.notes import note_on
from numerink.files.results.rows import DOUBT, Row, number_in, shown
from numerink.files.results.stacking import PLACE_HEADINGS, Stacking
from numerink.numbers import HALF, meanings, without_closing
from numerink.page import FailedPage, Page, Role, Value


def write_csv(
    pages: Iterable[Page | FailedPage],
    file: TextIO,
    columns: Sequence[Column] = (),
    decimal_mark: str | None = None,
) -> list[str]:
    stacking = Stacking(pages, columns)
    main, *others = stacking.groups
    width = max((len(group.columns) for group in others), default=0)
    apart = [Column(f"other {n + 1}") for n in range(width)]
    writer = csv.writer(file, lineterminator="\n")

    def write(row: Row, texts: list[str], note: str) -> None:
        blanks = [""] * (len(main.columns) + len(apart) - len(texts))
        place = inert(row.page.file), row.page.number, row.table, row.number
        writer.writerow([*place, *map(inert, texts), *blanks, inert(note)])

    writer.writerow([*PLACE_HEADINGS, *(inert(name) for name, _ in main.columns + apart), "note"])
    last_apart = None
    for group, row in stacking.rows():
        before = [] if group is main else [""] * len(main.columns)
        if group is not main and group is not last_apart:
            last_apart = group
            if group.is_named:  # The columns on the right are shared, so its names take a row.
                names = [name for name, _ in group.columns]
                write(row._replace(number=None), before + names, Role.HEADING)
        texts = [
            _text_of(cell.value, kind, decimal_mark or ".")
            for cell, (_, kind) in zip(row.cells, group.columns, strict=False)
        ]
        write(row, before + texts, note_on(row, main.columns if group is main else apart))
    return stacking.notices()


def _text_of(value: Value, kind: Kind | None, decimal_mark: str) -> str:
    if not number_in(value):
        return shown(value)
    text = without_closing(value.text)
    if HALF in text and kind in (None, Kind.NUMBER) and (values := meanings(text)):
        text = f"{values[decimal_mark]:.1f}".replace(".", decimal_mark)
    return text + DOUBT * bool(value.flags)
