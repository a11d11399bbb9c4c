"""Readings that no paper gave, and a page reader that needs no model."""

import os
import time
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs
from PIL import Image

from numerink.page import Candidate, Cell, Line, Page, Role, Status, Table, Words, Writing
from numerink.reader.pipeline import Pipeline
from numerink.reader.settings import Settings
from numerink.records import Reading

CRASHES, RAISES, HANGS, SLOW = 251, 252, 253, 254
"""Shades on which the stand-in reader misbehaves."""


def reading(text, row=1, column=1, table=1, file="a.jpg", page=1, **rest):
    """`12?` is doubtful, `w` is words, `-` is a dash, and nothing is blank."""
    status, reason = Status.OK, None
    if text.endswith("?"):
        text, status, reason = text[:-1], Status.REVIEW, "is not clear"
    elif text in ("w", "-"):
        text, status, reason = "", Status.OTHER, "dash" if text == "-" else "not a number"
    elif not text:
        status = Status.BLANK
    box = 100 * column, 40 * row, 100 * column + 100, 40 * row + 40
    return Reading(file, page, table, row, column, text, 0.9, status, box, reason, **rest)


def grid(*rows, **rest):
    """A table from rows such as `12|7?||w`."""
    return [
        reading(text, row, column, **rest)
        for row, line in enumerate(rows, start=1)
        for column, text in enumerate(line.split("|"), start=1)
    ]


def headed(names, *rows, **rest):
    """A table under heading rows, which `/` parts. A name that ends in `?` is a suggestion."""
    lines = names.split("/")
    headings = [
        reading("w" * bool(name), row, column, role=Role.HEADING, **words(name), **rest)
        for row, line in enumerate(lines, start=1)
        for column, name in enumerate(line.split("|"), start=1)
    ]
    return headings + [replace(r, row=r.row + len(lines)) for r in grid(*rows, **rest)]


def words(said):
    """What `reading` takes for words that were read. `w` was not."""
    return {} if said in ("", "w") else {"words": said.rstrip("?"), "suggested": "?" in said}


def cell(said, row=1, column=1, is_printed=False, **rest):
    """An unchecked cell. `said` is a sure text, or texts with their probabilities."""
    chances = {said: 0.999} if isinstance(said, str) else said
    left, top = 100 * column, 40 * row
    outline = (left, top), (left + 100, top), (left + 100, top + 40), (left, top + 40)
    candidates = tuple(Candidate(*pair) for pair in chances.items())
    writing = Writing((left + 50, top + 20, 80, 30, 0), candidates, is_printed)
    return Cell(outline, row, column, writings=(writing,) if said else (), **rest)


def page_of(*rows, fields=(), file="a.jpg"):
    """An unchecked page with one table. Each row lists what `cell` takes."""
    cells = (
        cell(said, row, column)
        for row, line in enumerate(rows, start=1)
        for column, said in enumerate(line, start=1)
    )
    return Page(file, 1, (Table(tuple(cells), tuple(fields)),))


def worded(text, row=1, column=1, is_printed=True, confidence=0.99, **rest):
    """An unchecked cell whose words were read."""
    return cell("?", row, column, is_printed, words=Words(text, confidence), **rest)


def table_of(*rows, fields=()):
    """An unchecked page from rows such as `'Day|12||Ann`. Print starts with an apostrophe."""

    def cell_of(text, row, column):
        said, is_printed = text.lstrip("'"), text.startswith("'")
        if any(map(str.isalpha, said)):
            return worded(said, row, column, is_printed)
        return cell(said, row, column, is_printed)

    cells = (
        cell_of(text, row, column)
        for row, line in enumerate(rows, start=1)
        for column, text in enumerate(line.split("|"), start=1)
    )
    return Page("a.jpg", 1, (Table(tuple(cells), tuple(fields)),))


def changed(page, row, column, **changes):
    """The page with other attributes in one cell. `said` is as for `cell`."""
    if "said" in changes:
        changes["writings"] = cell(changes.pop("said"), row, column).writings
    place = row, column
    return page.with_cells(
        lambda c: structs.replace(c, **changes) if (c.row, c.column) == place else c
    )


def error(file):
    return Reading(file, None, None, None, None, "", 0, Status.ERROR, None, None, f"{file}: bad")


def save_shades(path, *shades):
    """A file with a plain grey page for each shade."""
    first, *others = (Image.new("L", (40, 30), shade) for shade in shades)
    first.save(path, **{"save_all": True, "append_images": others} if others else {})
    return str(path)


class ShadeReader:
    """Reads a page's shade as its number."""

    def read(self, picture):
        shade = int(picture[len(picture) // 2, picture.shape[1] // 2].mean())
        if shade == CRASHES:
            os._exit(1)
        if shade == RAISES:
            raise MemoryError
        time.sleep({HANGS: 600, SLOW: 0.2}.get(shade, 0))
        return Page("", 1, (Line((cell(str(shade)),)),))


@dataclass(frozen=True)
class ShadeSettings(Settings):
    model: Path = Path(__file__)

    def pipeline(self):
        return Pipeline(ShadeReader(), self.checks)
