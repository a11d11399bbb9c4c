"""A folder of pictures whose texts are in its `labels.tsv`."""

import csv
import os
import unicodedata
from pathlib import Path
from typing import NamedTuple

from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.text import Line, plain, read_lines

LABELS = "labels.tsv"


class LabelledPicture(NamedTuple):
    """A picture with its text, and the line that lists it."""

    path: Path
    text: str
    line: int


def has_labels(folder: StrPath) -> bool:
    """Tell whether a folder has a `labels.tsv`."""
    return Path(folder, LABELS).is_file()


def read_labels(folder: StrPath) -> list[LabelledPicture]:
    """Read the rows under the header that names a `file` and a `text` column."""
    source = Path(folder, LABELS)
    lines = read_lines(source, tidy=str)  # A file's name may well hold an en dash.
    header, separator = _header(lines, source)
    names = _names(header, separator)
    pictures = []
    for line in lines[lines.index(header) + 1 :]:
        cells = _cells(line.text, separator)
        row = dict(zip(names, cells, strict=False))
        path = _file_named(row.get("file", ""), folder)
        # A # also starts a file's name, or is the text of a crossed-out number.
        if line.text == header.text or (line.is_comment and not path):
            continue
        if any(cells[len(names) :]) or not {"file", "text"} <= set(row):
            problem = f"there are {len(cells)} cells under {len(names)} names; part them by tabs"
            raise InputError(problem, source, line.number)
        if not path:
            problem = f"there is no picture {Path(folder, row['file'])}; check its name"
            raise InputError(problem, source, line.number)
        pictures.append(LabelledPicture(path, plain(row["text"]), line.number))
    if not pictures:
        raise InputError("no picture is listed; add a row for each", source)
    return pictures


def _header(lines: list[Line], source: Path) -> tuple[Line, str]:
    for line in lines:
        for separator in "\t;,":
            if {"file", "text"} <= set(_names(line, separator)):
                return line, separator
    raise InputError("no row names the columns; start with `file`, a tab and `text`", source)


def _file_named(name: str, folder: StrPath) -> Path | None:
    """Find a listed file, though a Mac keeps an accent apart from its letter and others do not."""
    name = name.replace("\\", "/")
    for spelling in (name, plain(name), unicodedata.normalize("NFD", name)):
        if os.path.isfile(path := Path(folder, spelling)):  # noqa: PTH113 (takes any length)
            return path
    return None


def _names(header: Line, separator: str) -> list[str]:
    return _cells(plain(header.text).lower(), separator)


def _cells(text: str, separator: str) -> list[str]:
    longest = csv.field_size_limit()
    return [cell.strip() for cell in next(csv.reader([text[:longest]], delimiter=separator))]
