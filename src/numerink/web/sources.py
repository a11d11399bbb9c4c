"""The picture behind a page. The last few stay open, as many crops of each are asked for."""

import threading
from contextlib import closing
from functools import lru_cache
from typing import NamedTuple

from PIL import Image

from numerink.files.documents import PageOpener, Scan
from numerink.files.pictures import colours_of
from numerink.nn import Array

SCANS_KEPT = 3  # This page, the next one in the queue, and the last.

_OPENING = threading.Lock()


class Source(NamedTuple):
    """A page of a file with a known content. Opening it fails once the file holds another."""

    file: str
    number: int
    digest: str

    def scan(self) -> Scan:
        with _OPENING:
            return _scan_of(self)

    def picture(self) -> Image.Image:
        return self.scan().picture

    def pixels(self) -> Array:
        return colours_of(self.picture())


@lru_cache(SCANS_KEPT)
def _scan_of(source: Source) -> Scan:
    with closing(PageOpener()) as opener:
        return opener.page(*source)
