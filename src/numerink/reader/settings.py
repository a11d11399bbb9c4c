"""How to read a page, in a form that is small enough to send to another process."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import Page
from numerink.reader.forms.columns import ColumnReader
from numerink.reader.forms.form import Form
from numerink.reader.forms.sheets import SheetReader
from numerink.reader.model import SHIPPED, load_reader
from numerink.reader.page import PageReader
from numerink.reader.verdicts import THRESHOLD, pattern_rule
from numerink.records import Layout, Reading


class ReadsPages(Protocol):
    def read(self, picture: Image.Image, file: str, page: int) -> list[Reading]: ...


@dataclass(frozen=True)
class Settings:
    """A journal knows settings by these values and, for each `Path`, by the file's content."""

    layout: Layout = Layout.AUTO
    model: Path = SHIPPED
    threshold: float = THRESHOLD
    pattern: str | None = None
    form: Form | None = None

    def page_reader(self) -> ReadsPages:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is {self.threshold}; give one from 0 to 1")
        if self.form:
            return self._form_reader(self.form)
        rule = pattern_rule(self.pattern) if self.pattern else None
        return PageReader(load_reader(self.model), self.layout, self.threshold, rule)

    def _form_reader(self, form: Form) -> ReadsPages:
        if self.pattern:
            raise InputError("a form has its own rules; put the pattern under its field")
        if self.layout not in (Layout.AUTO, Layout.TABLE):
            raise InputError(f"a form has its own layout; leave out the layout '{self.layout}'")
        reader = load_reader(self.model)
        if form.page:
            return SheetReader(form, reader, self.threshold)
        return ColumnReader(form, PageReader(reader, self.layout, self.threshold))


def read_page(reader: ReadsPages, page: Page, file: str, number: int) -> list[Reading]:
    readings = reader.read(page.picture, file, number)
    return [replace(reading, dpi=page.dpi) for reading in readings] if page.dpi else readings
