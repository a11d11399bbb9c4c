"""A folder of pictures whose texts are in its `labels.tsv`."""

import csv
from pathlib import Path
from typing import NamedTuple

from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.text import Line, read_lines

LABELS = "labels.tsv"


class LabelledPicture(NamedTuple):
    path: Path
    text: str
    line: int


def has_labels(folder: StrPath) -> bool:
    return Path(folder, LABELS).is_file()


def read_labels(folder: StrPath) -> list[LabelledPicture]:
    """The rows under the header that names a `file` and a `text` column."""
    source = Path(folder, LABELS)
    lines = read_lines(source)
    header, separator = _header(lines, source)
    names = _cells(header.text.lower(), separator)
    pictures = []
    for line in lines[lines.index(header) + 1 :]:
        cells = _cells(line.text, separator)
        if line.is_comment or line.text == header.text:
            continue
        row = dict(zip(names, cells, strict=False))
        if any(cells[len(names) :]) or not {"file", "text"} <= set(row):
            problem = f"there are {len(cells)} cells under {len(names)} names; part them by tabs"
            raise InputError(problem, source, line.number)
        path = Path(folder, row["file"].replace("\\", "/"))
        if not path.is_file():
            raise InputError(f"there is no picture {path}; check its name", source, line.number)
        pictures.append(LabelledPicture(path, row["text"], line.number))
    if not pictures:
        raise InputError("no picture is listed; add a row for each", source)
    return pictures


def _header(lines: list[Line], source: Path) -> tuple[Line, str]:
    for line in lines:
        for separator in "\t;,":
            if {"file", "text"} <= set(_cells(line.text.lower(), separator)):
                return line, separator
    raise InputError("no row names the columns; start with `file`, a tab and `text`", source)


def _cells(text: str, separator: str) -> list[str]:
    longest = csv.field_size_limit()
    return [cell.strip() for cell in next(csv.reader([text[:longest]], delimiter=separator))]
