"""One way in to every format."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from numerink.files.atomic import replacing
from numerink.files.results.columns import Column
from numerink.files.results.comma_separated import write_csv
from numerink.files.results.crops import Cropper
from numerink.files.results.formats import Format
from numerink.files.results.plain import write_json_lines, write_text
from numerink.records import Reading


@dataclass(frozen=True)
class Writer:
    """Both methods give notices for the user."""

    format: Format
    columns: Sequence[Column] = ()
    decimal_mark: str | None = None
    """A point or a comma, for a column whose values do not show which it uses."""

    def save(
        self, readings: Iterable[Reading], path: Path, crop: Cropper | None = None
    ) -> list[str]:
        if self.format is Format.xlsx:
            from numerink.files.results.workbook import write_xlsx  # Slow to import.

            return write_xlsx(readings, path, self.columns, self.decimal_mark, crop)
        with (
            replacing(path) as temporary,
            temporary.open("w", encoding="utf-8", errors="backslashreplace") as file,
        ):
            return self.write(readings, file)

    def write(self, readings: Iterable[Reading], file: TextIO) -> list[str]:
        """For every format but XLSX."""
        if self.format is Format.csv:
            return write_csv(readings, file, self.columns)
        {Format.text: write_text, Format.jsonl: write_json_lines}[self.format](readings, file)
        return []
