"""What every kind of document has in common."""

from collections.abc import Callable
from typing import NamedTuple

from PIL import Image

MAX_PAGES = 20_000


class Scan(NamedTuple):
    """One page as a picture."""

    picture: Image.Image
    dpi: int | None = None
    """Only for a page that has no pixels until it is drawn."""


class Document(NamedTuple):
    """An open file's pages, each decoded when it is asked for."""

    page_count: int
    page: Callable[[int], Scan]
    """Counting starts at 1."""


def place_of(name: str | None, page: int) -> str:
    """Name a page for a message."""
    return f"{name}, page {page}" if name else f"page {page}"
