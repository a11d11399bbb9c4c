"""How one sheet of a workbook looks."""

import io
import re
from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from PIL import Image
from rich.cells import cell_len

from numerink.files.results.columns import Column, Kind, Typing
from numerink.files.results.notes import note_on
from numerink.files.results.rows import WORDS, Row, has_words, number_in, shown
from numerink.files.results.stacking import PLACE_HEADINGS, Group
from numerink.files.results.styles import (
    DOUBTFUL,
    FAILED,
    FAINT,
    HEADING,
    INDENTED,
    LEFT_OF_FILTER_BUTTON,
    RIGHT,
    SUGGESTED,
    TEXT,
    TOTAL,
    Styles,
)
from numerink.numbers import meanings, without_closing
from numerink.page import FailedPage, Role, Value

# In pixels. A picture lies wholly inside its cell, above the value, so that it sorts with its row.
NARROW, PICTURED, PICTURED_WORDS, WIDEST = 72, 124, 200, 420
PICTURE_HEIGHT, LINE_HEIGHT, PADDING = 42, 20, 4
LETTER_WIDTH, FILTER_BUTTON = 8, 30
SHARPNESS = 2  # Stored pixels for each one shown, so that zooming in helps.
MOVES_AND_HIDES_WITH_ITS_CELL = 1
HEADING_LINES = 3
FILE_WIDTHS = 12, 60  # The least and the most, in characters.


class Contents(NamedTuple):
    """What is known of a column's cells before the first is written."""

    typing: Typing
    is_words: bool
    """Whether most are."""
    has_pictures: bool
    longest: int
    """In letters."""


