"""Holding many pages in little memory.

A page's candidates are thousands of small objects, which only checking needs. Left as they are,
they take most of a server's memory, and the garbage collector goes through them again and again.
"""

from msgspec.structs import replace

from numerink.page import Cell, FailedPage, Page


class Packed:
    """A whole page, as bytes."""

    def __init__(self, page: Page | FailedPage) -> None:
        self._file = page.file
        self._content = page.as_bytes() if isinstance(page, Page) else page

    def unpacked(self) -> Page | FailedPage:
        if not isinstance(self._content, bytes):
            return self._content
        return Page.from_bytes(self._content, self._file)


def lightened(page: Page | FailedPage) -> Page | FailedPage:
    """Return a checked page with only the likeliest candidate of each writing."""

    def light(cell: Cell) -> Cell:
        writings = [replace(one, candidates=one.candidates[:1]) for one in cell.writings]
        return replace(cell, writings=tuple(writings)) if writings else cell

    return page.with_cells(light) if isinstance(page, Page) else page
