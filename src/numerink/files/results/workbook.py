"""Pages as an XLSX workbook, in which only the highlighted cells are left to check."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from PIL import Image
from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from numerink.errors import InputError
from numerink.files.atomic import replacing
from numerink.files.results.columns import Column, Kind, Survey
from numerink.files.results.crops import Cropper
from numerink.files.results.notes_sheet import write_notes
from numerink.files.results.rows import Row, has_words, needs_picture, number_in, shown
from numerink.files.results.sheet import Contents, Sheet
from numerink.files.results.stacking import Group, Stacking
from numerink.files.results.styles import Styles
from numerink.page import FailedPage, Page, Role, Value

MAX_PICTURES = 5000  # Spreadsheet programs grow sluggish with many more.
MAX_ROWS = 1_048_575  # The format's own limit, less the heading.


class Need(IntEnum):
    """How much a cell needs its picture; the greatest need comes first."""

    DOUBT = 0
    WORDS = 1
    REPEATED_HEADING = 2


@dataclass
class _Census:
    """What must be known of a whole column before its first cell is written."""

    has_pictures: bool
    sure: Survey = field(default_factory=Survey)
    doubtful: Survey = field(default_factory=Survey)
    words: int = 0
    longest: int = 0

    def add(self, value: Value, role: Role | None) -> None:
        self.has_pictures |= needs_picture(value)
        self.longest = max(self.longest, cell_len(shown(value)))
        if role is not Role.HEADING:
            self.words += has_words(value)
            if number := number_in(value):
                (self.doubtful if value.flags else self.sure).add(number)

    def contents(self, kind: Kind | None, decimal_mark: str | None, is_loose: bool) -> Contents:
        """Type the column. Doubtful cells have a say only if it has no others, and loose none."""
        survey = Survey() if is_loose else self.sure if self.sure.total else self.doubtful
        typing = survey.typing(kind, decimal_mark)
        is_words = kind is Kind.WORDS or self.words > self.sure.total + self.doubtful.total
        return Contents(typing, is_words, self.has_pictures, self.longest)


class _Pictures:
    """Is first shown every row, and then shares out the pictures by need."""

    def __init__(self, crop: Cropper | None) -> None:
        self._crop = crop
        self._needs, self._given = Counter[Need](), Counter[Need]()
        self._first_pages: dict[Group, tuple[str, int | None]] = {}

    @property
    def left_out(self) -> int:
        return max(0, self._needs.total() - MAX_PICTURES) if self._crop else 0

    def note(self, group: Group, row: Row) -> None:
        self._needs.update(need for _, need in self._needs_in(group, row))

    def of_heading(self, group: Group) -> dict[int, Image.Image | None]:
        return {n: self._crop(paper) for n, paper in group.papers.items() if self._crop}

    def of_row(self, group: Group, row: Row) -> dict[int, Image.Image | None]:
        pictures = {}
        for index, need in self._needs_in(group, row):
            greater = sum(count for other, count in self._needs.items() if other < need)
            if self._crop and greater + self._given[need] < MAX_PICTURES:
                self._given[need] += 1
                pictures[index] = self._crop(row.record_of(row.cells[index]))
        return pictures

    def _needs_in(self, group: Group, row: Row) -> Iterator[tuple[int, Need]]:
        page = row.page.file, row.page.number
        is_first = self._first_pages.setdefault(group, page) == page
        words = Need.REPEATED_HEADING if row.role is Role.HEADING and not is_first else Need.WORDS
        for index, cell in enumerate(row.cells):
            if needs_picture(cell.value):
                yield index, Need.DOUBT if cell.value.flags else words


def write_xlsx(
    pages: Iterable[Page | FailedPage],
    path: Path,
    columns: Sequence[Column] = (),
    decimal_mark: str | None = None,
    crop: Cropper | None = None,
) -> list[str]:
    stacking, pictures = Stacking(pages, columns), _Pictures(crop)
    if max(group.rows for group in stacking.groups) > MAX_ROWS:
        raise InputError(f"a sheet holds at most {MAX_ROWS:,} rows; write CSV instead")
    contents = _surveyed(stacking, pictures, decimal_mark)
    notices = stacking.notices() + _text_notices(contents)
    if left_out := pictures.left_out:
        notices.append(f"{left_out:,} cells show no picture, as the limit is {MAX_PICTURES:,}.")

    with replacing(path) as temporary:
        # Zipped in memory: after a full disk, XlsxWriter would leave its zip file to fail again.
        zipped = io.BytesIO()
        book = Workbook(zipped, {"constant_memory": True, "tmpdir": temporary.parent})
        styles, sheets = Styles(book), {}
        for group, own in contents.items():
            sheets[group] = Sheet(book.add_worksheet(group.title), styles, group, own)
            sheets[group].head(pictures.of_heading(group))
        for group, row in stacking.rows():
            sheets[group].add(row, pictures.of_row(group, row))
        for sheet in sheets.values():
            sheet.finish()
        if strays := sum(sheet.strays for sheet in sheets.values()):
            notices.append(f"Highlighted as text in a column of numbers: {strays:,} of the cells.")
        write_notes(book.add_worksheet("Notes"), styles, sheets.values(), notices)
        try:
            book.close()
        except FileCreateError as error:
            # The system's own error, such as a full disk, without the frames that hold the zip.
            raise error.args[0].with_traceback(None) from None
        temporary.write_bytes(zipped.getvalue())
    return notices


def _surveyed(
    stacking: Stacking, pictures: _Pictures, decimal_mark: str | None
) -> dict[Group, list[Contents]]:
    censuses = {
        group: [_Census(has_pictures=n in group.papers) for n in range(len(group.columns))]
        for group in stacking.groups
    }
    for group, row in stacking.rows():
        pictures.note(group, row)
        for census, cell in zip(censuses[group], row.cells, strict=False):
            census.add(cell.value, row.role)
    return {
        group: [
            census.contents(column.kind, decimal_mark, group.is_loose)
            for census, column in zip(own, group.columns, strict=True)
        ]
        for group, own in censuses.items()
    }


def _text_notices(contents: Mapping[Group, list[Contents]]) -> list[str]:
    return [
        f"On sheet '{group.title}', {column.name} is text because {content.typing.notice}."
        for group, own in contents.items()
        for column, content in zip(group.columns, own, strict=True)
        if content.typing.notice and not content.is_words
    ]
