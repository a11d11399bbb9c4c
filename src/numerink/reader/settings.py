"""How to read a page, in a form that is small enough to send to another process."""

from dataclasses import dataclass, replace
from pathlib import Path

from numerink.errors import InputError
from numerink.files.documents import Page
from numerink.reader.model import SHIPPED, load_reader
from numerink.reader.page import PageReader
from numerink.reader.verdicts import THRESHOLD, pattern_rule
from numerink.records import Layout, Reading


@dataclass(frozen=True)
class Settings:
    """A journal knows settings by these values and, for each `Path`, by the file's content."""

    layout: Layout = Layout.AUTO
    model: Path = SHIPPED
    threshold: float = THRESHOLD
    pattern: str | None = None

    def page_reader(self) -> PageReader:
        if not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold is {self.threshold}; give one from 0 to 1")
        rule = pattern_rule(self.pattern) if self.pattern else None
        return PageReader(load_reader(self.model), self.layout, self.threshold, rule)


def read_page(reader: PageReader, page: Page, file: str, number: int) -> list[Reading]:
    readings = reader.read(page.picture, file, number)
    return [replace(reading, dpi=page.dpi) for reading in readings] if page.dpi else readings
