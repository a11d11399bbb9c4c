"""One page in a review session: as it was read, and as it now stands."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from numerink.doubts import Doubt
from numerink.page import Box, Cell, FailedPage, Outline, Page, Status
from numerink.records import readings_of
from numerink.web.corrections.edits import Edits, text_of
from numerink.web.corrections.landing import Answer, corrected, without_removed
from numerink.web.mending.mender import Mender, Mends, Source

ID_LENGTH = 16
Record = dict[str, Any]


@dataclass(frozen=True)
class ReviewPage:
    id: str
    name: str
    source: Source
    """With its file's digest as it was read, so that no other picture is shown with its cells."""
    mender: Mender
    """It has the settings that the page was read by."""
    as_read: Page | FailedPage
    mended: Page | FailedPage
    checked: Page | FailedPage
    """With its corrections too."""
    edits: Edits = field(default_factory=Edits)
    answers: dict[Box, Answer] = field(default_factory=dict)
    copy_of: str | None = None
    """The name of the page that has the same content, and is the one to count."""

    def edited(self, edits: Edits) -> "ReviewPage":
        """Return it with other edits. Only other mends make it read the picture again."""
        mended, answers = self.mended, dict[Box, Answer]()
        if edits.mends != self.edits.mends:
            is_mended = edits.mends != Mends()
            mended = self.mender.read(self.source, edits.mends) if is_mended else self.as_read
        checked = mended
        if isinstance(mended, Page) and edits.corrections:
            kept = [one for one in edits.corrections if _is_within(one.box, edits.mends.crop)]
            typed, answers = corrected(mended, kept, self.is_sheet)
            checked = self.mender.settings.checks.checked(typed)
        return replace(self, mended=mended, checked=checked, edits=edits, answers=answers)

    @property
    def key(self) -> str:
        """What its edits are stored under. Copies of a file share it."""
        return f"{self.source.digest[:ID_LENGTH]}-{self.source.number}"

    @property
    def is_sheet(self) -> bool:
        form = self.mender.settings.form
        return bool(form and form.page)

    @property
    def is_counted(self) -> bool:
        """Whether it is in the results."""
        if self.copy_of:
            return self.name in self.edits.counted_copies
        return not self.edits.is_removed

    @property
    def error(self) -> str | None:
        return self.mended.message if isinstance(self.mended, FailedPage) else None

    @property
    def rotation(self) -> int:
        if isinstance(self.mended, Page):
            return self.mended.rotation
        turn = self.edits.mends.turn
        return (self.mender.settings.turn or 0) if turn is None else turn

    @property
    def result(self) -> Page | FailedPage:
        page = self.checked
        return without_removed(page, self.answers) if isinstance(page, Page) else page

    @cached_property
    def records(self) -> list[Record]:
        """Its records for the browser. `rank` is the order to check them in: column by column."""
        page = self.checked
        records = [reading.as_json() for reading in readings_of(page)]
        if isinstance(page, Page):
            cells = [(n, cell) for n, block in enumerate(page.blocks) for cell in block.cells]
            order = sorted(range(len(cells)), key=lambda n: (cells[n][0], cells[n][1].column))
            for rank, n in enumerate(order):
                # A sum's clear parts come last, as mending an unclear one may settle them all.
                _, cell = cells[n]
                is_last = [flag.doubt for flag in cell.value.flags] == [Doubt.WRONG_PART]
                records[n] |= {"rank": rank + is_last * len(cells)} | self._more_of(cell)
        return records

    @cached_property
    def outlines(self) -> dict[Box, Outline]:
        cells = self.checked.cells if isinstance(self.checked, Page) else ()
        return {cell.box: cell.outline for cell in cells}

    @cached_property
    def doubtful(self) -> list[Record]:
        doubtful = (record for record in self.records if record["status"] is Status.REVIEW)
        return sorted(doubtful, key=lambda record: record["rank"]) if self.is_counted else []

    @cached_property
    def unseen(self) -> list[Record]:
        """The sure handwritten numbers that nobody has checked."""
        sure = (r for r in self.records if r["status"] is Status.OK and self.is_counted)
        return [record for record in sure if not {"check", "is_printed"} & set(record)]

    def _more_of(self, cell: Cell) -> Record:
        answer = self.answers.get(cell.box)
        more = {"check": answer and answer.check, "is_printed": cell.is_printed}
        return {"outline": cell.outline, "as_typed": text_of(cell.value)} | {
            key: value for key, value in more.items() if value
        }


def _is_within(box: Box, crop: Box | None) -> bool:
    """Tell whether the middle of a box is in the part of the picture that is kept."""
    return not crop or all(crop[n] <= (box[n] + box[n + 2]) / 2 <= crop[n + 2] for n in (0, 1))
