"""`numerink.read`."""

import os
from pathlib import Path

from numerink.files.documents import open_document
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource
from numerink.reader.model import SHIPPED
from numerink.reader.settings import Settings, read_page
from numerink.reader.verdicts import THRESHOLD
from numerink.records import Layout, Reading


def read(
    source: PictureSource,
    *,
    layout: Layout | str = Layout.AUTO,
    model: StrPath | None = None,
    threshold: float = THRESHOLD,
    pattern: str | None = None,
) -> list[Reading]:
    """The numbers in a file, its bytes, an array or a Pillow image, in reading order.

    Every page of a PDF or TIFF file is read.
    """
    reader = Settings(Layout(layout), Path(model or SHIPPED), threshold, pattern).page_reader()
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    with open_document(source) as document:
        return [
            reading
            for number in range(1, document.page_count + 1)
            for reading in read_page(reader, document.page(number), name, number)
        ]
