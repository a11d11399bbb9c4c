"""Delimited text as rows of numbers. `numpy.loadtxt` parses, and this words what it refuses."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.headings import INDEX_NAMES, as_number, header_among, is_heading, is_label_name
from numerink.files.opening import StrPath
from numerink.files.text import Line, quoted, read_lines

MAX_VALUE = 1e30  # Networks work in 32-bit floats, which end at 3e38.
_DELIMITERS = ";\t|,"  # The comma is last because it may be a decimal separator.
_MAX_HEADING_LINES = 10
_SAMPLE_LINES = 50
_BLOCK_LINES = 1000  # So that pixels are never all held as 8-byte floats.
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")
_QUOTED = re.compile(r'"[^"]*"')


def read_rows(path: StrPath) -> list[list[float]]:
    """The numbers of a delimited text file, without its title, header or row numbers."""
    table = Table.under_headings(read_lines(path), path)
    rows: list[list[float]] = table.numbers().astype(float).tolist()
    return rows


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
        margin = min(len(line.text) - len(line.text.lstrip(self.delimiter)) for line in lines)
        self.lines = [self._trimmed(line, margin) for line in lines]
        self.width = len(self.cells(self.lines[0]))
        self.heading = self.cells(self._trimmed(header, margin)) if header else []
        """The line above the rows, be it a header or a title."""
        self.names = self._names(header) if header else []

    @classmethod
    def under_headings(cls, lines: Sequence[Line], source: StrPath) -> "Table":
        """The table that starts below any title and header."""
        top = cls(lines[:_SAMPLE_LINES], source)
        width = len(top.cells(top.lines[-1]))
        headings: list[list[str]] = []
        for line in top.lines[: _MAX_HEADING_LINES + 1]:
            if not (line.is_comment or is_heading(top.cells(line), width)):
                header = lines[header_among(headings, width)] if headings else None
                return cls(lines[len(headings) :], source, header)
            headings.append(top.cells(line))
        raise InputError("no rows of numbers start near the top; check that this is data", source)

    @property
    def columns(self) -> list[int]:
        """The columns that hold data: all but `id`, and a first one headed as row numbers."""
        if len(self.names) < 2:
            return list(range(self.width))
        first = self.names[0] in INDEX_NAMES
        return [column for column in range(first, self.width) if self.names[column] != "id"] or [1]

    def names_of(self, columns: Sequence[int]) -> tuple[str, ...]:
        """The columns' headings, or none if there is no header."""
        return tuple(self.names[column] for column in columns if self.names)

    def cells(self, line: Line) -> list[str]:
        """One line, as text."""
        reader = csv.reader([line.text], delimiter=self.delimiter, skipinitialspace=True)
        try:
            return [cell.strip() for cell in next(reader)]
        except csv.Error:
            problem = "a cell is too long to be a value; check the separators"
            raise InputError(problem, self.source, line.number) from None

    def words(self, column: int) -> list[str]:
        """One column, as text."""
        try:
            words = self._parsed((line.text for line in self.lines), dtype=object, usecols=column)
            return [word.strip() for word in words.reshape(len(self.lines))]
        except ValueError:
            raise self._fault(self.lines, ()) from None

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[Any]:
        """(rows, columns) of finite numbers: uint8 if they all fit in it, or else float64."""
        columns = self.columns if columns is None else list(columns)
        # With `usecols`, NumPy would not compare the rows' lengths.
        unread = dict.fromkeys(set(range(self.width)).difference(columns), len)
        blocks = []
        for start in range(0, len(self.lines), _BLOCK_LINES):
            lines = self.lines[start : start + _BLOCK_LINES]
            texts = (_with_ascii_digits(self._with_decimal_points(line)) for line in lines)
            try:
                block = self._parsed(texts, converters=unread)
            except ValueError:
                raise self._fault(lines, columns) from None
            if block.shape != (len(lines), self.width) or not np.abs(block).max() <= MAX_VALUE:
                raise self._fault(lines, columns)
            blocks.append(_narrowed(block.take(columns, axis=1)))
        self.refuse_thousands(columns)
        return np.concatenate(blocks)

    def _parsed(self, texts: Iterable[str], **options: Any) -> NDArray[Any]:
        return np.loadtxt(
            texts, delimiter=self.delimiter, quotechar='"', comments=None, ndmin=2, **options
        )

    def _with_decimal_points(self, line: Line) -> str:
        if self.delimiter == ",":
            return _QUOTED.sub(lambda cell: cell[0].replace(",", "."), line.text)
        return line.text.replace(",", ".")

    def refuse_thousands(self, columns: Sequence[int]) -> None:
        """1,200 is a decimal only beside sure decimal commas, and then 1.200 may not be one."""
        with_commas = [line for line in self.lines if self._with_decimal_points(line) != line.text]
        has_decimal_commas = any(
            "," in cell
            and as_number(cell) is not None
            and (self.delimiter == ";" or not _MAYBE_THOUSANDS.fullmatch(cell))
            for line in with_commas
            for cell in self.cells(line)
        )
        separator, lines = (".", self.lines) if has_decimal_commas else (",", with_commas)
        for line in (line for line in lines if separator in line.text):
            cells = self.cells(line)
            for column in columns:
                if separator in cells[column] and _MAYBE_THOUSANDS.fullmatch(cells[column]):
                    raise InputError(
                        f"column {column + 1} holds {quoted(cells[column])}, which could be "
                        "thousands or a decimal; use decimal points throughout and no thousands "
                        "marks",
                        self.source,
                        line.number,
                    )

    def _fault(self, lines: Sequence[Line], columns: Sequence[int]) -> InputError:
        """Find the first thing that is wrong in lines that could not be parsed."""
        for line in lines:
            cells = self.cells(line)
            if line.text.count('"') % 2:
                problem = "a quotation mark is not closed; keep each row on one line"
                return InputError(problem, self.source, line.number)
            if len(cells) != self.width:
                first = f"that of line {self.lines[0].number} is {self.width}"
                problem = (
                    f"the row's length is {len(cells)}, but {first}; make the rows equally long"
                )
                return InputError(problem, self.source, line.number)
            for column in columns:
                if problem := _problem_with(cells[column]):
                    return InputError(f"column {column + 1} {problem}", self.source, line.number)
        return InputError("these are not rows of numbers; check the separators", self.source)

    def _names(self, header: Line) -> list[str]:
        names = [name.lstrip("# ").lower() for name in self.heading]
        if len(names) != self.width and any(map(is_label_name, names)):
            raise InputError(
                f"the header names {len(names)} columns but line {self.lines[0].number} fills "
                f"{self.width}; give every column a name and a value",
                self.source,
                header.number,
            )
        return names if len(names) == self.width else []  # Otherwise it is a title.

    def _trimmed(self, line: Line, margin: int) -> Line:
        """The line without the empty columns that a spreadsheet saves on either side."""
        text = line.text.removeprefix(self.delimiter * margin).rstrip(_DELIMITERS + " ")
        if self.delimiter == " ":
            text = " ".join(text.split())
        elif ' "' in text:  # To NumPy, a quotation mark after a space is an ordinary character.
            text = re.sub(rf'(?<=[{self.delimiter}]) +"', '"', text)
        return Line(line.number, text)


def _delimiter_of(lines: Sequence[Line]) -> str:
    """The delimiter that most lines use, or else a space."""
    texts = [line.text.rstrip(_DELIMITERS + " ") for line in lines[:_SAMPLE_LINES]]
    used = (d for d in _DELIMITERS if 2 * sum(d in text for text in texts) >= len(texts))
    return next(used, " ")


def _with_ascii_digits(text: str) -> str:
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def _problem_with(cell: str) -> str:
    value = as_number(cell)
    if not cell:
        return "is empty; fill it in or remove the row"
    if value is None:
        return f"holds {quoted(cell)}, which is not a number; correct or remove it"
    if not abs(value) <= MAX_VALUE:
        return f"holds {quoted(cell)}, which is not within ±{MAX_VALUE:g}; correct it"
    return ""


def _narrowed(block: NDArray[np.float64]) -> NDArray[Any]:
    small = block.clip(0, 255).astype(np.uint8)
    return small if np.array_equal(small, block) else block
