"""Text as numbered lines, without the typography that pasting from a document leaves in it."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from numerink.errors import InputError
from numerink.files.opening import StrPath, opened

MAX_TEXT_BYTES = 2 * 10**9
MAX_LINES = 5_000_000
MAX_LINE_LENGTH = 10_000_000

# Not Unicode's own compatibility forms, by which 10² would become 102.
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("\N{MINUS SIGN}\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{EN DASH}", "-")
    | dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " ")
    | dict.fromkeys("\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}", "")
    | dict(zip("０１２３４５６７８９＋－．", "0123456789+-.", strict=True))
)
_CONTENT = re.compile(r'[^\s,;|"\ufeff\u200b]')


class Line(NamedTuple):
    """A line of text, with its number in the file."""

    number: int
    text: str

    @property
    def is_blank(self) -> bool:
        """Whether it has only empty cells."""
        return not _CONTENT.search(self.text)

    @property
    def is_comment(self) -> bool:
        """Whether it starts with #, and not with a spreadsheet's error such as #DIV/0!."""
        return bool(re.match(r"#(?![A-Z/]{3})", self.text))


def plain(text: str) -> str:
    """Normalise what looks the same: dashes, spaces, digits and accents."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN_FORMS))


def read_lines(path: StrPath, tidy: Callable[[str], str] = plain) -> list[Line]:
    """Read the lines of a UTF-8 file that are not blank."""
    with opened(path) as file:
        _check_size(Path(path).stat().st_size, path)
        lines = numbered(decoded(file, path), tidy)
    if not lines:
        raise InputError("the file holds only blank lines; save it again", path)
    return lines


def decoded(stream: BinaryIO, source: StrPath) -> list[str]:
    """Decode the lines of a file or a pipe, which has no size to check beforehand."""
    text, size = io.TextIOWrapper(stream, encoding="utf-8-sig"), 0
    lines: list[str] = []
    try:
        while line := text.readline(MAX_LINE_LENGTH + 1):
            lines.append(line.removesuffix("\n"))
            size += len(line)
            _check_size(size, source)
            if len(line) > MAX_LINE_LENGTH:
                problem = f"it has over {MAX_LINE_LENGTH:,} characters; check that this is data"
                raise InputError(problem, source, len(lines))
            if len(lines) > MAX_LINES:
                problem = f"there are more than {MAX_LINES:,} lines; use a part of them"
                raise InputError(problem, source)
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save it with that encoding", source) from None
    return lines


def numbered(texts: Iterable[str], tidy: Callable[[str], str] = plain) -> list[Line]:
    """Number the lines from 1, and drop Markdown fences and those with only empty cells."""
    lines = (Line(number, tidy(text).strip(" \r\n")) for number, text in enumerate(texts, start=1))
    return [line for line in lines if not (line.is_blank or line.text.startswith("```"))]


def quoted(text: str) -> str:
    """Quote a user's text for a message, and shorten it if need be."""
    return repr(text if len(text) <= 30 else text[:29] + "…")


def _check_size(size: int, source: StrPath) -> None:
    if size > MAX_TEXT_BYTES:
        limit = f"{MAX_TEXT_BYTES / 10**9:g} GB"
        raise InputError(f"the text is larger than {limit}; save the data as .npz", source)