class Sheet:
    """Takes rows from top to bottom. Nothing is merged, as that would stop sorting."""

    def __init__(
        self, sheet: Any, styles: Styles, group: Group, contents: Sequence[Contents]
    ) -> None:
        columns, self._is_loose = group.columns, group.is_loose
        self._sheet, self._styles, self._columns, self._contents = sheet, styles, columns, contents
        self._widths = list(map(_width_of, columns, contents))
        self._first = len(PLACE_HEADINGS)
        self._note = self._first + len(columns)
        self._line = self._longest_file = 0
        self.strays = self.totals = 0
        """Sure cells that stayed text among numbers, and rows of totals."""
        self.guesses = self.passed_over = 0
        """Doubtful cells that a sum of their column includes, and those that it leaves out."""

    def head(self, pictures: Mapping[int, Image.Image | None]) -> None:
        for index, name in enumerate(PLACE_HEADINGS):
            self._write_text(index, name, HEADING, LEFT_OF_FILTER_BUTTON if index else {})
        lines = 1
        for index, (name, _) in enumerate(self._columns):
            side = INDENTED if self._contents[index].is_words else LEFT_OF_FILTER_BUTTON
            self._write_text(self._first + index, name, HEADING, side)
            letters = (self._widths[index] - FILTER_BUTTON) // LETTER_WIDTH
            lines = max(
                lines, len(wrap(name, max(1, letters * len(name) // (cell_len(name) or 1))))
            )
        self._write_text(self._note, "note", HEADING, INDENTED)
        self._show(pictures, lines)

    def add(self, row: Row, pictures: Mapping[int, Image.Image | None]) -> None:
        self._line += 1
        self._longest_file = max(self._longest_file, len(row.page.file))
        has_failed = isinstance(row.page, FailedPage)
        self._write_text(0, row.page.file, FAILED if has_failed else {})
        for index, count in enumerate((row.page.number, row.table, row.number), start=1):
            if count:
                self._sheet.write_number(self._line, index, count)
        values = [cell.value for cell in row.cells]
        is_summed = not self._is_loose and row.role is not Role.HEADING
        strays = [n for n, value in enumerate(values) if is_summed and self._strays(n, value)]
        for value, (typing, is_words, *_) in zip(values, self._contents, strict=False):
            if is_summed and value.flags and typing.kind is Kind.NUMBER:
                is_number = typing.value(value.text) is not None
                self.guesses += is_number
                self.passed_over += not (is_number or is_words)
        self.strays += len(strays)
        self.totals += row.role is Role.TOTAL
        for index, value in enumerate(values):
            self._write_cell(index, value, row.role, is_stray=index in strays)
        if note := note_on(row, self._columns, strays):
            self._write_text(self._note, note, INDENTED, FAILED if has_failed else FAINT)
        self._show(pictures)

    def finish(self) -> None:
        least, most = FILE_WIDTHS
        self._sheet.set_column(0, 0, min(max(least, self._longest_file + 2), most))
        self._sheet.set_column(1, self._first - 1, 9)
        for index, (content, width) in enumerate(zip(self._contents, self._widths, strict=True)):
            style = self._styles(TEXT, RIGHT) if content.typing.kind is Kind.TEXT else None
            self._sheet.set_column_pixels(self._first + index, self._first + index, width, style)
        self._sheet.set_column(self._note, self._note, 60)
        self._sheet.autofilter(0, 0, self._line, self._note)
        self._sheet.freeze_panes(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.repeat_rows(0)

    def _strays(self, index: int, value: Value) -> bool:
        """Tell whether SUM would pass over a cell that nothing else draws the eye to."""
        typing, is_words, *_ = self._contents[index]
        if typing.kind is not Kind.NUMBER or value.flags:
            return False
        if number := number_in(value):
            return typing.value(number) is None
        return not is_words and bool(meanings(value.words))  # Print that passed for words.

    def _write_cell(self, index: int, value: Value, role: Role | None, is_stray: bool) -> None:
        content, column = self._contents[index], self._first + index
        look = _look_of(value, is_stray) | (TOTAL if role is Role.TOTAL else {})
        number = None if role is Role.HEADING else content.typing.value(value.text)
        if number is not None:
            zeros = _with_its_zeros(without_closing(value.text), number)
            self._sheet.write_number(self._line, column, number, self._styles(look, zeros))
        elif text := shown(value):
            # A suggestion has its look, and no `?`, so that a name can be looked up.
            text = value.words if has_words(value) and value.words else text
            # In a column of numbers, a number that is typed over this must count as one.
            kind = TEXT if content.typing.kind is Kind.TEXT else {}
            self._write_text(column, text, look, INDENTED if content.is_words else RIGHT, kind)

    def _write_text(self, column: int, text: str, *style: Mapping[str, object]) -> None:
        self._sheet.write_string(self._line, column, storable(text), self._styles(*style))

    def _show(self, pictures: Mapping[int, Image.Image | None], lines: int = 1) -> None:
        """Put pictures above some lines of text."""
        room = PICTURE_HEIGHT + PADDING + 2 if any(pictures.values()) else 0
        if room or lines > 1:
            self._sheet.set_row_pixels(self._line, room + lines * LINE_HEIGHT)
        for index, picture in pictures.items():
            if picture:
                self._insert(index, picture)

    def _insert(self, index: int, picture: Image.Image) -> None:
        room = self._widths[index] - 2 * PADDING
        scale = min(room / picture.width, PICTURE_HEIGHT / picture.height)
        width, height = (max(1, round(side * scale)) for side in picture.size)
        stored = io.BytesIO()
        sharp = picture.resize((SHARPNESS * width, SHARPNESS * height), Image.Resampling.LANCZOS)
        sharp.save(stored, "JPEG", quality=85)
        placing = {
            "image_data": stored,
            "x_scale": 1 / SHARPNESS,
            "y_scale": 1 / SHARPNESS,
            "x_offset": PADDING + (0 if self._contents[index].is_words else room - width),
            "y_offset": PADDING,
            "object_position": MOVES_AND_HIDES_WITH_ITS_CELL,
            "description": "The cell as it is on the paper",
        }
        self._sheet.insert_image(self._line, self._first + index, "cell.jpg", placing)


def _look_of(value: Value, is_stray: bool) -> dict[str, object]:
    if value.flags or is_stray:
        return {**DOUBTFUL}
    if has_words(value) and value.is_suggestion:
        return {**SUGGESTED}
    return {**FAINT} if shown(value) == WORDS else {}


def _width_of(column: Column, content: Contents) -> int:
    """Fit the cells, their pictures, and the heading on a few lines."""
    name = column.name
    heading = max(*map(cell_len, [*name.split(), " "]), cell_len(name) // HEADING_LINES + 2)
    heading = max(heading, cell_len(name)) if cell_len(name) <= 10 else heading
    pictures = (PICTURED_WORDS if content.is_words else PICTURED) if content.has_pictures else 0
    texts = max(LETTER_WIDTH * (content.longest + 2), LETTER_WIDTH * heading + FILTER_BUTTON)
    return min(max(NARROW, pictures, texts), WIDEST)


def _with_its_zeros(text: str, value: float) -> dict[str, str]:
    """Return the format that shows `05` or `13.10` as written, and rounds no correction."""
    plain = text.replace(",", ".")
    parts = re.fullmatch(r"[-+]?(\d*)\.?(\d*)", plain)
    if not parts or float(plain) != value:  # Its marks group thousands.
        return {}
    whole, decimals = parts.groups()
    is_padded = len(whole) > 1 and whole.startswith("0")
    if not (is_padded or decimals.endswith("0")):
        return {}
    before = "0" * (len(whole) if is_padded else 1)
    return {"num_format": f"{before}.{'0' * len(decimals)}######" if decimals else before}


def storable(text: str) -> str:
    """Escape the bytes of a file's name that are no characters."""
    return text.encode(errors="backslashreplace").decode()
