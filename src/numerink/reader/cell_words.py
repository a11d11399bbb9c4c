"""Choosing the cells of a page whose words are read, and reading them line by line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import LEAST_PLAUSIBLE, candidates_of, chance_of_no_number
from numerink.nn import Array
from numerink.page import Candidate, Cell, Content, Page, Role, Table, Writing
from numerink.reader.words import read_words
from numerink.vision.boxes import ANGLE, HEIGHT, WIDTH, axes, corners, from_corners

# In heights of a frame.
SAME_LINE, WIDEST_GAP, WIDEST_DIGIT = 0.3, 1.5, 0.7
LONGEST_LINE = 60  # Time and memory grow with its square.

_LEADERS = re.compile(r"\.( ?\.)+|[_…]{2,}|^_|_$|…")  # The dots or line to write on.


def with_words(page: Page, picture: Array) -> Page:
    """Read the cells of a checked page that hold words, or print that may be no number."""
    lines = {id(cell): list(_lines_of(cell.writings)) for cell in _wanted(page)}
    found = iter(read_words(picture, np.array([frame for own in lines.values() for frame in own])))
    words = {key: _together(list(islice(found, len(own)))) for key, own in lines.items()}
    return page.with_cells(lambda cell: replace(cell, words=words.get(id(cell))))


def _wanted(page: Page) -> Iterator[Cell]:
    for block in page.blocks:
        roles = dict(block.roles) if isinstance(block, Table) else {}
        for cell in block.cells:
            is_phrase = roles.get(cell.row) is Role.HEADING and len(cell.writings) > 1
            if is_phrase or cell.value.content is Content.WORDS or _may_be_printed_words(cell):
                yield cell


def _may_be_printed_words(cell: Cell) -> bool:
    """Its number is doubtful, or too short to fill it, as when the letters of a code are missed."""
    if not cell.is_printed:  # What seems handwritten beside print may be a sign of it, as `%` is.
        return bool(cell.value.flags) and any(writing.is_printed for writing in cell.writings)
    length = sum(writing.frame[WIDTH] / writing.frame[HEIGHT] for writing in cell.writings)
    if length > WIDEST_DIGIT * len(cell.value.text) + WIDEST_GAP * len(cell.writings):
        return True
    return bool(cell.value.flags) and chance_of_no_number(candidates_of(cell)) > LEAST_PLAUSIBLE


def _lines_of(writings: Sequence[Writing]) -> Iterator[Array]:
    """Yield one frame for each run of writings that follow each other on a line."""
    line = None
    for frame in np.array([writing.frame for writing in writings]):
        if line is not None and _goes_on(line, frame):
            first, last = corners(np.array([line, frame]))
            line = from_corners(np.array([first[0], last[1], last[2], first[3]]))
            continue
        if line is not None:
            yield line
        line = frame
    if line is not None:
        yield line


def _goes_on(line: Array, frame: Array) -> bool:
    ahead, below = np.array(axes(line)) @ (frame[:2] - line[:2]) / line[HEIGHT]
    half_widths = (line[WIDTH] + frame[WIDTH]) / 2 / line[HEIGHT]
    is_level = abs(below) < SAME_LINE and np.cos(frame[ANGLE] - line[ANGLE]) > 0.9
    return bool(
        is_level and 0 < ahead < half_widths + WIDEST_GAP and 2 * half_widths < LONGEST_LINE
    )


def _together(lines: list[Candidate]) -> Candidate | None:
    """Join the lines of a cell. Each counts towards the confidence by its length."""
    if not (letters := sum(len(text) for text, _ in lines)):
        return None
    confidence = sum(len(text) * probability for text, probability in lines) / letters
    text = " ".join(_LEADERS.sub(" ", " ".join(text for text, _ in lines)).split())
    return Candidate(text, round(confidence, 4)) if text else None
