"""Choosing the cells of a page whose words are read, and reading them line by line."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import LEAST_PLAUSIBLE, candidates_of, chance_of_no_number
from numerink.nn import Array
from numerink.page import Candidate, Cell, Content, Page, Writing
from numerink.reader.words import read_words
from numerink.vision.boxes import ANGLE, HEIGHT, WIDTH, axes, corners, from_corners

# In heights of a frame.
SAME_LINE, WIDEST_GAP = 0.3, 1.5
LONGEST_LINE = 60  # Time and memory grow with its square.


def with_words(page: Page, picture: Array) -> Page:
    """Read the cells of a checked page that hold words, or print that may be no number."""
    lines = {id(cell): list(_lines_of(cell.writings)) for cell in page.cells if _is_wanted(cell)}
    found = iter(read_words(picture, np.array([frame for own in lines.values() for frame in own])))
    words = {key: _together(list(islice(found, len(own)))) for key, own in lines.items()}
    return page.with_cells(lambda cell: replace(cell, words=words.get(id(cell))))


def _is_wanted(cell: Cell) -> bool:
    if cell.is_printed and cell.value.flags:
        return chance_of_no_number(candidates_of(cell)) > LEAST_PLAUSIBLE
    return cell.value.content is Content.WORDS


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
    return Candidate(" ".join(text for text, _ in lines if text), round(confidence, 4))
