"""Reading copies of a pictured form, each as one row."""

import re

import cv2
import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import LEAST_PLAUSIBLE, candidates_of, merged, weighed
from numerink.doubts import Doubt, Flag
from numerink.forms.areas import OUTWARDS, corners_round, regions_round
from numerink.forms.combs import box_count
from numerink.forms.entries import entries_of
from numerink.forms.form import Form
from numerink.forms.matching import Match, matched
from numerink.forms.novelty import OVERLOOKED, handwriting_and_print
from numerink.forms.template import Template
from numerink.forms.warp import Warp, flattened, shrunk_for
from numerink.nn import Array
from numerink.numbers import UNKNOWN, has_digits
from numerink.page import Cell, Page, Table, Writing
from numerink.reader.cells import cells_in
from numerink.reader.detector import Detector
from numerink.reader.forms.templates import template_of
from numerink.reader.model import Reader
from numerink.reader.pages import PageReader
from numerink.vision.boxes import CONFIDENCE, HANDWRITTEN, bounds, from_corners, hull
from numerink.vision.crops import crop
from numerink.vision.layout import Slot
from numerink.vision.vectorising import boxes_in

CONTEXT = np.array([5, 2.5])  # Heights of writing that the detector sees round a field.
# Ink that the form lacks is nearly always handwriting, so the detector must be this sure it is not.
PLAINLY_PRINT = 0.02


class SheetReader:
    def __init__(self, form: Form, pages: PageReader) -> None:
        self._pages, self._names = pages, tuple(field.name for field in form.fields)
        self._template = template_of(form, pages)

    def read(self, picture: Array) -> Page:
        """Raises an InputError for a picture of another form."""
        template = self._template
        match = matched(template, cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
        regions = regions_round(template.areas, CONTEXT * template.writing_height)
        found = writing_on(picture, match, regions, self._pages.detector)
        cells = cells_of(picture, template, match, found, self._pages.reader)
        return Page("", 1, (Table(cells, self._names),), match.warp.rotation)


def writing_on(picture: Array, match: Match, regions: Array, detector: Detector) -> Array:
    """Return the boxes round what is written in some regions of a form, in the form's pixels."""
    small, scale = shrunk_for(picture, match.warp, match.warp.size)

    def boxes_between(origin: Array, end: Array) -> Array:
        width, height = (end - origin).tolist()
        flat = flattened(small, lambda points: match.warp(points + origin), (width, height), scale)
        boxes = boxes_in(detector.maps_of(flat))
        boxes[:, :2] += origin
        return boxes

    return np.vstack([boxes_between(region[:2], region[2:]) for region in regions])


def cells_of(
    picture: Array, template: Template, match: Match, found: Array, reader: Reader
) -> tuple[Cell, ...]:
    """Return a cell for each field of a page, from the boxes that the detector has found on it."""
    boxes, printed = handwriting_and_print(found, template, match)
    slots, strays, is_crossed = entries_of(template.areas, boxes, template.writing_height)
    beside = [Slot(slot.bounds, own) for slot, own in zip(slots, strays, strict=True)]
    # The print is there so that the crop of a number stops short of it.
    cells = cells_in([*slots, *beside, Slot(np.zeros(4), printed)], match.warp, picture, reader)
    row, others = cells[: len(slots)], cells[len(slots) :]

    def finished(n: int, cell: Cell) -> Cell:
        cell = replace(cell, writings=tuple(replace(w, is_printed=False) for w in cell.writings))
        if (count := _digit_boxes(slots[n], template, match)) > 1:
            whole = _in_digit_boxes(slots[n].bounds, count, picture, match.warp, reader)
            cell = replace(cell, writings=(whole,), flags=())
        text, own = merged(candidates_of(cell))[0].text, slots[n].boxes
        is_overlooked = len(own) and np.allclose(own[:, CONFIDENCE], OVERLOOKED)
        doubts = {
            Doubt.UNDETECTED: is_overlooked if has_digits(text) else len(own) and not text,
            Doubt.MAYBE_PRINT: has_digits(text) and (own[:, HANDWRITTEN] < PLAINLY_PRINT).all(),
            Doubt.HIDDEN: match.is_hidden[n],
            Doubt.RELABELLED: match.is_relabelled[n],
            Doubt.STRAY: not text and (is_crossed[n] or any(map(_is_number, others[n].writings))),
        }
        return replace(cell, flags=cell.flags + tuple(Flag(d) for d in doubts if doubts[d]))

    return tuple(finished(n, cell) for n, cell in enumerate(row))


def _digit_boxes(slot: Slot, template: Template, match: Match) -> int:
    """Count the boxes of a field, if they hold its writing."""
    size = template.writing_height
    if not len(slot.boxes) or ((hull(bounds(slot.boxes)) - slot.bounds) * OUTWARDS > size).any():
        return 0
    return box_count(slot.bounds, [template.ink, match.ink], size)


def _in_digit_boxes(area: Array, count: int, picture: Array, warp: Warp, reader: Reader) -> Writing:
    """Read all of a row of boxes, as a thin digit between two walls is easily not detected."""
    frame = from_corners(warp(corners_round(area + 2 * OUTWARDS)))
    (candidates,) = reader.recognise([crop(picture, frame)])

    def fit(text: str) -> float:
        return 1 if len(re.sub("[.,]", "", text)) <= count else LEAST_PLAUSIBLE

    return Writing(tuple(frame.round(3).tolist()), tuple(weighed(candidates, fit)))


def _is_number(writing: Writing) -> bool:
    text, _ = merged(writing.candidates)[0]
    return has_digits(text) and UNKNOWN not in text
