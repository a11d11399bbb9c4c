"""From a page that is laid out to its tables and lines, with the candidates of all its writing."""

from collections.abc import Callable, Iterable
from itertools import compress, islice

import numpy as np
from msgspec.structs import replace

from numerink.doubts import Doubt, Flag
from numerink.nn import Array
from numerink.numbers import has_digits
from numerink.page import Cell, Line, Table
from numerink.reader.model import Reader
from numerink.reader.writings import MAY_BE_NUMBER, writings_of
from numerink.vision.boxes import (
    COLUMNS,
    GAPPED,
    corners,
    grown,
    moved,
)
from numerink.vision.crops import crop, framed
from numerink.vision.layout import FlatPage, Slot
from numerink.vision.strips import has_a_space, strip_of

OVERHANG = 0.06  # In heights. A box may reach this far beyond the picture, with its writing whole.


def recognised(flat: FlatPage, picture: Array, reader: Reader) -> list[Table | Line]:
    slots = [slot for block in flat.blocks for slot in block.slots]
    each = iter(cells_in(slots, flat.to_picture, picture, reader))
    found = ((block, tuple(islice(each, len(block.slots)))) for block in flat.blocks)
    blocks = (Table(cells) if block.edges else _line_of(cells, picture) for block, cells in found)
    return [block for block in blocks if block.cells]


def cells_in(
    slots: list[Slot], to_picture: Callable[[Array], Array], picture: Array, reader: Reader
) -> list[Cell]:
    """Return a cell for each slot, empty ones too."""
    boxes = np.vstack([np.empty((0, COLUMNS)), *(slot.boxes for slot in slots)])
    bounds = np.reshape([slot.bounds for slot in slots], (-1, 4))
    around = np.repeat(bounds, [len(slot.boxes) for slot in slots], axis=0)
    writings = writings_of(moved(framed(boxes, around), to_picture), boxes, picture, reader)
    are_cut_off = iter(_cut_off(moved(boxes, to_picture), picture).tolist())
    points = to_picture(bounds[:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    outlines = iter(np.rint(points).clip(0, picture.shape[1::-1]).astype(int).tolist())

    def cell_of(slot: Slot) -> Cell:
        own = tuple(islice(writings, len(slot.boxes)))
        # A separator in a gap explains it.
        gapped = compress(own, slot.boxes[:, GAPPED])
        doubts = {
            Doubt.ONE_OR_SEVERAL: slot.may_be_several
            or any(w.candidates[0].text.isdigit() for w in gapped),
            Doubt.BETWEEN_ROWS: slot.is_between_rows,
            Doubt.CUT_OFF: any(list(islice(are_cut_off, len(own)))),
        }
        flags = tuple(Flag(doubt) for doubt, holds in doubts.items() if holds)
        place = slot.row + 1, slot.column + 1, slot.row_span, slot.column_span
        outline = tuple(map(tuple, next(outlines)))
        return Cell(outline, *place, own, flags, lacks_lines=slot.lacks_lines)

    return list(map(cell_of, slots))


def _line_of(cells: Iterable[Cell], picture: Array) -> Line:
    """Make a line of the cells that may hold writing. Outside a table, others hold no place."""

    def may_be_written(cell: Cell) -> bool:
        candidates = cell.writings[0].candidates
        chance = sum(p for text, p in candidates if has_digits(text))
        return bool(candidates[0].text) or chance > MAY_BE_NUMBER

    return Line.of(_doubted_if_spaced(cell, picture) for cell in cells if may_be_written(cell))


def _doubted_if_spaced(cell: Cell, picture: Array) -> Cell:
    """Doubt loose digits that a space parts: with no walls, they may be several numbers."""
    (writing,) = cell.writings
    if cell.flags or not (text := writing.candidates[0].text).isdigit() or len(text) < 4:
        return cell
    strip = strip_of(crop(picture, np.array(writing.frame), writing.is_light))
    return replace(cell, flags=(Flag(Doubt.ONE_OR_SEVERAL),)) if has_a_space(strip) else cell


def _cut_off(boxes: Array, picture: Array) -> Array:
    inner = corners(grown(boxes, np.full(4, -OVERHANG)))
    return np.asarray(((inner < 0) | (inner > picture.shape[1::-1])).any(axis=(1, 2)))
