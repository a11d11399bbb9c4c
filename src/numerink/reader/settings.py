"""How to read a page, in a form that is small enough to send to another process."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
from msgspec.structs import replace

from numerink.checks import THRESHOLD, Checks
from numerink.errors import InputError
from numerink.files.documents import Scan, place_of
from numerink.forms.form import Form
from numerink.nn import Array
from numerink.page import FailedPage, Page
from numerink.reader.cell_words import ReadsWords, with_words
from numerink.reader.forms.columns import ColumnReader
from numerink.reader.model import SHIPPED, load_reader, shipped_reader
from numerink.reader.pages import PageReader
from numerink.reader.tidying import tidied
from numerink.reader.words import can_read_words, read_words
from numerink.records import Layout

TURNS = 0, 90, 180, 270


class ReadsPictures(Protocol):
    def read(self, picture: Array) -> Page:
        """Raises an InputError for a picture that is not what a form describes."""


@dataclass(frozen=True)
class Pipeline:
    """All the steps from a scan to its checked page."""

    reader: ReadsPictures
    checks: Checks
    words: bool = False

    def read(self, scan: Scan, file: str = "", number: int = 1) -> Page | FailedPage:
        picture = np.asarray(scan.picture.convert("RGB"))
        try:
            page = self.reader.read(picture)
        except InputError as problem:  # One stray page must not cost the others of its PDF.
            return FailedPage(file, number, str(InputError(str(problem), place_of(file, number))))
        return self.finished(replace(page, file=file, number=number, dpi=scan.dpi), picture)

    def finished(self, page: Page, picture: Array, read: ReadsWords = read_words) -> Page:
        """Check a page that is laid out and recognised, and `read` its words."""
        page = self.checks.checked(tidied(page))  # Only checking tells which cells hold words.
        return self.checks.checked(with_words(page, picture, read)) if self.words else page


@dataclass(frozen=True)
class Settings:
    """A journal knows settings by these values and, for each `Path`, by the file's content."""

    layout: Layout = Layout.AUTO
    model: Path = SHIPPED
    threshold: float = THRESHOLD
    pattern: str | None = None
    form: Form | None = None
    turn: int | None = None
    words: bool = field(default_factory=can_read_words)

    @property
    def checks(self) -> Checks:
        return Checks(self.threshold, self.pattern, self.form.fields if self.form else ())

    def pipeline(self) -> Pipeline:
        if self.turn is not None and self.turn not in TURNS:
            raise InputError(f"the turn is {self.turn}; give 0, 90, 180 or 270")
        recogniser = shipped_reader() if self.model == SHIPPED else load_reader(self.model)
        checks, pages = self.checks, PageReader(recogniser, self.layout, self.turn)
        reader = self._form_reader(self.form, pages) if self.form else pages
        return Pipeline(reader, checks, self.words)

    def _form_reader(self, form: Form, pages: PageReader) -> ReadsPictures:
        if self.pattern:
            raise InputError("a form has its own rules; put the pattern under its field")
        if self.layout not in (Layout.AUTO, Layout.TABLE):
            raise InputError(f"a form has its own layout; leave out the layout '{self.layout}'")
        if form.page:
            from numerink.reader.forms.sheets import SheetReader

            return SheetReader(form, pages)
        return ColumnReader(form, pages)
