"""From a page that is laid out to its tables and lines, with the candidates of all its writing."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, compress, islice

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import merged, weighed
from numerink.doubts import Doubt, Flag
from numerink.nn import Array
from numerink.numbers import NO_VALUE, UNKNOWN, has_digits
from numerink.page import Candidate, Cell, Line, Table, Writing
from numerink.reader.decoding import averaged
from numerink.reader.model import Reader
from numerink.vision.boxes import (
    COLUMNS,
    CONFIDENCE,
    DIGITS,
    GAPPED,
    HANDWRITTEN,
    HEIGHT,
    LIGHT,
    NUMERIC,
    PRINTED,
    WIDTH,
    corners,
    grown,
    moved,
)
from numerink.vision.crops import crop, dropouts, framed
from numerink.vision.layout import FlatPage, Slot
from numerink.vision.strips import has_a_space, strip_of

# Long print that is this unlikely to be a number is not shown to the recogniser.
PLAINLY_WORDS, LONG = 0.12, 2.5
MAY_BE_NUMBER, OBSCURED = 0.3, 0.97
SURE = 0.8
UNREAD_DIGIT = 0.05  # The fit of a text with fewer characters than stand apart on the paper.
OVERHANG = 0.06  # In heights. A box may reach this far beyond the picture, with its writing whole.
WORDS = (Candidate(UNKNOWN, 1.0),)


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
    writings = _writings(moved(framed(boxes, around), to_picture), boxes, picture, reader)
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


def _writings(frames: Array, boxes: Array, picture: Array, reader: Reader) -> Iterator[Writing]:
    is_light = boxes[:, LIGHT] > 0.5
    are_words = (boxes[:, NUMERIC] < PLAINLY_WORDS) & (boxes[:, WIDTH] > LONG * boxes[:, HEIGHT])
    are_printed = boxes[:, HANDWRITTEN] < PRINTED
    read = np.flatnonzero(~(are_words & are_printed)).tolist()
    crops = [crop(picture, frames[n], is_light[n]) for n in read]
    found = dict(zip(read, reader.recognise(crops), strict=True))
    others = {n: dropouts(picture, frames[n]) for n in read if _is_obscured(found[n], boxes[n])}
    again = iter(reader.recognise(list(chain.from_iterable(others.values()))))
    for n, own in others.items():
        looks = [found[n], *islice(again, len(own))]
        found[n] = averaged([look for look in looks if has_digits(look[0].text)] or looks[:1])

    for n, (frame, box, light) in enumerate(zip(frames, boxes, is_light.tolist(), strict=True)):
        candidates = tuple(_or_nothing(_in_context(found[n], box), box)) if n in found else WORDS
        is_printed = bool(are_printed[n])
        yield Writing(tuple(frame[:CONFIDENCE].round(3).tolist()), candidates, is_printed, light)


def _is_obscured(candidates: list[Candidate], box: Array) -> bool:
    """Tell whether a crop reads as badly as one number under another ink does."""
    text, probability = merged(candidates)[0]
    if text == UNKNOWN:
        return bool(box[NUMERIC] > MAY_BE_NUMBER)
    return has_digits(text) and probability < OBSCURED


def _in_context(candidates: list[Candidate], box: Array) -> list[Candidate]:
    """Add what the detector thinks, which has seen what is round the crop.

    Both saw the same ink, so its opinion counts only by its root.
    """
    numeric, digits = float(box[NUMERIC].clip(0.01, 0.99)), int(box[DIGITS])

    def fit(text: str) -> float:
        if not has_digits(text) and text != NO_VALUE:
            return math.sqrt(1 - numeric)
        return math.sqrt(numeric) * (UNREAD_DIGIT if len(text) < digits else 1)

    return weighed(candidates, fit)


def _or_nothing(candidates: list[Candidate], box: Array) -> list[Candidate]:
    """Allow that a faint find is a speck or a stain, the more so the worse it reads."""
    doubt = max(0.0, SURE - float(box[CONFIDENCE]))
    if not doubt:
        return candidates
    nothing = doubt / (doubt + (1 - doubt) * merged(candidates)[0].probability ** 2)
    return merged(
        [*(Candidate(t, p * (1 - nothing)) for t, p in candidates), Candidate("", nothing)], str
    )
