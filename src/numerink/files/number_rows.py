"""Delimited text as rows of numbers. Every text format is read through here."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.text import Line, quoted, read_lines

MAX_VALUE = 1e30  # Networks work in 32-bit floats, which end at 3e38.
LABEL_NAMES = ("label", "labels", "class", "target", "digit", "y")
_INDEX_NAMES = ("", "id", "index", "unnamed: 0")
_DELIMITERS = ";\t|,"  # The comma is last because it may be a decimal mark.
_MAX_HEADING_LINES = 10
_SAMPLE_LINES = 50
_BLOCK_LINES = 1000
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")


def read_rows(path: StrPath) -> list[list[float]]:
    """The numbers of a delimited text file, without its title, header or row numbers."""
    table = Table.under_headings(read_lines(path), path)
    rows: list[list[float]] = table.numbers().astype(float).tolist()
    return rows


def as_number(cell: str) -> float | None:
    """The value of a cell, with a decimal point or comma, or None if it is not a number."""
    try:
        return None if "_" in cell else float(cell.replace(",", "."))  # To Python, 1_2 is 12.
    except ValueError:
        return None


def is_label_name(cell: str) -> bool:
    """Whether a cell can only be the heading of a label column. A lone y could be a class."""
    return len(cell) > 1 and cell.lower() in LABEL_NAMES


class Table:
    """Lines of cells, parted by semicolons, tabs, bars, commas or spaces."""

    def __init__(
        self,
        lines: Sequence[Line],
        source: StrPath,
        header: Line | None = None,
        delimiter: str | None = None,
    ) -> None:
        self.source = source
        self.delimiter = delimiter or _delimiter_of(lines)
        margin = _empty_columns_before(lines, self.delimiter)
        self.lines = [self._trimmed(line, margin) for line in lines]
        self.width = len(self.cells(self.lines[0]))
        self.names = self._names(self._trimmed(header, margin)) if header else []

    @classmethod
    def under_headings(cls, lines: Sequence[Line], source: StrPath) -> "Table":
        """The table that starts below any title and header."""
        top = cls(lines[:_SAMPLE_LINES], source)
        width = len(top.cells(top.lines[-1]))
        for start, line in enumerate(top.lines[: _MAX_HEADING_LINES + 1]):
            if not (line.is_comment or _is_heading(top.cells(line), width)):
                # A row of units or a comment may stand between the header and the numbers.
                named = [n for n in range(start) if _has_known_name(top.cells(top.lines[n]), width)]
                header = lines[(named or [start - 1])[-1]] if start else None
                return cls(lines[start:], source, header)
        raise InputError("no rows of numbers start near the top; check that this is data", source)

    @property
    def columns(self) -> list[int]:
        """The columns that hold data: all but a first one headed as row numbers."""
        has_index = len(self.names) > 1 and self.names[0] in _INDEX_NAMES
        return list(range(has_index, self.width))

    def names_of(self, columns: Sequence[int]) -> tuple[str, ...]:
        """Empty if there is no header."""
        return tuple(self.names[column] for column in columns if self.names)

    def cells(self, line: Line) -> list[str]:
        if self.delimiter is None:
            return [cell.strip('"') for cell in line.text.split()]
        try:
            cells = next(csv.reader([line.text], delimiter=self.delimiter, skipinitialspace=True))
        except csv.Error:
            raise InputError(
                "a cell is too long to be a value; check the separators", self.source, line.number
            ) from None
        return [cell.strip() for cell in cells]

    def words(self, column: int) -> list[str]:
        """One column, as text."""
        words = []
        for line in self.lines:
            if self._is_plain(line):
                words.append(self._plain_cell(line, column))
            else:
                words.append(self._checked_cells(line)[column])
        return words

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[Any]:
        """(rows, columns) of finite numbers: uint8 if they all fit in it, or else float64."""
        columns = self.columns if columns is None else columns
        blocks = [
            _narrowed(self._block(self.lines[start : start + _BLOCK_LINES], columns))
            for start in range(0, len(self.lines), _BLOCK_LINES)
        ]
        return np.concatenate(blocks)

    def _names(self, header: Line) -> list[str]:
        names = [name.lstrip("# ").lower() for name in self.cells(header)]
        if len(names) == self.width:
            return names
        if any(map(is_label_name, names)):
            raise InputError(
                f"the header names {len(names)} columns but line {self.lines[0].number} fills "
                f"{self.width}; give every column a name and a value",
                self.source,
                header.number,
            )
        return []  # It is a title.

    def _block(self, lines: Sequence[Line], columns: Sequence[int]) -> NDArray[np.float64]:
        # NumPy's parser is far quicker, but cannot say what is wrong in the user's terms.
        if all(map(self._is_plain, lines)):
            texts = [line.text for line in lines]
            if self.delimiter == ";" and not any("." in text for text in texts):
                texts = [text.replace(",", ".") for text in texts]
            with suppress(ValueError):
                block = np.loadtxt(
                    texts, delimiter=self.delimiter, usecols=columns, comments=None, ndmin=2
                )
                if (np.abs(block) <= MAX_VALUE).all():
                    return block
        return np.array([self._row(line, columns) for line in lines])

    def _row(self, line: Line, columns: Sequence[int]) -> list[float]:
        cells = self._checked_cells(line)
        return [self._number(cells[column], line, column) for column in columns]

    def _number(self, cell: str, line: Line, column: int) -> float:
        value = as_number(cell)
        if not cell:
            problem = "is empty; fill it in or remove the row"
        elif value is None:
            problem = f"holds {quoted(cell)}, which is not a number; correct or remove it"
        elif not abs(value) <= MAX_VALUE:
            problem = f"holds {quoted(cell)}, which is not within ±{MAX_VALUE:g}; correct it"
        elif _MAYBE_THOUSANDS.fullmatch(cell) and ("," in cell) != self._has_decimal_commas:
            problem = (
                f"holds {quoted(cell)}, which could be thousands or a decimal; "
                "use decimal points throughout and no thousands marks"
            )
        else:
            return value
        raise InputError(f"column {column + 1} {problem}", self.source, line.number)

    @cached_property
    def _has_decimal_commas(self) -> bool:
        """Whether some number's comma is beyond doubt, as any is between semicolons."""
        return any(
            "," in cell
            and as_number(cell) is not None
            and (self.delimiter == ";" or not _MAYBE_THOUSANDS.fullmatch(cell))
            for line in self.lines
            for cell in self.cells(line)
        )

    def _checked_cells(self, line: Line) -> list[str]:
        cells = self.cells(line)
        if len(cells) != self.width:
            raise InputError(
                f"the row's length is {len(cells)}, but that of line {self.lines[0].number} is "
                f"{self.width}; make the rows equally long",
                self.source,
                line.number,
            )
        return cells

    def _is_plain(self, line: Line) -> bool:
        """Whether splitting alone gives the right number of cells."""
        if '"' in line.text:
            return False
        if self.delimiter is None:
            return len(line.text.split()) == self.width
        return line.text.count(self.delimiter) == self.width - 1

    def _plain_cell(self, line: Line, column: int) -> str:
        if column == self.width - 1:
            return line.text.rsplit(self.delimiter, 1)[-1].strip()
        return line.text.split(self.delimiter, column + 1)[column].strip()

    def _trimmed(self, line: Line, margin: int) -> Line:
        """The line without the empty columns that a spreadsheet saves on either side."""
        text = line.text.removeprefix((self.delimiter or "") * margin)
        return Line(line.number, text.rstrip(_DELIMITERS + " "))


