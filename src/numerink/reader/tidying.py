"""What the layout cannot mend, as it knows no texts: what is beside print, and parted phrases."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from numerink.checks import THRESHOLD
from numerink.checks.candidates import candidates_of
from numerink.checks.headings import heading_of
from numerink.checks.values import value_of
from numerink.checks.words import LIKELY_NUMBER
from numerink.doubts import Doubt, Flag
from numerink.page import Cell, Content, Page, Status, Table
from numerink.vision.boxes import HEIGHT, WIDTH, axes

WIDEST_SPACE = 1  # Within a phrase, in heights of its frames.
LEVEL, AS_TALL = 0.3, 0.7  # For two pieces of one number, as shares of the taller.


def tidied(page: Page) -> Page:
    """Mend a page once, before it is first checked."""
    page = page.with_cells(lambda cell: _doubted_if_parted(_without_specks(cell)))
    blocks = (_with_phrases_whole(b) if isinstance(b, Table) else b for b in page.blocks)
    return replace(page, blocks=tuple(blocks))


def _without_specks(cell: Cell) -> Cell:
    """Leave print alone in its cell, if what seemed handwritten beside it is nothing."""
    if cell.is_printed or not cell.has_print:
        return cell
    if value_of(candidates_of(cell)).status is not Status.BLANK:
        return cell
    return replace(cell, writings=tuple(w for w in cell.writings if w.is_printed))


def _doubted_if_parted(cell: Cell) -> Cell:
    """Doubt a number that has digits like its own beside it, which were taken for print."""
    if cell.is_printed or not cell.has_print:
        return cell
    numbers = (
        w for w in cell.writings if value_of(w.candidates, LIKELY_NUMBER).status is Status.OK
    )
    for first, second in pairwise(numbers):
        one, other = np.array(first.frame), np.array(second.frame)
        low, high = sorted((one[HEIGHT], other[HEIGHT]))
        is_level = abs(axes(one)[1] @ (other - one)[:2]) < LEVEL * high
        if first.is_printed != second.is_printed and is_level and low > AS_TALL * high:
            return replace(cell, flags=(*cell.flags, Flag(Doubt.ONE_OR_SEVERAL)))
    return cell


def _with_phrases_whole(table: Table) -> Table:
    """Merge the cells that no line parts, where they hold one heading or printed phrase.

    Elsewhere such a line is more likely faint or broken.
    """
    if not any(any(cell.lacks_lines) for cell in table.cells):
        return table
    rows = [table.cells[place].row for place in heading_of(table, THRESHOLD)]
    # Groups of columns are named above the last row, and their row may not look like a heading yet.
    top = range(rows[0] - 1, rows[-1] + 1) if rows else range(0)
    cells = [cell for row in table.rows for cell in _merged_along(row, row[0].row in top[:-1])]
    heading = _merged_down(cell for cell in cells if cell.row in top)
    others = [cell for cell in cells if cell.row not in top]
    return replace(table, cells=tuple(sorted(heading + others, key=lambda c: (c.row, c.column))))


def _merged_along(row: Sequence[Cell], names_groups: bool) -> list[Cell]:
    """Merge each run of cells that holds one phrase. A group's name takes empty ones too."""
    runs = [[row[0]]]
    for left, cell in pairwise(row):
        may_join = names_groups or (_is_printed_words(left) and _is_printed_words(cell))
        if cell.lacks_lines[0] and _is_beside(left, cell) and may_join:
            runs[-1].append(cell)
        else:
            runs.append([cell])
    return [cell for run in runs for cell in ([_merged(run)] if _is_one_phrase(run) else run)]


def _merged_down(cells: Iterable[Cell]) -> list[Cell]:
    """Merge each cell into the one above it, if they share a box. A title above has no walls."""
    merged: list[Cell] = []
    lowest: dict[int, int] = {}
    for cell in cells:
        above = merged[lowest[cell.column]] if cell.column in lowest else None
        if above and cell.lacks_lines[1] and not above.lacks_lines[0] and _is_over(above, cell):
            merged[lowest[cell.column]] = _merged([above, cell])
        else:
            lowest[cell.column] = len(merged)
            merged.append(cell)
    return merged


def _is_printed_words(cell: Cell) -> bool:
    return cell.has_print and value_of(candidates_of(cell)).content is Content.WORDS


def _is_beside(left: Cell, right: Cell) -> bool:
    return left.column + left.column_span == right.column and left.row_span == right.row_span


def _is_over(upper: Cell, lower: Cell) -> bool:
    fits = upper.row + upper.row_span == lower.row and upper.column_span == lower.column_span
    return fits and bool(upper.writings or lower.writings)


def _is_one_phrase(run: Sequence[Cell]) -> bool:
    """Tell a heading over several columns from several headings that stand outside the grid."""
    written = [cell for cell in run if cell.writings]
    if len(written) < 2:
        return bool(written)
    frames = np.array([writing.frame for cell in written for writing in cell.writings])
    middles = frames[:, :2] @ axes(frames[0])[0]
    starts, ends = np.sort(middles + np.array([[-0.5], [0.5]]) * frames[:, WIDTH])
    is_close = (starts[1:] - ends[:-1]).max() < WIDEST_SPACE * np.median(frames[:, HEIGHT])
    return bool(is_close) and all(cell.has_print for cell in written)


def _merged(cells: Sequence[Cell]) -> Cell:
    """Make one cell of some that follow each other along a row, or down a column."""
    first, last = cells[0], cells[-1]
    (a, b, _, d), (_, e, f, g) = first.outline, last.outline
    return replace(
        first,
        outline=(a, e, f, d) if first.row == last.row else (a, b, f, g),
        row_span=last.row + last.row_span - first.row,
        column_span=last.column + last.column_span - first.column,
        writings=tuple(writing for cell in cells for writing in cell.writings),
        flags=tuple(dict.fromkeys(flag for cell in cells for flag in cell.flags)),
    )
