"""The pages of a folder as they now stand, and what a person can do to them."""

import hashlib
import os
import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import PageOpener
from numerink.files.results.crops import MARGIN, crop_of
from numerink.files.results.rows import Row
from numerink.page import Box, Status
from numerink.reader.settings import Settings
from numerink.records import Reading
from numerink.web.cells import Cell, corrected
from numerink.web.corrections import Correction, Corrections
from numerink.web.folder import Folder
from numerink.web.rules import checked_again, with_repeats_doubted

ID_LENGTH = 16
PICTURES_KEPT = 3  # This page, the next one in the queue, and the last.


@dataclass(frozen=True)
class Page:
    id: str
    name: str
    key: str
    """That of its corrections, which copies of a file share."""
    digest: str
    """Of its file as it was read, so that no other picture is shown or taught with its cells."""
    readings: Sequence[Reading]
    cells: Sequence[Cell] = ()
    """The readings with their corrections."""

    @cached_property
    def doubtful(self) -> list[Reading]:
        return [cell.reading for cell in self.cells if cell.reading.status is Status.REVIEW]

    @property
    def error(self) -> str | None:
        return self.readings[0].message


class Desk:
    """Any thread may use it. A `Page` never changes: a new one takes its place."""

    def __init__(self, folder: Folder, settings: Settings) -> None:
        self.folder, self.corrections = folder, Corrections(folder.corrections)
        self._settings = settings
        self._pages: dict[str, Page] = {}
        self._compared: dict[str, Page] | None = None
        self._changing = threading.Lock()
        self._picture = lru_cache(PICTURES_KEPT)(_picture)

    @property
    def pages(self) -> list[Page]:
        return list(self._standing().values())

    def page(self, id: str) -> Page | None:
        return self._standing().get(id)

    def queue(self) -> list[tuple[Page, Reading]]:
        """Every doubtful cell, the least sure first."""
        doubtful = ((page, reading) for page in self.pages for reading in page.doubtful)
        return sorted(doubtful, key=lambda entry: entry[1].confidence)

    def records(self) -> list[Reading]:
        return [cell.reading for page in self.pages for cell in page.cells]

    def lay(self, readings: Sequence[Reading], digest: str) -> None:
        """Add a page that has been read, or replace its former readings."""
        file, number = readings[0].file, readings[0].page or 1
        name = Row(Path(file).relative_to(self.folder.path).as_posix(), number).place
        name = name.encode(errors="replace").decode()  # A file's name need not be Unicode.
        id = hashlib.sha256(os.fsencode(f"{file} {number}")).hexdigest()[:ID_LENGTH]
        key = f"{digest[:ID_LENGTH]}-{number}"
        with self._changing:
            self._put(Page(id, name, key, digest, readings))

    def correct(self, page: Page, correction: Correction) -> None:
        if page.error:
            raise InputError("this page was not read, so it has no cells; add it again", page.name)
        # Round a table's cell, the margin that helps a person would teach its rules and neighbours.
        is_cell = any(
            cell.reading.table and cell.reading.box == correction.box for cell in page.cells
        )
        crop = self.crop(page, _inside_margin(correction.box) if is_cell else correction.box)
        with self._changing:
            self.corrections.put(page.key, page.name, correction, crop)
            self._renew(page.key)

    def take_back(self, page: Page, box: Box) -> None:
        with self._changing:
            self.corrections.take_back(page.key, page.name, box)
            self._renew(page.key)

    def picture(self, page: Page) -> Image.Image:
        return self._picture(page.readings[0].file, page.readings[0].page or 1, page.digest)

    def crop(self, page: Page, box: Box) -> Image.Image:
        crop = crop_of(self.picture(page), replace(page.readings[0], box=box))
        if not crop:
            raise InputError("that box is off the picture; drag one inside it", page.name)
        return crop

    def _renew(self, key: str) -> None:
        for page in [page for page in self._pages.values() if page.key == key]:
            self._put(page)

    def _put(self, page: Page) -> None:
        corrections = self.corrections.of(page.key)
        cells = corrected(page.readings, corrections)
        if corrections:
            cells = checked_again(cells, page.readings, self._settings)
        self._pages[page.id], self._compared = replace(page, cells=cells), None

    def _standing(self) -> dict[str, Page]:
        """With a `unique` field any change may concern any page, so they are compared on demand."""
        form = self._settings.form
        if not (form and form.has_unique):
            return self._pages
        with self._changing:
            if self._compared is None:
                pages = self._pages.values()
                doubted = with_repeats_doubted([page.cells for page in pages], form)
                self._compared = {
                    page.id: replace(page, cells=cells)
                    for page, cells in zip(pages, doubted, strict=True)
                }
            return self._compared


def _inside_margin(box: Box) -> Box:
    left, top, right, bottom = box
    inset = int(MARGIN * min(right - left, bottom - top))
    return left + inset, top + inset, right - inset, bottom - inset


def _picture(file: str, number: int, digest: str) -> Image.Image:
    with closing(PageOpener()) as opener:
        return opener.page(file, number, digest).picture
