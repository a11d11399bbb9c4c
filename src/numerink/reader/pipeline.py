"""All the steps from a scan to its checked page, or to its failure."""

from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from numerink.checks import Checks
from numerink.errors import InputError
from numerink.files.documents import Scan, place_of
from numerink.files.pictures import colours_of
from numerink.nn import Array
from numerink.page import FailedPage, Page
from numerink.reader.cell_words import ReadsWords, with_words
from numerink.reader.tidying import tidied
from numerink.reader.words import read_words


class ReadsPictures(Protocol):
    def read(self, picture: Array) -> Page:
        """Lay out and recognise a picture, or raise an InputError if it is not the form."""


@dataclass(frozen=True)
class Pipeline:
    reader: ReadsPictures
    checks: Checks
    words: bool = False

    def read(self, scan: Scan, file: str = "", number: int = 1) -> Page | FailedPage:
        picture = colours_of(scan.picture)
        try:
            page = self.reader.read(picture)
        except InputError as problem:  # One stray page must not cost the others of its PDF.
            return failure(file, number, str(problem))
        page = replace(page, file=file, number=number, dpi=scan.dpi)
        return finished(page, picture, self.checks, read_words if self.words else None)


def finished(page: Page, picture: Array, checks: Checks, read: ReadsWords | None) -> Page:
    """Check a page that is laid out and recognised, and `read` its words if that is wanted.

    Checking tells which cells hold words, and those may show that a number is none, or that a row
    is a heading. So a page with words is checked again, in a small part of the time that they take.
    """
    page = checks.checked(tidied(page))
    return checks.checked(with_words(page, picture, read)) if read else page


def failure(file: str, page: int | None, cause: InputError | str) -> FailedPage:
    """Make the result of a page that failed or, without its number, of a whole file."""
    if isinstance(cause, str):
        cause = InputError(cause, place_of(file, page) if page else file)
    return FailedPage(file, page, str(cause))
