"""Delimited text as cells under a header, however a spreadsheet or a person has saved it."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from numerink.errors import InputError
from numerink.files.headings import (
    INDEX_NAMES,
    as_number,
    count_headings,
    header_among,
    is_label_name,
)
from numerink.files.opening import StrPath
from numerink.files.summary_rows import summary_rows
from numerink.files.text import Line

_DELIMITERS = ";\t|,"  # The comma is last because it may be a decimal separator.
_MAX_HEADING_LINES = 10
_SAMPLE_LINES = 50

log = logging.getLogger(__name__)


class Delimited:
    """Lines of cells, parted by semicolons, tabs, bars, commas or spaces."""

    def __init__(
        self,
        lines: Sequence[Line],
        source: StrPath,
        header: Line | None = None,
        delimiter: str | None = None,
    ) -> None:
        self.source = source
        self.delimiter = delimiter or _delimiter_of(lines, header)
        # A column that the header names is kept, even where it is empty.
        named = [header] if header and self._spans(header, lines[0]) else []
        margin = min(len(x.text) - len(x.text.lstrip(self.delimiter)) for x in (*named, *lines))
        heading = self.cells(self._trimmed(header, margin)) if header else []
        self.lines = [self._trimmed(line, margin, len(heading) if named else 0) for line in lines]
        self.width = len(self.cells(self.lines[0]))
        self.names = self._names(heading, header) if header else []

    @classmethod
    def under_headings(
        cls, lines: Sequence[Line], source: StrPath, expected: Iterable[str] = ()
    ) -> Self:
        """Read the rows below any title and header, without those that sum up the others.

        `expected` names tell the header from the other headings.
        """
        top = cls(lines[:_SAMPLE_LINES], source)
        rows = [top.cells(line) for line in top.lines]
        comments = [place for place, line in enumerate(top.lines) if line.is_comment]
        count = count_headings(rows, comments, has_cells=top.delimiter != " ")
        if count == len(rows) or count > _MAX_HEADING_LINES:
            problem = "no rows of numbers start near the top; check that this is data"
            raise InputError(problem, source)
        header = lines[header_among(rows[:count], len(rows[-1]), expected)] if count else None
        table = cls(lines[count:], source, header)
        if summaries := summary_rows(table.lines, table.cells):
            more = f", and {len(summaries) - 1:,} more like it" * (len(summaries) > 1)
            number = summaries[0].number
            log.info("%s: passed over line %d, which sums up others%s.", source, number, more)
            table.lines = sorted(set(table.lines).difference(summaries))
        return table

    @cached_property
    def columns(self) -> list[int]:
        """The columns that hold data: all but `id`, empty ones and a first one of row numbers."""
        if len(self.names) < 2:
            return list(range(self.width))
        empty = set(range(self.width))
        for line in self.lines:
            if not (empty := empty - {n for n, cell in enumerate(self.cells(line)) if cell}):
                break
        named = range(self.names[0] in INDEX_NAMES, self.width)
        return [n for n in named if self.names[n] != "id" and n not in empty] or [1]

    def headed(self, names: Sequence[str]) -> list[int]:
        """Return the columns with these headings; none, unless each has a column of its own."""
        is_clear = len(set(names)) == len(names) and all(self.names.count(n) == 1 for n in names)
        return list(map(self.names.index, names)) if is_clear else []

    def names_of(self, columns: Sequence[int]) -> tuple[str, ...]:
        """Return the columns' headings, or none if there is no header."""
        return tuple(self.names[column] for column in columns if self.names)

    def cells(self, line: Line) -> list[str]:
        """Split one line into its cells."""
        reader = csv.reader([line.text], delimiter=self.delimiter, skipinitialspace=True)
        try:
            return [cell.strip() for cell in next(reader)]
        except csv.Error:
            problem = "a cell is too long to be a value; check the separators"
            raise InputError(problem, self.source, line.number) from None

    def _spans(self, header: Line, row: Line) -> bool:
        """Tell whether the header names each filled cell, and the row has a cell for each name."""
        named, filled = (len(self.cells(self._trimmed(line, 0))) for line in (header, row))
        return self.delimiter != " " and filled <= named <= len(self.cells(row))

    def _names(self, heading: list[str], header: Line) -> list[str]:
        names = [name.lstrip("# ").lower() for name in heading]
        if len(names) != self.width and any(map(is_label_name, names)):
            raise InputError(
                f"the header names {len(names)} columns but line {self.lines[0].number} fills "
                f"{self.width}; give every column a name and a value",
                self.source,
                header.number,
            )
        return names if len(names) == self.width else []  # Otherwise it is a title.

    def _trimmed(self, line: Line, margin: int, width: int = 0) -> Line:
        """Cut the empty cells from a line's sides, but for those that make up `width`."""
        whole = line.text.removeprefix(self.delimiter * margin)
        text = whole.rstrip(_DELIMITERS + " ")
        if width and (cut := whole.count(self.delimiter, len(text))):
            text += self.delimiter * min(cut, width - len(self.cells(Line(line.number, text))))
        if self.delimiter == " ":
            text = " ".join(text.split())
        elif ' "' in text:  # To NumPy, a quotation mark after a space is an ordinary character.
            text = re.sub(rf'(?<=[{self.delimiter}]) +"', '"', text)
        return Line(line.number, text)


def _delimiter_of(lines: Sequence[Line], header: Line | None) -> str:
    """Choose the delimiter that most lines use, or else a space."""
    texts = [line.text.rstrip(_DELIMITERS + " ") for line in lines[:_SAMPLE_LINES]]
    used = [d for d in _DELIMITERS if 2 * sum(d in text for text in texts) >= len(texts)]
    if len(used) > 1:  # The others are decimal commas, or stand in someone's text.
        sample = [line.text for line in (header, *lines[:_SAMPLE_LINES]) if line]
        return max(used, key=lambda delimiter: _evidence_for(delimiter, set(used), sample))
    # Where only the first column is filled, the delimiters all stand at the rows' ends.
    named = header.text.rstrip(_DELIMITERS + " ") if header else ""
    trailing = (d for d in _DELIMITERS if d in named and lines[0].text.endswith(d))
    return used[0] if used else next(trailing, " ")


def _evidence_for(delimiter: str, rivals: set[str], texts: list[str]) -> tuple[bool, float]:
    """Tell whether it alone makes a whole row of some line, and the share of numbers in cells."""
    readers = (csv.reader([text[: csv.field_size_limit()]], delimiter=delimiter) for text in texts)
    rows = [next(reader) for reader in readers]
    ((width, _),) = Counter(map(len, rows)).most_common(1)
    alone = (
        row for row, text in zip(rows, texts, strict=True) if rivals & set(text) == {delimiter}
    )
    cells = [cell for row in rows for cell in row if cell.strip()]
    numbers = sum(as_number(cell) is not None for cell in cells)
    return any(len(row) == width > 1 for row in alone), numbers / max(1, len(cells))
