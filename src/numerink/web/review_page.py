"""One page in a review session: as it was read, and as it now stands."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from numerink.doubts import Doubt
from numerink.errors import InputError
from numerink.files.results.rows import name_of
from numerink.numbers import UNKNOWN
from numerink.page import Box, Cell, FailedPage, Line, Page, Role, Status, Table, Value, outline_of
from numerink.reader.pipeline import failure
from numerink.records import readings_of
from numerink.web.corrections.edits import Edits, text_of
from numerink.web.corrections.landing import Answer, corrected, without_removed
from numerink.web.corrections.places import Places
from numerink.web.mending.mender import Mender
from numerink.web.mending.mends import Mends
from numerink.web.mending.meshes import Mesh, Points
from numerink.web.packing import Packed, lightened
from numerink.web.sources import Source

ID_LENGTH = 16
Record = dict[str, Any]


@dataclass(frozen=True)
class ReviewPage:
    id: str
    """It differs for each content of its file, so that a change never reaches another sheet."""
    name: str
    source: Source
    mender: Mender
    """It has the settings that the page was read by."""
    as_read: Packed
    mended: Packed
    checked: Page | FailedPage
    """With its corrections too, and `lightened`."""
    edits: Edits = field(default_factory=Edits)
    answers: dict[Box, Answer] = field(default_factory=dict)
    copy_of: str | None = None
    """The name of the page that has the same content, and is the one to count."""

    @classmethod
    def of(
        cls, read: Page | FailedPage, digest: str | None, folder: Path, mender: Mender
    ) -> "ReviewPage":
        """Make a page with no edits. `digest` is that of its file as read, if it could be."""
        file, number = read.file, read.number or 1
        name = name_of(Path(file).relative_to(folder).as_posix(), number)
        name = name.encode(errors="replace").decode()  # A file's name need not be Unicode.
        id = hashlib.sha256(os.fsencode(f"{file} {number} {digest}")).hexdigest()[:ID_LENGTH]
        source, packed = Source(file, number, digest or id), Packed(read)
        return cls(id, name, source, mender, packed, packed, lightened(read))

    def mended_to(self, mended: Page, mends: Mends) -> "ReviewPage":
        """Return it with no edits but these mends, whose reading is known."""
        edits, checked = Edits(mends=mends), lightened(mended)
        return replace(self, mended=Packed(mended), checked=checked, edits=edits, answers={})

    def edited(self, edits: Edits) -> "ReviewPage":
        """Return it with other edits. Only other mends make it read the picture again."""
        if edits == self.edits:
            return self
        mended, answers = self.mended, dict[Box, Answer]()
        if edits.mends != self.edits.mends:
            is_mended = edits.mends != Mends()
            read = self.mender.read
            mended = Packed(read(self.source, edits.mends)) if is_mended else self.as_read
        checked = mended.unpacked()
        if isinstance(checked, Page) and edits.corrections:
            kept = [one for one in edits.corrections if edits.mends.keeps(one.box)]
            typed, answers = corrected(checked, kept, self.is_sheet)
            checked = self.mender.settings.checks.checked(typed)
        return replace(
            self, mended=mended, checked=lightened(checked), edits=edits, answers=answers
        )

    def with_stored(self, edits: Edits) -> "ReviewPage":
        """Return it with edits that cannot be refused, or as a failed page if they do not fit."""
        try:
            return self.edited(edits)
        except Exception as error:  # One page must not cost all those after it.
            cause = error if isinstance(error, InputError) else f"cannot be mended ({error!r})"
            failed = failure(self.source.file, self.source.number, cause)
            return replace(self, mended=Packed(failed), checked=failed, edits=edits)

    @property
    def key(self) -> str:
        """What its edits are stored under. Copies of a file share it."""
        return f"{self.source.digest[:ID_LENGTH]}-{self.source.number}"

    @property
    def is_sheet(self) -> bool:
        return bool(self.mender.sheet)

    @property
    def is_counted(self) -> bool:
        """Whether it is in the results."""
        if self.copy_of:
            return self.name in self.edits.counted_copies
        return not self.edits.is_removed

    @property
    def error(self) -> str | None:
        return self.checked.message if isinstance(self.checked, FailedPage) else None

    @property
    def rotation(self) -> int:
        if self._laid_out:
            return self._laid_out.rotation
        turn = self.edits.mends.turn
        return (self.mender.settings.turn or 0) if turn is None else turn

    @property
    def grids(self) -> list[Points]:
        """The lines that a person can move."""
        if self.is_sheet:
            return list(filter(None, [self.edits.mends.fields_at]))
        tables = self._laid_out.tables if self._laid_out else ()
        return [Mesh.of(table).rounded() for table in tables]

    @property
    def result(self) -> Page | FailedPage:
        page = self.checked
        return without_removed(page, self.answers) if isinstance(page, Page) else page

    @cached_property
    def cells(self) -> dict[Box, Cell]:
        cells = self.checked.cells if isinstance(self.checked, Page) else ()
        return {cell.box: cell for cell in cells}

    def cells_under(self, box: Box) -> tuple[Cell | None, list[Cell]]:
        """Return the table's cell that a dragged box would fill, and those with writing in it."""
        if not isinstance(self.checked, Page):
            raise InputError("this page was not read, so it has no cells", self.name)
        width, height = self.source.picture().size
        left, top, right, bottom = box
        is_on = 0 <= left <= min(right, width) and 0 <= top <= min(bottom, height)
        if not (is_on and max(box) < 2 * max(width, height) and self.edits.mends.keeps(box)):
            raise InputError("that box is off the picture; drag one inside it", self.name)
        places, outline = Places(self.checked), outline_of(box, self.rotation)
        pieces = places.writing_in(outline)
        host = places.table_cell_for(outline, pieces)
        if host is None and self.is_sheet and (host := places.nearest(outline)) is None:
            raise InputError("that is far from every field; choose the field, and type its number")
        covered = dict.fromkeys(piece.cell for piece in pieces if not piece.is_printed)
        return None if host is None else places.cells[host], [places.cells[n] for n in covered]

    @property
    def records(self) -> list[Record]:
        """Its records for the browser. `rank` is the order to check them in: column by column."""
        page = self.checked
        records = [reading.as_json() for reading in readings_of(page)]
        if isinstance(page, Page):
            cells = [(n, cell) for n, block in enumerate(page.blocks) for cell in block.cells]
            order = sorted(range(len(cells)), key=lambda n: (cells[n][0], cells[n][1].column))
            for rank, n in enumerate(order):
                more = self._more_of(cells[n][1])
                records[n] |= more | {"rank": rank + more.get("can_wait", 0) * len(cells)}
        return records

    @cached_property
    def doubt_count(self) -> int:
        """The length of `doubtful`, which takes far longer to make."""
        if not (isinstance(self.checked, Page) and self._is_asked_about):
            return 0
        return sum(bool(cell.value.flags) for cell in self.checked.cells)

    @cached_property
    def doubtful(self) -> list[Record]:
        records = self.records if self.doubt_count else ()
        doubtful = (record for record in records if record["status"] is Status.REVIEW)
        return sorted(doubtful, key=lambda record: record["rank"])

    @cached_property
    def unseen(self) -> dict[int, Value]:
        """The handwriting that is neither doubtful nor checked, and is or should be a number.

        Each is known by its place among the records.
        """
        if not (isinstance(self.checked, Page) and self._is_asked_about):
            return {}
        unseen, start = {}, 0
        for block in self.checked.blocks:
            for place, cell in _numbers_due(block, self.is_sheet):
                if not (cell.value.flags or (self.answers and cell.box in self.answers)):
                    unseen[start + place] = cell.value
            start += len(block.cells)
        return unseen

    @property
    def _is_asked_about(self) -> bool:
        """Whether it needs answers of its own. A copy has those of its original, if counted."""
        return self.is_counted and (not self.copy_of or self.edits.is_removed)

    @cached_property
    def _laid_out(self) -> Page | None:
        """Its tables, also where none has the columns that a form names."""
        if isinstance(self.checked, Page):
            return self.checked
        if self.is_sheet or not self.mender.settings.form:
            return None
        try:
            return self.mender.laid_out(self.source, self.edits.mends)
        except InputError:
            return None

    def _more_of(self, cell: Cell) -> Record:
        answer = self.answers.get(cell.box)
        more = {
            "check": answer and answer.check,
            "is_printed": cell.is_printed,
            # A sum's clear parts come last, as mending an unclear one may settle them all.
            "can_wait": [flag.doubt for flag in cell.value.flags] == [Doubt.WRONG_PART],
        }
        return {"outline": cell.outline, "as_typed": text_of(cell.value)} | {
            key: value for key, value in more.items() if value
        }


def _numbers_due(block: Table | Line, is_sheet: bool) -> list[tuple[int, Cell]]:
    """Return by their places the handwritten numbers, and the words where numbers are due."""
    roles = dict(block.roles) if isinstance(block, Table) else {}
    written = [
        (place, cell)
        for place, cell in enumerate(block.cells)
        if cell.value.text or text_of(cell.value) == UNKNOWN
        if not (cell.is_printed or roles.get(cell.row) is Role.HEADING)
    ]
    surplus = Counter[int]()  # Of numbers over words, in each column.
    for _, cell in written if isinstance(block, Table) else ():
        surplus[cell.column] += 1 if cell.value.text else -1
    return [(n, c) for n, c in written if c.value.text or is_sheet or surplus[c.column] > 0]