def _delimiter_of(lines: Sequence[Line]) -> str | None:
    """The delimiter that most lines use, or None for spaces."""
    texts = [line.text.rstrip(_DELIMITERS + " ") for line in lines[:_SAMPLE_LINES]]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in text for text in texts) >= len(texts):
            return delimiter
    return None


def _empty_columns_before(lines: Sequence[Line], delimiter: str | None) -> int:
    return min(len(line.text) - len(line.text.lstrip(delimiter)) for line in lines)


def _has_known_name(cells: list[str], width: int) -> bool:
    """Whether a heading names every column, and among them the labels or the row numbers."""
    names = [cell.lower() for cell in cells]
    return len(names) == width and bool({*names} & {*LABEL_NAMES, *_INDEX_NAMES} - {""})


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether a line near the top is a title or header. A row with slips in it is neither."""
    if any(map(is_label_name, cells)):
        return True
    # pandas heads unnamed columns 0, 1, 2...; a short row like that could well be data.
    counted = [str(number) for number in range(len(cells))]
    if (cells == counted and len(cells) >= 16) or cells == ["", *counted[:-1]]:
        return True
    numbers = sum(as_number(cell) is not None for cell in cells)
    words = sum(map(bool, cells)) - numbers
    return numbers == 0 or (words >= numbers and len(cells) != width)


def _narrowed(block: NDArray[np.float64]) -> NDArray[Any]:
    small = block.clip(0, 255).astype(np.uint8)
    return small if np.array_equal(small, block) else block
