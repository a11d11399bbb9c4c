"""Delimited text as rows of numbers. `numpy.loadtxt` parses, and this words what it refuses."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from numerink.errors import InputError
from numerink.files.delimited import Delimited
from numerink.files.headings import as_number
from numerink.files.opening import StrPath
from numerink.files.text import Line, quoted, read_lines

MAX_VALUE = 1e30  # Networks work in 32-bit floats, which end at 3e38.
_BLOCK_LINES = 1000  # So that pixels are never all held as 8-byte floats.
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3}")
_QUOTED = re.compile(r'"[^"]*"')


def read_rows(path: StrPath) -> list[list[float]]:
    """Read the numbers of a delimited text file, without its title, header or row numbers."""
    table = Table.under_headings(read_lines(path), path)
    rows: list[list[float]] = table.numbers().astype(float).tolist()
    return rows


class Table(Delimited):
    """Delimited text whose columns are read as words or as numbers."""

    def words(self, column: int) -> list[str]:
        """Read one column as text."""
        try:
            words = self._parsed((line.text for line in self.lines), dtype=object, usecols=column)
            return [word.strip() for word in words.reshape(len(self.lines))]
        except ValueError:
            raise self._fault(self.lines, ()) from None

    def numbers(self, columns: Sequence[int] | None = None) -> NDArray[Any]:
        """Read (rows, columns) of finite numbers: uint8 if they all fit in it, or else float64."""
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
        """Refuse a number whose separator could mark thousands.

        1,200 is a decimal only beside sure decimal commas, and then 1.200 may not be one.
        """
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
