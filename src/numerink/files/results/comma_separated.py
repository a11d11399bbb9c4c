"""Readings as CSV: one rectangle, with what is set apart in further columns on the right."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO

from numerink.files.formulas import inert
from numerink.files.results.columns import Column, without_closing
from numerink.files.results.rows import Cell, rows_of
from numerink.files.results.stacking import PLACE_HEADINGS, Stacking, note_on
from numerink.records import Reading


def write_csv(
    readings: Iterable[Reading], file: TextIO, columns: Sequence[Column] = ()
) -> list[str]:
    stacking = Stacking(readings, columns)
    main = stacking.columns_of(stacking.main)
    widths = (group.width for shape, group in stacking.groups.items() if shape != stacking.main)
    apart = [Column(f"other {n + 1}") for n in range(max(widths, default=0))]

    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*PLACE_HEADINGS, *(inert(name) for name, _ in main + apart), "note"])
    for row in rows_of(readings):
        is_main = stacking.shape_of(row) == stacking.main
        texts = [""] * (0 if is_main else len(main)) + [_text_of(cell) for cell in row.cells]
        texts += [""] * (len(main) + len(apart) - len(texts))
        note = inert(note_on(row, main if is_main else apart))
        writer.writerow([inert(row.file), row.page, row.table, row.number, *texts, note])
    return stacking.notices()


def _text_of(cell: Cell) -> str:
    return inert(without_closing(cell.text))
