"""`numerink.read`."""

import os
from pathlib import Path

from numerink.files.documents import open_document
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource
from numerink.reader.forms.form import Form, load_form
from numerink.reader.forms.repeats import Repeats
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
    form: Form | StrPath | None = None,
) -> list[Reading]:
    """The numbers in a file, its bytes, an array or a Pillow image, in reading order.

    Every page of a PDF or TIFF file is read. With a form, a page that is not that form gives an
    error record, and `unique` spans the pages of this one source.
    """
    form = form if form is None or isinstance(form, Form) else load_form(form)
    settings = Settings(Layout(layout), Path(model or SHIPPED), threshold, pattern, form)
    reader = settings.page_reader()
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    with open_document(source) as document:
        readings = [
            reading
            for number in range(1, document.page_count + 1)
            for reading in read_page(reader, document.page(number), name, number)
        ]
    if not form:
        return readings
    repeats = Repeats(form)
    repeats.note(readings)
    return repeats.marked(readings)
