"""Telling the kinds of document apart by their content, and opening their pages."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from numerink.errors import InputError
from numerink.files.digests import ChangedError, ContentCheck
from numerink.files.documents import pdf, tiff
from numerink.files.documents.document import MAX_PAGES, Document, Scan
from numerink.files.opening import opened
from numerink.files.pictures import PictureSource, decode_picture, open_picture

HEAD_BYTES = 1024  # PDF viewers look this far for the signature.


@contextmanager
def open_document(source: PictureSource, name: str | None = None) -> Iterator[Document]:
    """Open a file, its bytes, an array or a Pillow image. Errors call it `name`."""
    if isinstance(source, bytes):
        yield _document_in(io.BytesIO(source), name)
    elif isinstance(source, str | os.PathLike):
        with opened(source) as file:
            yield _document_in(file, name or os.fspath(source))
    else:
        yield Document(1, lambda _: Scan(open_picture(source, name)))


def _document_in(file: BinaryIO, name: str | None) -> Document:
    if not file.seekable():
        file = io.BytesIO(file.read())
    head = file.read(HEAD_BYTES)
    file.seek(0)
    if not may_have_pages(head):
        return Document(1, lambda _: Scan(decode_picture(file, name)))
    document = (tiff.document_in if tiff.recognises(head) else pdf.document_in)(file, name)
    if document.page_count > MAX_PAGES:
        raise InputError(f"the file has more than {MAX_PAGES:,} pages; split it", name)
    return document


def may_have_pages(source: bytes | str | os.PathLike[str]) -> bool:
    """Tell whether it starts as a PDF or TIFF does."""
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
    """A source of pages by file and number, which keeps the last file open for its next page.

    Given a `digest`, a page comes from that very content or not at all.
    """

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._documents: dict[tuple[str, str | None], Document] = {}

    def page(self, file: str, number: int, digest: str | None = None) -> Scan:
        document = self.document(file, digest)
        if number > document.page_count:
            raise ChangedError(file)
        return document.page(number)

    def document(self, file: str, digest: str | None = None) -> Document:
        if (file, digest) not in self._documents:
            self.close()
            self._documents[file, digest] = self._open(file, digest)
        return self._documents[file, digest]

    def close(self) -> None:
        self._documents.clear()
        self._resources.close()

    def _open(self, file: str, digest: str | None) -> Document:
        stream = self._resources.enter_context(opened(file))
        check = ContentCheck(stream, digest, file)
        check()
        document = _document_in(stream, file)

        def page(number: int) -> Scan:
            try:
                return document.page(number)
            finally:
                check()  # An open file is safe from renaming, but not from being written over.

        return Document(document.page_count, page)
