"""Reading copies of a pictured form, each as one row."""

from typing import NamedTuple

import cv2
import numpy as np

from numerink.forms.areas import regions_round
from numerink.forms.dropout import dropout_of
from numerink.forms.form import Form
from numerink.forms.matching import Match, matched
from numerink.forms.novelty import novelty_of
from numerink.forms.template import Template, flat_copy
from numerink.nn import Array
from numerink.page import Cell, Page, Table
from numerink.reader.detector import Detector
from numerink.reader.forms.fields import FieldReader
from numerink.reader.forms.templates import template_of
from numerink.reader.model import Reader
from numerink.reader.pages import PageReader
from numerink.vision.ink import luminance
from numerink.vision.vectorising import boxes_in

CONTEXT = np.array([5, 2.5])  # Heights of writing that the detector sees round a field.


class Sheet(NamedTuple):
    """A copy of a form, aligned to it."""

    picture: Array
    match: Match
    flat: Array
    """The picture in the form's own pixels."""
    found: Array
    """The detector's boxes on that."""


class SheetReader:
    def __init__(self, form: Form, pages: PageReader) -> None:
        self._pages, self._names = pages, tuple(field.name for field in form.fields)
        self._template = template_of(form, pages)

    def read(self, picture: Array) -> Page:
        """Read the fields as one row, or raise an InputError for a picture of another form."""
        template = self._template
        match = matched(template, luminance(picture))
        flat = flat_copy(picture, match.warp, template.size)
        sheet = Sheet(picture, match, flat, _found_on(flat, template, self._pages.detector))
        cells = cells_of(sheet, template, self._pages.reader)
        return Page("", 1, (Table(tuple(cells), self._names),), match.warp.rotation)


def _found_on(flat: Array, template: Template, detector: Detector) -> Array:
    """Detect only round the fields, which is quicker."""
    found = []
    regions = regions_round(template.areas, CONTEXT * template.writing_height)
    for left, top, right, bottom in regions.clip(0):
        found.append(boxes := boxes_in(detector.maps_of(flat[top:bottom, left:right])))
        boxes[:, :2] += left, top
    return np.vstack(found)


def cells_of(sheet: Sheet, template: Template, reader: Reader) -> list[Cell]:
    """Return a cell for each field, read without any coloured print under it."""
    novelty = novelty_of(template, sheet.match, sheet.found)
    fields = FieldReader(template, sheet.match, novelty, reader)
    if not (dropout := dropout_of(sheet.flat, template, novelty)):
        return fields.cells_on(sheet.picture)
    channel = cv2.extractChannel(sheet.picture, dropout.channel)
    cells = fields.cells_on(cv2.cvtColor(channel, cv2.COLOR_GRAY2RGB))
    in_colour = cells if dropout.is_kept.all() else fields.cells_on(sheet.picture)
    return [(cells if is_kept else in_colour)[n] for n, is_kept in enumerate(dropout.is_kept)]
