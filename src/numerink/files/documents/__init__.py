"""Files as numbered pages: many in a PDF or TIFF, and one in any other picture."""

from numerink.files.documents.document import MAX_PAGES, Scan, place_of
from numerink.files.documents.opening import PageOpener, may_have_pages, open_document

__all__ = ["MAX_PAGES", "PageOpener", "Scan", "may_have_pages", "open_document", "place_of"]
