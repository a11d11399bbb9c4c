"""Reading copies of a pictured form, each as one row."""

from dataclasses import replace as changed

import cv2
import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import candidates_of, merged
from numerink.doubts import Doubt, Flag
from numerink.errors import InputError
from numerink.files.documents import open_document
from numerink.files.opening import StrPath
from numerink.forms.areas import regions_round
from numerink.forms.entries import entries_of
from numerink.forms.form import Form, key_of
from numerink.forms.matching import Match, matched
from numerink.forms.novelty import handwriting_among
from numerink.forms.template import Template
from numerink.forms.warp import flattened, shrunk_for
from numerink.nn import Array
from numerink.numbers import UNKNOWN, has_digits
from numerink.forms.combs import digit_boxes
from numerink.reader.combs import read_by_digit
from numerink.page import Cell, Page, Table
from numerink.reader.cells import recognised
from numerink.reader.detector import Detector
from numerink.reader.pages import PageReader
from numerink.vision.boxes import HANDWRITTEN
from numerink.vision.layout import Block, FlatPage, Slot
from numerink.vision.vectorising import boxes_in

CONTEXT = np.array([5, 2.5])  # Heights of writing that the detector sees round a field.


class SheetReader:
    def __init__(self, form: Form, pages: PageReader) -> None:
        self._pages, self._names = pages, tuple(field.name for field in form.fields)
        self._template = template_of(form, pages.detector)

    def read(self, picture: Array) -> Page:
        """Raises an InputError for a picture of another form."""
        template = self._template
        match = matched(template, cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
        regions = regions_round(template.areas, CONTEXT * template.writing_height)
        found = writing_on(picture, match, regions, self._pages.detector)
        boxes = handwriting_among(found, template, match)
        slots, strays = entries_of(template.areas, boxes, template.writing_height)
        handwritten = [changed(slot, boxes=_as_handwriting(slot.boxes)) for slot in slots]
        beside = [Block([Slot(area, own)]) for area, own in zip(template.areas, strays, strict=True)]
        flat = FlatPage([Block(handwritten), *beside], match.warp)
        row, *others = recognised(flat, picture, self._pages.reader)
        import os
        cells = list(row.cells)
        for n, slot in enumerate(slots):
            comb = digit_boxes(slot.bounds, [template.ink, match.ink], template.writing_height)
            if len(comb) and len(slot.boxes):
                cells[n] = read_by_digit(cells[n], comb, slot.boxes, match.warp, picture, self._pages.reader)
        row = replace(row, cells=tuple(cells))
        doubts = {
            Doubt.HIDDEN: match.is_hidden,
            Doubt.RELABELLED: match.is_relabelled,
            Doubt.STRAY: [_has_number(s.cells[0]) and _is_empty(c) for s, c in zip(others, row.cells, strict=True)],
        }
        cells = (
            replace(cell, flags=(*cell.flags, *(Flag(d) for d in doubts if doubts[d][n])))
            for n, cell in enumerate(row.cells)
        )
        return Page("", 1, (Table(tuple(cells), self._names),), match.warp.rotation)


def first_page(path: StrPath) -> Array:
    with open_document(path) as document:
        return np.asarray(document.page(1).picture.convert("RGB"))


def template_of(form: Form, detector: Detector) -> Template:
    assert form.page
    picture, boxes = first_page(form.page), np.array([field.box for field in form.fields])
    height, width, _ = picture.shape
    for field, (_, _, right, bottom) in zip(form.fields, boxes, strict=True):
        if right > width or bottom > height:
            problem = f"is {width}×{height} pixels, and {key_of(field.name)}.box goes beyond that"
            raise InputError(f"{problem}; give the box in this picture's pixels", form.page)
    detection = detector.detect(picture)
    template = Template.of(picture, detection, boxes) if len(detection.boxes) else None
    if not (template and template.has_enough_print):
        problem = "has too little print to align pages by; use a picture with its headings"
        raise InputError(problem, form.page)
    return template


def writing_on(picture: Array, match: Match, regions: Array, detector: Detector) -> Array:
    """Return the boxes round all that is written in some regions of a form, in the form's pixels."""
    small, scale = shrunk_for(picture, match.warp, match.warp.size)
    found = []
    for origin, end in regions.reshape(-1, 2, 2):
        size = tuple((end - origin).tolist())
        flat = flattened(small, lambda points, by=origin: match.warp(points + by), size, scale)
        found.append(boxes := boxes_in(detector.maps_of(flat)))
        boxes[:, :2] += origin
    return np.vstack(found)


def _as_handwriting(boxes: Array) -> Array:
    boxes = boxes.copy()
    boxes[:, HANDWRITTEN] = 1
    return boxes


def _has_number(cell: Cell) -> bool:
    best = (merged(writing.candidates)[0].text for writing in cell.writings)
    return any(has_digits(text) and UNKNOWN not in text for text in best)


def _is_empty(cell: Cell) -> bool:
    return not merged(candidates_of(cell))[0].text
