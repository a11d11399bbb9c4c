"""Reading tables whose columns a form names and checks."""

from collections import defaultdict
from dataclasses import dataclass, replace

from PIL import Image

from numerink.reader.forms.checking import checked, objected
from numerink.reader.forms.form import Form
from numerink.reader.forms.sheets import refusal
from numerink.reader.page import PageReader, readings_of
from numerink.reader.verdicts import BLANK, Judged
from numerink.records import Reading, Status


@dataclass(frozen=True)
class ColumnReader:
    form: Form
    pages: PageReader

    def read(self, picture: Image.Image, file: str = "", page: int = 1) -> list[Reading]:
        """Other writing is read as usual. A page with no table of the form's width is an error."""
        view, judged = self.pages.judged(picture)
        widths: dict[int | None, int] = defaultdict(int)
        for cell, _ in judged:
            if cell.table:
                widths[cell.table] = max(widths[cell.table], cell.column + cell.column_span - 1)
        names = [field.name for field in self.form.fields]
        fitting = {table for table, width in widths.items() if width == len(names)}
        if not fitting:
            found = f" (the widest has {max(widths.values())})" if widths else ""
            problem = f"no table here has the form's {len(names)} columns{found}"
            return [refusal(f"{problem}; name every column, or read it without a form", file, page)]

        rows = defaultdict(list)
        for place, (cell, _) in enumerate(judged):
            if cell.table in fitting:
                rows[cell.table, cell.row].append(place)
        for places in rows.values():
            for place, cell_and_verdict in zip(
                places, self._checked([judged[place] for place in places]), strict=True
            ):
                judged[place] = cell_and_verdict
        return [
            replace(reading, field=names[cell.column - 1]) if cell.table in fitting else reading
            for (cell, _), reading in zip(
                judged, readings_of(view, judged, file, page), strict=True
            )
        ]

    def _checked(self, row: Judged) -> Judged:
        """A row without a number is a heading or unused, and is required to hold nothing."""
        if not any(verdict.text or verdict.status is Status.REVIEW for _, verdict in row):
            return row
        entries = {cell.column: verdict.candidates or verdict for cell, verdict in row}
        verdicts = checked(
            self.form,
            [entries.get(n + 1, BLANK) for n in range(len(self.form.fields))],
            self.pages.reader.calibration,
            self.pages.threshold,
        )
        found = ((cell, verdicts[cell.column - 1]) for cell, _ in row)
        return [(c, objected(v, c.doubt) if c.doubt and v.text else v) for c, v in found]
