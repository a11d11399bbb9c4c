"""`numerink.read`."""

import os

from numerink.files.opening import StrPath
from numerink.files.pictures import PictureSource, open_picture
from numerink.reader.model import load_reader
from numerink.reader.page import PageReader
from numerink.reader.verdicts import THRESHOLD, pattern_rule
from numerink.records import Layout, Reading


def read(
    source: PictureSource,
    *,
    layout: Layout | str = Layout.AUTO,
    model: StrPath | None = None,
    threshold: float = THRESHOLD,
    pattern: str | None = None,
) -> list[Reading]:
    """The numbers in a file, its bytes, an array or a Pillow image, in reading order."""
    rule = pattern_rule(pattern) if pattern else None
    reader = PageReader(load_reader(model), Layout(layout), threshold, rule)
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    return reader.read(open_picture(source), name)
