"""From a page that is laid out to its tables and lines, with the candidates of all its writing."""

from collections.abc import Iterator

import numpy as np

from numerink.checks.candidates import weighed
from numerink.doubts import Doubt, Flag
from numerink.nn import Array
from numerink.numbers import UNKNOWN, has_digits
from numerink.page import Candidate, Cell, Line, Table, Writing
from numerink.reader.model import Reader
from numerink.vision.boxes import (
    COLUMNS,
    CONFIDENCE,
    HANDWRITTEN,
    HEIGHT,
    LIGHT,
    NUMERIC,
    WIDTH,
    moved,
)
from numerink.vision.crops import crop, framed
from numerink.vision.layout import FlatPage, Slot

PRINTED = 0.25  # Writing that is less likely than this to be by hand is print.
# Long writing that is this unlikely to be a number is not shown to the recogniser.
PLAINLY_WORDS, LONG = 0.03, 2.5
WORDS = (Candidate(UNKNOWN, 1.0),)


def recognised(flat: FlatPage, picture: Array, reader: Reader) -> list[Table | Line]:
    slots = [slot for block in flat.blocks for slot in block.slots]
    boxes = np.vstack([np.empty((0, COLUMNS)), *(slot.boxes for slot in slots)])
    bounds = np.reshape([slot.bounds for slot in slots], (-1, 4))
    around = np.repeat(bounds, [len(slot.boxes) for slot in slots], axis=0)
    writings = _writings(moved(framed(boxes, around), flat.to_picture), boxes, picture, reader)
    corners = bounds[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    outlines = iter(
        np.rint(flat.to_picture(corners)).clip(0, picture.shape[1::-1]).astype(int).tolist()
    )

    def cell_of(slot: Slot) -> Cell:
        doubts = {
            Doubt.ONE_OR_SEVERAL: slot.may_be_several,
            Doubt.BETWEEN_ROWS: slot.is_between_rows,
        }
        return Cell(
            tuple(map(tuple, next(outlines))),
            slot.row + 1,
            slot.column + 1,
            slot.row_span,
            slot.column_span,
            tuple(next(writings) for _ in slot.boxes),
            tuple(Flag(doubt) for doubt, holds in doubts.items() if holds),
        )

    return [
        (Table if block.edges else Line)(tuple(map(cell_of, block.slots))) for block in flat.blocks
    ]


def _writings(frames: Array, boxes: Array, picture: Array, reader: Reader) -> Iterator[Writing]:
    is_light = boxes[:, LIGHT] > 0.5
    are_words = (boxes[:, NUMERIC] < PLAINLY_WORDS) & (boxes[:, WIDTH] > LONG * boxes[:, HEIGHT])
    crops = [crop(picture, frames[n], is_light[n]) for n in np.flatnonzero(~are_words)]
    found = iter(reader.recognise(crops))
    for frame, box, light, words in zip(frames, boxes, is_light.tolist(), are_words, strict=True):
        candidates = WORDS if words else _in_context(next(found), box)
        yield Writing(
            tuple(frame[:CONFIDENCE].round(3).tolist()),
            candidates,
            bool(box[HANDWRITTEN] < PRINTED),
            light,
        )


def _in_context(candidates: list[Candidate], box: Array) -> tuple[Candidate, ...]:
    """Add what the detector thinks, which has seen what is round the crop.

    Both saw the same ink, so its opinion counts only by its root.
    """
    numeric, real = box[[NUMERIC, CONFIDENCE]].clip(0.01, 0.99).tolist()

    def fit(text: str) -> float:
        if not text:
            return float(((1 - real) / real) ** 0.5)
        return float((numeric if has_digits(text) or text == "-" else 1 - numeric) ** 0.5)

    return tuple(weighed(candidates, fit))
