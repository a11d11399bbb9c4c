"""The printed words that name a number outside any table: those before it, or else above it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from numerink.checks.words import has_letters
from numerink.page import Cell, Line, Page

# In heights of the writing.
WIDEST_SPACE = 1.5
FARTHEST_ABOVE = 1.5
LONGEST_ABOVE = 30  # Letters. More is a title or a sentence.


class _Extent(NamedTuple):
    """Where a cell lies along and below another, from that one's upper left corner."""

    left: float
    right: float
    top: float
    bottom: float


def labelled(page: Page) -> Page:
    """Give each loose number of a checked page its label, if it has one."""
    blocks = list(page.blocks)
    for place, (above, line) in enumerate(zip((None, *page.blocks), page.blocks, strict=False)):
        if isinstance(line, Line):
            over = above.cells if isinstance(above, Line) else ()
            cells = (_labelled(line.cells, n, over) for n in range(len(line.cells)))
            blocks[place] = replace(line, cells=tuple(cells))
    return replace(page, blocks=tuple(blocks))


def _labelled(line: Sequence[Cell], place: int, above: Sequence[Cell]) -> Cell:
    cell = line[place]
    if not cell.value.text:
        return cell
    if place and _is_print(line[place - 1]):
        label = _phrase_up_to(line, place - 1)
    else:
        over = [n for n, other in enumerate(above) if _is_print(other) and _is_over(other, cell)]
        label = _phrase_up_to(above, _end_of_phrase(above, over[0])) if over else ""
        label = label if len(label) <= LONGEST_ABOVE else ""
    return replace(cell, value=replace(cell.value, label=label)) if has_letters(label) else cell


def _phrase_up_to(line: Sequence[Cell], last: int) -> str:
    first = last
    while first and _are_joined(line[first - 1], line[first]):
        first -= 1
    return " ".join(cell.value.words for cell in line[first : last + 1])


def _end_of_phrase(line: Sequence[Cell], place: int) -> int:
    while place + 1 < len(line) and _are_joined(line[place], line[place + 1]):
        place += 1
    return place


def _is_print(cell: Cell) -> bool:
    return bool(cell.value.words) and not cell.value.is_suggestion


def _are_joined(first: Cell, second: Cell) -> bool:
    if not (_is_print(first) and _is_print(second)):
        return False
    own = _extent(second, second)
    return -_extent(first, second).right < WIDEST_SPACE * own.bottom


def _is_over(words: Cell, number: Cell) -> bool:
    own, other = _extent(words, words), _extent(number, words)
    overlaps = other.left < own.right and other.right > 0
    return overlaps and 0 < other.top < own.bottom * (1 + FARTHEST_ABOVE)


def _extent(cell: Cell, origin: Cell) -> _Extent:
    first, second = (complex(*corner) for corner in origin.outline[:2])
    along = (second - first) / abs(second - first) if second != first else 1
    points = [(complex(*corner) - first) / along for corner in cell.outline]
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return _Extent(min(xs), max(xs), min(ys), max(ys))
