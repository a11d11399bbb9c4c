"""Where the overlay of each page is saved: as a picture for a lone page, or else in a folder."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from numerink.batch.stack import ReadPage
from numerink.errors import InputError
from numerink.files.atomic import check_output
from numerink.files.documents import PageOpener
from numerink.files.pictures import PICTURE_SUFFIXES, save_picture
from numerink.files.results.overlay import draw_overlay
from numerink.page import Page

NAMES = "[0-9]*-*-page[0-9]*.jpg"

log = logging.getLogger(__name__)


class Overlays:
    """A step that saves each page's picture with its boxes and readings drawn on it."""

    def __init__(self, target: Path, inputs: Sequence[Path | None]) -> None:
        self._target, self._is_picture = target, target.suffix.lower() in PICTURE_SUFFIXES
        check_output(target if self._is_picture else target / "1.jpg", *inputs)
        if target.resolve() in {path.resolve() for path in inputs if path}:
            raise InputError("this is also an input; give the overlays their own folder", target)

    def earlier(self) -> list[Path]:
        """List the overlays of another run, which are no scans.

        Anything else in their folder may be.
        """
        return [self._target] if self._is_picture else list(self._target.glob(NAMES))

    def follow(self, pages: Iterable[ReadPage]) -> Iterator[ReadPage]:
        """Pass on each page once its overlay is saved."""
        with closing(PageOpener()) as opener:
            for read in pages:
                path = self._path_of(read)
                if isinstance(read.page, Page):
                    _save(read.page, read.digest, path, opener)
                yield read

    def _path_of(self, read: ReadPage) -> Path:
        if not self._is_picture:
            # The number keeps the stack's order, and two folders' `1.jpg` apart.
            page, place = read.page, f"{read.done:0{len(str(read.total))}}"
            return self._target / f"{place}-{Path(page.file).stem[:60]}-page{page.number}.jpg"
        if read.total > 1:
            problem = f"there are {read.total:,} pages; name a folder for the overlays"
            raise InputError(problem, self._target)
        return self._target


def _save(page: Page, digest: str | None, path: Path, opener: PageOpener) -> None:
    try:
        picture = opener.page(page.file, page.number, digest).picture
    except InputError as error:  # Its readings are still good if the file has gone since.
        log.warning("No overlay is saved for %s.", error)
        return
    save_picture(draw_overlay(picture, page), path)
