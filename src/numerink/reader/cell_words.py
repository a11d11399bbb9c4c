"""Choosing the writing of a page whose words are read, and reading it line by line."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import LEAST_PLAUSIBLE, candidates_of, chance_of_no_number
from numerink.checks.words import HINT_OF_ACCENT, LEGIBLE, may_be_part_of_print
from numerink.nn import Array
from numerink.page import Cell, Content, Line, Page, Role, Table, Words, Writing
from numerink.reader.words import read_words
from numerink.vision.boxes import ANGLE, HEIGHT, WIDTH, axes, corners, from_corners
from numerink.vision.layout.alignment import lines_of

ReadsWords: TypeAlias = Callable[[Array, Sequence[Sequence[float]] | Array], list[Words]]

# In heights of a frame.
SAME_LINE, WIDEST_GAP, WIDEST_DIGIT = 0.3, 1.5, 0.7
LONGEST_LINE = 60  # Time and memory grow with its square.
FEWEST_PHRASES = 5

_LEADERS = re.compile(r"\.( ?\.)+|[_…]{2,}|^_|_$|…")  # The dots or line to write on.


def with_words(page: Page, picture: Array, read: ReadsWords = read_words) -> Page:
    """Read the words of a checked page: its headings, names and labels."""

    def worded(block: Table | Line) -> Table | Line:
        roles = dict(block.roles) if isinstance(block, Table) else {}
        cells = (
            replace(cell, words=_words_in(cell, roles.get(cell.row), picture, read))
            for cell in block.cells
        )
        return replace(block, cells=tuple(cells))

    return _doubted_if_accents_are_lost(replace(page, blocks=tuple(map(worded, page.blocks))))


def _doubted_if_accents_are_lost(page: Page) -> Page:
    """Doubt all words of a page on which many may lack a letter: others lose one with no sign."""
    chances = [cell.words.lost_accent for cell in page.cells if cell.words and cell.is_printed]
    if len(chances) < FEWEST_PHRASES or (usual := np.quantile(chances, 0.6)) <= HINT_OF_ACCENT:
        return page

    def doubted(cell: Cell) -> Cell:
        return replace(cell, words=cell.words and cell.words._replace(lost_accent=float(usual)))

    return page.with_cells(doubted)


def _wanted(cell: Cell, role: Role | None) -> Sequence[Writing]:
    """Return the writings of a cell that may be words. A number beside print is left out."""
    is_phrase = role is Role.HEADING and len(cell.writings) > 1
    if is_phrase or cell.value.content is Content.WORDS or may_be_part_of_print(cell, cell.value):
        return cell.writings
    if cell.is_printed:
        return cell.writings if _may_be_printed_words(cell) else ()
    return [writing for writing in cell.writings if writing.is_printed]


def _may_be_printed_words(cell: Cell) -> bool:
    """Tell whether a printed number is doubtful, or too short to fill its place, as in a code."""
    length = sum(writing.frame[WIDTH] / writing.frame[HEIGHT] for writing in cell.writings)
    if length > WIDEST_DIGIT * len(cell.value.text) + WIDEST_GAP * len(cell.writings):
        return True
    return bool(cell.value.flags) and chance_of_no_number(candidates_of(cell)) > LEAST_PLAUSIBLE


def _words_in(cell: Cell, role: Role | None, picture: Array, read: ReadsWords) -> Words | None:
    """Read and join the lines of a cell. Each counts towards the confidence by its length."""
    if not (writings := _wanted(cell, role)):
        return None
    frames, are_printed = zip(*_lines_of(writings), strict=True)
    lines = read(picture, frames)
    if cell.has_print and not cell.value.flags:  # A tick or a scribble must not spoil the print.
        pairs = zip(lines, are_printed, strict=True)
        lines = [line for line, is_printed in pairs if is_printed or line.confidence >= LEGIBLE]
    if not (text := " ".join(_LEADERS.sub(" ", " ".join(line.text for line in lines)).split())):
        return None
    confidence = np.average([line.confidence for line in lines], 0, [len(n.text) for n in lines])
    weakest, lost = min(line.weakest for line in lines), max(line.lost_accent for line in lines)
    return Words(text, round(float(confidence), 4), round(weakest, 4), round(lost, 4))


def _lines_of(writings: Sequence[Writing]) -> Iterator[tuple[Array, bool]]:
    """Yield one frame for each run of writings on a line, and whether it has any print."""
    first, *others = _in_reading_order(writings)
    line, is_printed = np.array(first.frame), first.is_printed
    for writing in others:
        frame = np.array(writing.frame)
        if _goes_on(line, frame):
            start, end = corners(np.array([line, frame]))
            line = from_corners(np.array([start[0], end[1], end[2], start[3]]))
            is_printed |= writing.is_printed
        else:
            yield line, is_printed
            line, is_printed = frame, writing.is_printed
    yield line, is_printed


def _in_reading_order(writings: Sequence[Writing]) -> Sequence[Writing]:
    """Sort writings the way that the longest of them runs, which in a heading may be upwards."""
    if len(writings) < 2:
        return writings
    frames = np.array([writing.frame for writing in writings], float)
    longest = frames[frames[:, WIDTH].argmax()].copy()
    frames[:, :2] = frames[:, :2] @ np.transpose(axes(longest))
    frames[:, ANGLE] -= longest[ANGLE]
    return [writings[n] for line in lines_of(frames) for n in line]


def _goes_on(line: Array, frame: Array) -> bool:
    ahead, below = np.array(axes(line)) @ (frame[:2] - line[:2]) / line[HEIGHT]
    half_widths = (line[WIDTH] + frame[WIDTH]) / 2 / line[HEIGHT]
    is_level = abs(below) < SAME_LINE and np.cos(frame[ANGLE] - line[ANGLE]) > 0.9
    return bool(
        is_level and 0 < ahead < half_widths + WIDEST_GAP and 2 * half_widths < LONGEST_LINE
    )
