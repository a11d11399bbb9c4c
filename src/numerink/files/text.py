"""Text as numbered lines, without the typography that pasting from a document leaves in it."""

import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from numerink.errors import InputError
from numerink.files.opening import StrPath, opened

MAX_TEXT_BYTES = 2 * 10**9

_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("\N{MINUS SIGN}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{EN DASH}", "-")
    | dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " ")
    | dict.fromkeys("\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}", "")
)


class Line(NamedTuple):
    number: int
    text: str

    @property
    def is_comment(self) -> bool:
        """Whether it starts with #, and not with a spreadsheet's error such as #DIV/0!."""
        return bool(re.match(r"#(?![A-Z/]{3})", self.text))


def read_lines(path: StrPath) -> list[Line]:
    """The lines of a UTF-8 file that are not blank."""
    with opened(path) as file:
        if Path(path).stat().st_size > MAX_TEXT_BYTES:
            limit = f"{MAX_TEXT_BYTES / 10**9:g} GB"
            raise InputError(f"the text is larger than {limit}; save the data as .npz", path)
        try:
            lines = numbered(io.TextIOWrapper(file, encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise InputError("this is not UTF-8 text; save it with that encoding", path) from None
    if not lines:
        raise InputError("the file holds only blank lines; save it again", path)
    return lines


def numbered(lines: Iterable[str]) -> list[Line]:
    """Number the lines from 1, and drop Markdown fences and those with only empty cells."""
    plain = (text if text.isascii() else text.translate(_PLAIN_FORMS) for text in lines)
    return [
        Line(number, text.strip(" \r\n"))
        for number, text in enumerate(plain, start=1)
        if text.strip(' \t\r\n\f,;|"') and not text.startswith("```")
    ]


def quoted(text: str) -> str:
    """A user's text as it should appear inside a message."""
    return repr(text if len(text) <= 30 else text[:29] + "…")
