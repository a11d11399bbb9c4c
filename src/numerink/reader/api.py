"""`numerink.read`."""

import os
from pathlib import Path

from numerink.checks import THRESHOLD
from numerink.checks.repeats import Repeats
from numerink.files.documents import open_document
from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource
from numerink.forms.form import Form, load_form
from numerink.reader.model import SHIPPED
from numerink.reader.settings import Settings
from numerink.reader.words import can_read_words
from numerink.records import Layout, Reading, readings_of


def read(
    source: PictureSource,
    *,
    layout: Layout | str = Layout.AUTO,
    model: StrPath | None = None,
    threshold: float = THRESHOLD,
    pattern: str | None = None,
    form: Form | StrPath | None = None,
    turn: int | None = None,
    words: bool = True,
) -> list[Reading]:
    """Return the numbers in a file, its bytes, an array or a Pillow image, in reading order.

    Every page of a PDF or TIFF file is read. With a form, a page that is not that form gives an
    error record, and `unique` spans the pages of this one source. Words are read if their extra is
    installed.
    """
    form = form if form is None or isinstance(form, Form) else load_form(form)
    model, words = Path(model or SHIPPED), words and can_read_words()
    settings = Settings(Layout(layout), model, threshold, pattern, form, turn, words)
    pipeline = settings.pipeline()
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    with open_document(source) as document:
        numbers = range(1, document.page_count + 1)
        pages = [pipeline.read(document.page(number), name, number) for number in numbers]
    repeats = Repeats(settings.checks.fields)
    for page in pages:
        repeats.note(page)
    return [reading for page in pages for reading in readings_of(repeats.marked(page))]
