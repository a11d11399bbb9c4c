"""A folder of pictures whose texts are in its `labels.tsv`."""

import csv
from pathlib import Path
from typing import NamedTuple

from numerink.errors import InputError
from numerink.files.opening import StrPath
from numerink.files.text import read_lines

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
    for place, header in enumerate(lines):
        for separator in "\t;,":
            names = [name.lower() for name in _cells(header.text, separator)]
            if "file" in names and "text" in names:
                break
        else:
            continue
        break
    else:
        raise InputError("no row names the columns; start with `file`, a tab and `text`", source)

    pictures = []
    for line in lines[place + 1 :]:
        cells = _cells(line.text, separator)
        if line.is_comment or [cell.lower() for cell in cells] == names:
            continue
        if any(cells[len(names) :]) or len(cells) <= max(names.index("file"), names.index("text")):
            problem = f"there are {len(cells)} cells under {len(names)} names; part them by tabs"
            raise InputError(problem, source, line.number)
        path = Path(folder, cells[names.index("file")].replace("\\", "/"))
        if not path.is_file():
            raise InputError(f"there is no picture {path}; check its name", source, line.number)
        pictures.append(LabelledPicture(path, cells[names.index("text")], line.number))
    if not pictures:
        raise InputError("no picture is listed; add a row for each", source)
    return pictures


def _cells(text: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([text], delimiter=separator))]
