"""The pages of a folder as they now stand, and what a person can do to them."""

import hashlib
import os
import threading
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from PIL import Image

from numerink.checks.repeats import Repeats
from numerink.errors import InputError
from numerink.files.documents import PageOpener
from numerink.files.results.crops import crop_of
from numerink.files.results.rows import name_of
from numerink.page import Box, FailedPage, Page, Status
from numerink.reader.settings import Settings
from numerink.records import Reading, readings_of
from numerink.web.edits import Correction, Edits
from numerink.web.folder import Folder
from numerink.web.landing import Answer, corrected, without_removed
from numerink.web.places import Places, outline_of
from numerink.web.store import EditStore

ID_LENGTH = 16
PICTURES_KEPT = 3  # This page, the next one in the queue, and the last.


@dataclass(frozen=True)
class ReviewPage:
    id: str
    name: str
    key: str
    """That of its edits, which copies of a file share."""
    digest: str
    """Of its file as it was read, so that no other picture is shown or taught with its cells."""
    read: Page | FailedPage
    checked: Page | FailedPage
    """With its corrections."""
    answers: dict[Box, Answer] = field(default_factory=dict)

    @cached_property
    def readings(self) -> list[Reading]:
        return readings_of(self.checked)

    @cached_property
    def doubtful(self) -> list[Reading]:
        return [reading for reading in self.readings if reading.status is Status.REVIEW]

    @property
    def result(self) -> Page | FailedPage:
        page = self.checked
        return without_removed(page, self.answers) if isinstance(page, Page) else page

    @property
    def error(self) -> str | None:
        return self.read.message if isinstance(self.read, FailedPage) else None


class ReviewSession:
    """Any thread may use it. A `ReviewPage` never changes: a new one takes its place."""

    def __init__(self, folder: Folder, settings: Settings) -> None:
        self.folder, self.store = folder, EditStore(folder.corrections)
        self._settings = settings
        self._pages: dict[str, ReviewPage] = {}
        self._compared: dict[str, ReviewPage] | None = None
        self._changing = threading.Lock()
        self._picture = lru_cache(PICTURES_KEPT)(_picture)

    @property
    def pages(self) -> list[ReviewPage]:
        return list(self._standing().values())

    def page(self, id: str) -> ReviewPage | None:
        return self._standing().get(id)

    def queue(self) -> list[tuple[ReviewPage, Reading]]:
        """List every doubtful cell, the least sure first."""
        doubtful = ((page, reading) for page in self.pages for reading in page.doubtful)
        return sorted(doubtful, key=lambda entry: entry[1].confidence)

    def lay(self, read: Page | FailedPage, digest: str) -> None:
        """Add a page that has been read, or replace its former reading."""
        file, number = read.file, read.number or 1
        name = name_of(Path(file).relative_to(self.folder.path).as_posix(), number)
        name = name.encode(errors="replace").decode()  # A file's name need not be Unicode.
        id = hashlib.sha256(os.fsencode(f"{file} {number}")).hexdigest()[:ID_LENGTH]
        key = f"{digest[:ID_LENGTH]}-{number}"
        with self._changing:
            self._put(ReviewPage(id, name, key, digest, read, read))

    def correct(self, page: ReviewPage, box: Box, text: str | None) -> None:
        """Say what a cell holds, or what is written in a box that was dragged."""
        if not isinstance(page.checked, Page):
            raise InputError("this page was not read, so it has no cells; add it again", page.name)
        crop, places = self.crop(page, box), Places(page.checked)
        outline = outline_of(box, page.checked.rotation)
        cell = next((cell for cell in places.cells if cell.box == box), None)
        if not cell:
            pieces = [p for p, o in places.pieces_under(outline).items() if o.is_same_writing]
            if (host := places.table_cell_for(outline, pieces)) is not None:
                cell = places.cells[host]
        correction = Correction(box, text, outline=outline)
        if cell:
            correction = Correction(cell.box, text, (text or "") == cell.value.text, cell.outline)
        with self._changing:
            if correction.is_teachable:
                self.store.save_crop(page.key, correction.box, crop)
            self._save(page, (*self._without(page, correction.box), correction))

    def take_back(self, page: ReviewPage, box: Box) -> None:
        with self._changing:
            self._save(page, self._without(page, box))

    def picture(self, page: ReviewPage) -> Image.Image:
        return self._picture(page.read.file, page.read.number or 1, page.digest)

    def crop(self, page: ReviewPage, box: Box) -> Image.Image:
        crop = crop_of(self.picture(page), replace(page.readings[0], box=box, outline=None))
        if not crop:
            raise InputError("that box is off the picture; drag one inside it", page.name)
        return crop

    def _without(self, page: ReviewPage, box: Box) -> tuple[Correction, ...]:
        former = page.answers[box].corrections if box in page.answers else ()
        return tuple(
            c for c in self.store.of(page.key).corrections if c not in former and c.box != box
        )

    def _save(self, page: ReviewPage, corrections: tuple[Correction, ...]) -> None:
        self.store.save(page.key, page.name, Edits(corrections))
        for copy in [other for other in self._pages.values() if other.key == page.key]:
            self._put(copy)

    def _put(self, page: ReviewPage) -> None:
        checked, answers = page.read, dict[Box, Answer]()
        if isinstance(checked, Page) and (corrections := self.store.of(page.key).corrections):
            form = self._settings.form
            typed, answers = corrected(checked, corrections, bool(form and form.page))
            checked = self._settings.checks.checked(typed)
        self._pages[page.id] = replace(page, checked=checked, answers=answers)
        self._compared = None

    def _standing(self) -> dict[str, ReviewPage]:
        """With a `unique` field any change may concern any page, so they are compared on demand."""
        form = self._settings.form
        if not (form and form.has_unique):
            return self._pages
        with self._changing:
            if self._compared is None:
                repeats = Repeats(form.fields)
                for page in self._pages.values():
                    repeats.note(page.checked)
                self._compared = {
                    id: replace(page, checked=repeats.marked(page.checked))
                    for id, page in self._pages.items()
                }
            return self._compared


def _picture(file: str, number: int, digest: str) -> Image.Image:
    with closing(PageOpener()) as opener:
        return opener.page(file, number, digest).picture
