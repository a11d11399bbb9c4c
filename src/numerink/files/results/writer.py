"""One way in to every format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from msgspec.structs import replace

from numerink.files.atomic import replacing
from numerink.files.results.columns import Column
from numerink.files.results.comma_separated import write_csv
from numerink.files.results.crops import Cropper
from numerink.files.results.formats import Format
from numerink.files.results.gathering import Results, gathered
from numerink.files.results.plain import write_json_lines, write_text
from numerink.files.results.rows import needs_picture
from numerink.files.results.spool import spooled
from numerink.page import Cell, FailedPage, Page


@dataclass(frozen=True)
class Writer:
    """Both methods take checked pages or their readings, and give notices for the user."""

    format: Format
    columns: Sequence[Column] = ()
    decimal_mark: str | None = None
    """A point or a comma, for a column whose values do not show which it uses."""

    def save(self, results: Results, path: Path, crop: Cropper | None = None) -> list[str]:
        if self.format is Format.xlsx:
            from numerink.files.results.workbook import write_xlsx  # Slow to import.

            with spooled(_for_spreadsheets(results)) as pages:
                return write_xlsx(pages, path, self.columns, self.decimal_mark, crop)
        with (
            replacing(path) as temporary,
            temporary.open("w", encoding="utf-8", errors="backslashreplace") as file,
        ):
            return self.write(results, file)

    def write(self, results: Results, file: TextIO) -> list[str]:
        """Write any format but XLSX."""
        if self.format is Format.csv:
            with spooled(_for_spreadsheets(results)) as pages:
                return write_csv(pages, file, self.columns, self.decimal_mark)
        write = write_text if self.format is Format.text else write_json_lines
        write(gathered(results), file)
        return []


def _for_spreadsheets(results: Results) -> Iterator[Page | FailedPage]:
    """Drop the many candidates, as a spreadsheet goes through the pages several times."""
    for page in gathered(results):
        yield page.with_cells(_lightened) if isinstance(page, Page) else page


def _lightened(cell: Cell) -> Cell:
    pictured = cell.writings if needs_picture(cell.value) else ()
    return replace(cell, writings=tuple(replace(one, candidates=()) for one in pictured))
