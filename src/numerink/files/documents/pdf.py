"""The pages of a PDF, drawn as a viewer shows them."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

from numerink.errors import InputError
from numerink.files.documents.document import Document, Scan, place_of
from numerink.files.documents.truncation import is_cut_short
from numerink.files.pictures import check_size

DPI = 300
# Many converters make a point of every pixel, and so a phone photo becomes a page of 1.4 metres.
MAX_SIDE = 5000
POINTS_PER_INCH = 72
ORNAMENT_PIXELS = 100 * 100  # A smaller picture is no scan, and the page can do without it.

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe in threads, even for separate files.


def recognises(head: bytes) -> bool:
    """Tell whether these are the first bytes of a PDF."""
    # Only text may come first: a picture's metadata can mention a PDF too.
    return bool(re.match(rb"[^\0]*%PDF-", head))


def document_in(file: BinaryIO, name: str | None) -> Document:
    """Open a PDF, whose pages are drawn as they are asked for."""

    def page(number: int) -> Scan:
        # Opened afresh, because PDFium keeps what it has drawn until the file is closed.
        with _opened(file, place_of(name, number)) as pdf:
            return _drawn(pdf[number - 1], place_of(name, number))

    with _opened(file, name) as pdf:
        _check_end(pdf, file, name)
        return Document(len(pdf), page)


def _check_end(pdf: Any, file: BinaryIO, name: str | None) -> None:
    """Refuse a file that breaks off. PDFium may open its start, and draw lost scans as blank."""
    from pypdfium2.raw import FPDF_DocumentHasValidCrossReferenceTable

    if not FPDF_DocumentHasValidCrossReferenceTable(pdf):
        file.seek(0)
        content = file.read()
        if content.rfind(b"%%EOF") < content.rfind(b"obj"):
            raise InputError("the PDF is cut short; copy it again", name)


def _drawn(page: Any, place: str) -> Scan:
    inches = max(*page.get_size(), 1) / POINTS_PER_INCH
    dpi = min(DPI, int(MAX_SIDE / inches))
    if not dpi:
        raise InputError("the page is over 100 metres long; print it to a smaller size", place)
    _check_pictures(page, place)
    return Scan(page.render(scale=dpi / POINTS_PER_INCH).to_pil().convert("RGB"), dpi)


def _check_pictures(page: Any, place: str) -> None:
    """Refuse a scan that cannot be decoded. PDFium would draw nothing, and so a blank page."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
        width, height = picture.get_px_size()
        if width * height < ORNAMENT_PIXELS:
            continue
        check_size(width, height, place)
        if not picture.get_metadata().bits_per_pixel:
            raise InputError("a picture on the page is damaged; scan or copy it again", place)
        if is_cut_short(picture):
            raise InputError("a picture on the page is cut short; scan or copy it again", place)


@contextmanager
def _opened(file: BinaryIO, place: str | None) -> Iterator[Any]:
    import pypdfium2  # Slow to import, and pictures do without it.

    locks = pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(file)) as pdf:
            pdf.init_forms()  # Or else what was typed into a form is not drawn.
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code in locks:
            raise InputError("the PDF is encrypted; save it without a password", place) from None
        raise InputError("the PDF is cut short or damaged; copy it again", place) from error
