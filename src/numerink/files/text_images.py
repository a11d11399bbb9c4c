"""A picture as text: rows of 0s and 1s, rows of separated values, or a list in brackets."""

import re

from numerink.errors import InputError
from numerink.files.number_rows import Table
from numerink.files.opening import StrPath
from numerink.files.text import Line, read_lines

_OPENING, _CLOSING = "[({", "])}"
_NO_BRACKETS = str.maketrans(dict.fromkeys(_OPENING + _CLOSING, " "))
_PACKED_ROW = re.compile(r"[01]{2,}|\d{6,}")  # Neither is likely as one pixel's value.


def read_text_image(path: StrPath) -> list[int] | list[float]:
    """Read the pixels row after row, as ints if they are all whole."""
    lines = read_lines(path)
    if is_list(lines):
        pixels = _listed_pixels(lines, path)
    else:
        pixels = Table.under_headings(_unpacked(lines), path).numbers().ravel().tolist()
    if not pixels:
        raise InputError("there is nothing between the brackets; add the pixels", path)
    if all(pixel % 1 == 0 for pixel in pixels):
        return [int(pixel) for pixel in pixels]
    return [float(pixel) for pixel in pixels]


def is_list(lines: list[Line]) -> bool:
    """Tell whether the text is a list in brackets."""
    return lines[0].text[0] in _OPENING


def _listed_pixels(lines: list[Line], path: StrPath) -> list[float]:
    """Read a list in brackets, which may be wrapped anywhere, into lines of any length."""
    text = "".join(line.text for line in lines)
    if sum(map(text.count, _OPENING)) != sum(map(text.count, _CLOSING)):
        raise InputError("the brackets do not match; copy the whole list", path, lines[-1].number)
    bare = [Line(line.number, line.text.translate(_NO_BRACKETS).strip(" ,\t")) for line in lines]
    rows = _unpacked([line for line in bare if not line.is_blank])
    return [pixel for row in rows for pixel in Table([row], path).numbers()[0].tolist()]


def _unpacked(lines: list[Line]) -> list[Line]:
    """Part the digits with spaces, if most lines run them together."""
    if 2 * sum(bool(_PACKED_ROW.fullmatch(line.text)) for line in lines) <= len(lines):
        return lines
    return [Line(line.number, " ".join(line.text)) for line in lines]
