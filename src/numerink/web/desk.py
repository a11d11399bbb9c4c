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
from numerink.records import Box, Reading, Status
from numerink.web.cells import Cell, corrected
from numerink.web.corrections import Correction, Corrections
from numerink.web.folder import Folder

ID_LENGTH = 16
PICTURES_KEPT = 3  # This page, the next one in the queue, and the last.


@dataclass(frozen=True)
class Page:
    id: str
    name: str
    key: str
    """That of its corrections, which copies of a file share."""
    readings: Sequence[Reading]
    corrections: Sequence[Correction]

    @cached_property
    def cells(self) -> list[Cell]:
        return corrected(self.readings, self.corrections)

    @cached_property
    def doubtful(self) -> list[Reading]:
        return [cell.reading for cell in self.cells if cell.reading.status is Status.REVIEW]

    @property
    def error(self) -> str | None:
        return self.readings[0].message


class Desk:
    """Any thread may use it. A `Page` never changes: a new one takes its place."""

    def __init__(self, folder: Folder) -> None:
        self.folder, self.corrections = folder, Corrections(folder.corrections)
        self._pages: dict[str, Page] = {}
        self._changing = threading.Lock()
        self._picture = lru_cache(PICTURES_KEPT)(_picture)

    @property
    def pages(self) -> list[Page]:
        return list(self._pages.values())

    def page(self, id: str) -> Page | None:
        return self._pages.get(id)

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
            self._pages[id] = Page(id, name, key, readings, self.corrections.of(key))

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
        return self._picture(page.readings[0].file, page.readings[0].page or 1)

    def crop(self, page: Page, box: Box) -> Image.Image:
        crop = crop_of(self.picture(page), replace(page.readings[0], box=box))
        if not crop:
            raise InputError("that box is off the picture; drag one inside it", page.name)
        return crop

    def _renew(self, key: str) -> None:
        for page in self.pages:
            if page.key == key:
                self._pages[page.id] = replace(page, corrections=self.corrections.of(key))


def _inside_margin(box: Box) -> Box:
    left, top, right, bottom = box
    inset = int(MARGIN * min(right - left, bottom - top))
    return left + inset, top + inset, right - inset, bottom - inset


def _picture(file: str, number: int) -> Image.Image:
    with closing(PageOpener()) as opener:
        return opener.page(file, number).picture
