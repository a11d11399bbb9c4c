"""Readings as an XLSX workbook, in which only the highlighted cells are left to check."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.results.columns import Column, Survey, Typing
from numerink.files.results.crops import Cropper
from numerink.files.results.rows import Cell, Row, rows_of
from numerink.files.results.sheet import Sheet, Styles, write_notes
from numerink.files.results.stacking import Shape, Stacking
from numerink.records import Reading

MAX_PICTURES = 5000  # Spreadsheet programs grow sluggish with many more.
MAX_ROWS = 1_048_575  # The format's own limit, less the heading.


class Need(IntEnum):
    """How much a cell needs its picture; the greatest need comes first."""

    DOUBT = 0
    WORDS = 1
    REPEATED_HEADING = 2


@dataclass
class _Census:
    """What must be known of all rows before the first is written."""

    sure: dict[tuple[Shape, int], Survey] = field(default_factory=lambda: defaultdict(Survey))
    doubtful: dict[tuple[Shape, int], Survey] = field(default_factory=lambda: defaultdict(Survey))
    needs: Counter[Need] = field(default_factory=Counter)
    first_pages: dict[Shape, tuple[str, int | None]] = field(default_factory=dict)

    def add(self, row: Row, shape: Shape) -> None:
        for index, cell in enumerate(row.cells):
            if cell.digits:
                (self.doubtful if cell.doubts else self.sure)[shape, index].add(cell.digits)
            if (need := self.need_of(cell, row, shape)) is not None:
                self.needs[need] += 1

    def survey_of(self, shape: Shape, index: int) -> Survey:
        """Doubtful cells have a say in their column's type only if it has no others."""
        return self.sure.get((shape, index)) or self.doubtful[shape, index]

    def need_of(self, cell: Cell, row: Row, shape: Shape) -> Need | None:
        page = row.file, row.page
        is_first = self.first_pages.setdefault(shape, page) == page
        if cell.doubts:
            return Need.DOUBT
        if not cell.has_words:
            return None
        return Need.REPEATED_HEADING if row.has_only_words and not is_first else Need.WORDS


def write_xlsx(
    readings: Iterable[Reading],
    path: Path,
    columns: Sequence[Column] = (),
    decimal_mark: str | None = None,
    crop: Cropper | None = None,
) -> list[str]:
    stacking, census = Stacking(readings, columns), _Census()
    if max(group.rows for group in stacking.groups.values()) > MAX_ROWS:
        raise InputError(f"a sheet holds at most {MAX_ROWS:,} rows; write CSV instead")
    for row in rows_of(readings):
        census.add(row, stacking.shape_of(row))
    typings = {
        shape: [
            census.survey_of(shape, index).typing(column.kind, decimal_mark)
            for index, column in enumerate(stacking.columns_of(shape))
        ]
        for shape in stacking.groups
    }
    allowed = _share_out(census.needs, MAX_PICTURES if crop else 0)
    notices = stacking.notices() + _text_notices(stacking, typings)
    if crop and (left_out := census.needs.total() - allowed.total()):
        notices.append(f"{left_out:,} cells show no picture, as the limit is {MAX_PICTURES:,}.")

    with replacing(path) as temporary:
        # Zipped in memory: after a full disk, XlsxWriter would leave its zip file to fail again.
        zipped = io.BytesIO()
        book = Workbook(zipped, {"constant_memory": True, "tmpdir": temporary.parent})
        styles = Styles(book)
        sheets = {
            shape: Sheet(
                book.add_worksheet(_title(stacking, shape)),
                styles, stacking.columns_of(shape), typings[shape],
            )
            for shape in stacking.groups
        }  # fmt: skip
        for row in rows_of(readings):
            shape, pictures = stacking.shape_of(row), {}
            for index, cell in enumerate(row.cells):
                need = census.need_of(cell, row, shape)
                if crop and need is not None and allowed[need]:
                    allowed[need] -= 1
                    pictures[index] = crop(cell.as_one)
            sheets[shape].add(row, pictures)
        for sheet in sheets.values():
            sheet.finish()
        if strays := sum(sheet.strays for sheet in sheets.values()):
            notices.append(f"Highlighted as text in a column of numbers: {strays:,} of the cells.")
        write_notes(book.add_worksheet("Notes"), styles, notices)
        try:
            book.close()
        except FileCreateError as error:
            # The system's own error, such as a full disk, without the frames that hold the zip.
            raise error.args[0].with_traceback(None) from None
        temporary.write_bytes(zipped.getvalue())
    return notices


def _share_out(needs: Counter[Need], pictures: int) -> Counter[Need]:
    allowed: Counter[Need] = Counter()
    for need in Need:
        allowed[need] = min(needs[need], pictures - allowed.total())
    return allowed


def _title(stacking: Stacking, shape: Shape) -> str:
    return "Readings" if shape == stacking.main else shape.title


def _text_notices(stacking: Stacking, typings: dict[Shape, list[Typing]]) -> list[str]:
    return [
        f"On sheet '{_title(stacking, shape)}', {column.name} is text because {typing.notice}."
        for shape in stacking.groups
        for column, typing in zip(stacking.columns_of(shape), typings[shape], strict=True)
        if typing.notice and (shape.is_table or shape == stacking.main)
    ]
