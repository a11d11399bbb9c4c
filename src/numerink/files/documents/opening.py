"""Telling the kinds of document apart by their content, and opening their pages."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from numerink.errors import InputError
from numerink.files.documents import pdf, tiff
from numerink.files.documents.document import MAX_PAGES, Document, Page
from numerink.files.opening import opened
from numerink.files.pictures import PictureSource, open_picture

HEAD_BYTES = 1024  # PDF viewers look this far for the signature.


@contextmanager
def open_document(source: PictureSource, name: str | None = None) -> Iterator[Document]:
    """A file, its bytes, an array or a Pillow image. Errors call it `name`."""
    if not isinstance(source, bytes | str | os.PathLike) or not may_have_pages(source):
        yield Document(1, lambda _: Page(open_picture(source, name)))
        return
    if not isinstance(source, bytes):
        name = name or os.fspath(source)
    with io.BytesIO(source) if isinstance(source, bytes) else opened(source) as file:
        kind = tiff if tiff.recognises(_head_of(source)) else pdf
        document = kind.document_in(file, name)
        if document.page_count > MAX_PAGES:
            raise InputError(f"the file has more than {MAX_PAGES:,} pages; split it", name)
        yield document


def may_have_pages(source: bytes | str | os.PathLike[str]) -> bool:
    """Whether it starts as a PDF or TIFF does."""
    head = _head_of(source)
    return tiff.recognises(head) or pdf.recognises(head)


def _head_of(source: bytes | str | os.PathLike[str]) -> bytes:
    if isinstance(source, bytes):
        return source[:HEAD_BYTES]
    if not Path(source).is_file():  # A look into a pipe would use up its bytes.
        return b""
    with opened(source) as file:
        return file.read(HEAD_BYTES)


class PageOpener:
    """Opens pages by file and number. The last file stays open, as its next page is likely."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._documents: dict[str, Document] = {}

    def page(self, file: str, number: int) -> Page:
        if file not in self._documents:
            self.close()
            self._documents[file] = self._resources.enter_context(open_document(file))
        if number > self._documents[file].page_count:
            raise InputError(f"the file no longer has a page {number}; read it again", file)
        return self._documents[file].page(number)

    def close(self) -> None:
        self._documents.clear()
        self._resources.close()
