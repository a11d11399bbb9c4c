"""How one sheet of a workbook looks."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

from PIL import Image

from numerink.files.results.columns import Column, Kind, Typing, without_closing
from numerink.files.results.rows import DASH, WORDS, Cell, Row
from numerink.files.results.stacking import PLACE_HEADINGS, note_on

DOUBTFUL = {"bg_color": "#FFEB84"}
FAILED = {"bg_color": "#FFC7CE"}
FAINT = {"font_color": "#707070"}
HEADING = {"bold": True, "bg_color": "#E7ECF2", "bottom": 1}
TEXT = {"num_format": "@"}  # So that a correction keeps its leading zeros too.
RIGHT = {"align": "right"}
LEFT_OF_FILTER_BUTTON = {"align": "right", "indent": 2}
INDENTED = {"indent": 1}

# In pixels. A picture lies wholly inside its cell, above the value, so that it sorts with its row.
COLUMN_WIDTH, ROW_HEIGHT, PADDING = 124, 68, 4
PICTURE_WIDTH, PICTURE_HEIGHT = COLUMN_WIDTH - 2 * PADDING, 42
SHARPNESS = 2  # Stored pixels for each one shown, so that zooming in helps.
MOVES_AND_HIDES_WITH_ITS_CELL = 1
FILE_WIDTHS = 12, 60  # The least and the most, in characters.


class Styles:
    """A workbook's cell formats, each made once."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[frozenset[tuple[str, object]], Any] = {}

    def __call__(self, *parts: Mapping[str, object]) -> Any:
        style = {name: value for part in parts for name, value in part.items()}
        key = frozenset(style.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(style)
        return self._formats[key]


class Sheet:
    """Takes rows from top to bottom. Nothing is merged, as that would stop sorting."""

    def __init__(
        self, sheet: Any, styles: Styles, columns: Sequence[Column], typings: Sequence[Typing]
    ) -> None:
        self._sheet, self._styles, self._columns, self._typings = sheet, styles, columns, typings
        self._first = len(PLACE_HEADINGS)
        self._note = self._first + len(columns)
        self._line = self._longest_file = 0
        self.strays = 0
        """How many sure cells stayed text in a column of numbers."""
        for index, name in enumerate([*PLACE_HEADINGS, *(name for name, _ in columns)]):
            self._write_text(index, name, HEADING, LEFT_OF_FILTER_BUTTON if index else {})
        self._write_text(self._note, "note", HEADING, INDENTED)

    def add(self, row: Row, pictures: Mapping[int, Image.Image | None]) -> None:
        self._line += 1
        self._longest_file = max(self._longest_file, len(row.file))
        self._write_text(0, row.file, FAILED if row.error else {})
        for index, count in enumerate((row.page, row.table, row.number), start=1):
            if count:
                self._sheet.write_number(self._line, index, count)
        strays = [index for index, cell in enumerate(row.cells) if self._is_stray(index, cell)]
        self.strays += len(strays)
        for index, cell in enumerate(row.cells):
            self._write_cell(index, cell, is_highlighted=bool(cell.doubts) or index in strays)
        if note := note_on(row, self._columns, strays):
            self._write_text(self._note, note, INDENTED, FAILED if row.error else FAINT)
        for index, picture in pictures.items():
            if picture:
                self._show(index, picture)

    def finish(self) -> None:
        least, most = FILE_WIDTHS
        self._sheet.set_column(0, 0, min(max(least, self._longest_file + 2), most))
        self._sheet.set_column(1, self._first - 1, 9)
        for index, typing in enumerate(self._typings, start=self._first):
            style = self._styles(TEXT, RIGHT) if typing.kind is Kind.TEXT else None
            self._sheet.set_column_pixels(index, index, COLUMN_WIDTH, style)
        self._sheet.set_column(self._note, self._note, 60)
        self._sheet.autofilter(0, 0, self._line, self._note)
        self._sheet.freeze_panes(1, 0)
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        self._sheet.set_landscape()
        self._sheet.fit_to_pages(1, 0)
        self._sheet.repeat_rows(0)

    def _is_stray(self, index: int, cell: Cell) -> bool:
        """Whether SUM would pass over a cell that nothing else draws the eye to."""
        typing = self._typings[index]
        is_sure_number = typing.kind is Kind.NUMBER and bool(cell.digits) and not cell.doubts
        return is_sure_number and typing.value(cell.digits) is None

    def _write_cell(self, index: int, cell: Cell, is_highlighted: bool) -> None:
        typing, column = self._typings[index], self._first + index
        look = DOUBTFUL if is_highlighted else FAINT if cell.text == WORDS else {}
        value = typing.value(cell.digits)
        if value is not None:
            zeros = _with_its_zeros(without_closing(cell.digits), value)
            self._sheet.write_number(self._line, column, value, self._styles(look, zeros))
        elif cell.text:
            # In a column of numbers, a number that is typed over this must count as one.
            self._write_text(
                column, cell.text, look, RIGHT, TEXT if typing.kind is Kind.TEXT else {}
            )

    def _write_text(self, column: int, text: str, *style: Mapping[str, object]) -> None:
        self._sheet.write_string(self._line, column, _storable(text), self._styles(*style))

    def _show(self, index: int, picture: Image.Image) -> None:
        scale = min(PICTURE_WIDTH / picture.width, PICTURE_HEIGHT / picture.height)
        width, height = (max(1, round(side * scale)) for side in picture.size)
        stored = io.BytesIO()
        sharp = picture.resize((SHARPNESS * width, SHARPNESS * height), Image.Resampling.LANCZOS)
        sharp.save(stored, "JPEG", quality=85)
        placing = {
            "image_data": stored,
            "x_scale": 1 / SHARPNESS,
            "y_scale": 1 / SHARPNESS,
            "x_offset": COLUMN_WIDTH - PADDING - width,
            "y_offset": PADDING,
            "object_position": MOVES_AND_HIDES_WITH_ITS_CELL,
            "description": "The cell as it is on the paper",
        }
        self._sheet.set_row_pixels(self._line, ROW_HEIGHT)
        self._sheet.insert_image(self._line, self._first + index, "cell.jpg", placing)


def write_notes(sheet: Any, styles: Styles, notices: Sequence[str]) -> None:
    """The key to the other sheets, and what the run said, for whoever gets only the file."""
    key = [
        (
            "Highlighted",
            DOUBTFUL,
            "A best guess, or text among numbers. Check it, and type over it.",
        ),
        ("?", DOUBTFUL, "Ink that may be a number."),
        (WORDS, FAINT, "Words or other ink, but no number."),
        (DASH, {}, "A dash on the paper. An empty cell is empty on the paper too."),
        ("Red", FAILED, "A file or page that could not be read."),
        *(("Notice", {}, notice) for notice in notices),
    ]
    sheet.set_column(0, 0, 14)
    sheet.set_column(1, 1, 100)
    sheet.set_landscape()
    for line, (sign, look, meaning) in enumerate(key):
        sheet.write_string(line, 0, sign, styles(look, {"valign": "top"}))
        sheet.write_string(line, 1, _storable(meaning), styles({"text_wrap": True}))


def _with_its_zeros(text: str, value: float) -> dict[str, str]:
    """The format that shows `05` or `13.10` as written, and does not round a correction."""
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


def _storable(text: str) -> str:
    """A file's name can hold bytes that are no characters."""
    return text.encode(errors="backslashreplace").decode()
