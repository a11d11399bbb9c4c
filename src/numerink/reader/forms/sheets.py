"""Reading copies of a pictured form, each as one row."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from PIL import Image

from numerink.errors import InputError
from numerink.files.documents import open_document, place_of
from numerink.files.opening import StrPath
from numerink.reader.alphabet import has_digits
from numerink.reader.forms.checking import checked, objected
from numerink.reader.forms.form import Form, key_of
from numerink.reader.model import Reader
from numerink.reader.spelling import Candidate
from numerink.reader.verdicts import BLANK, WELL_FORMED, Verdict
from numerink.records import Reading
from numerink.vision.alignment import Aligner, Placement, ink_of
from numerink.vision.cutting import cut_boxes
from numerink.vision.fields import Field, corners_of
from numerink.vision.ink import Grey, resized
from numerink.vision.paper import desk_around
from numerink.vision.stencil import BOX_HEIGHT, Stencil
from numerink.vision.views import View

SIDES = 600, 3000  # The form's longer side is worked at a size between these.
MOST_MISSING = 0.25  # A page that lacks more of the print is another form.
SUSPECT = 0.1  # One that lacks this much may be, so that none of its fields is sure.
MOST_CUT_OFF = 0.15  # Of a box's height, by the photo's edge.

Row: TypeAlias = list[list[Candidate] | Verdict]


def first_page(path: StrPath) -> Image.Image:
    with open_document(path) as document:
        return document.page(1).picture


class SheetReader:
    def __init__(self, form: Form, reader: Reader, threshold: float) -> None:
        self._form, self._reader, self._threshold = form, reader, threshold
        self._stencil = _stencil_of(form)
        self._aligner = Aligner(self._stencil.printed)
        if not (self._stencil.has_words and self._aligner.has_enough_print):
            problem = "has too little print to align pages by; use a picture with its headings"
            raise InputError(problem, form.page)

    def read(self, picture: Image.Image, file: str = "", page: int = 1) -> list[Reading]:
        """A page that is not this form gives one error."""
        photo = View(np.asarray(picture.convert("L")))
        try:
            ink, placement, unlike = self._aligned(photo.grey)
        except InputError as problem:
            return [refusal(str(problem), file, page)]
        fields, row = self._read_boxes(ink)
        verdicts = checked(self._form, row, self._reader.calibration, self._threshold)
        readings = []
        for n, (found, verdict) in enumerate(zip(fields, verdicts, strict=True)):
            if found.doubt:
                verdict = objected(verdict, found.doubt)
            if n in unlike:
                verdict = objected(verdict, "is on a page whose print differs from the form's")
            reading = Reading(
                file, page, 1, 1, n + 1, verdict.text, verdict.confidence, verdict.status,
                photo.box_around(placement(found.corners)), verdict.reason,
                rotation=round(placement.rotation) % 360, field=self._form.fields[n].name,
            )  # fmt: skip
            readings.append(reading)
        return readings

    def _aligned(self, photo: Grey) -> tuple[Grey, Placement, set[int]]:
        if not (aligned := self._aligner.align(photo)):
            raise InputError(
                "the form is not found here; take the page out, or photograph it again"
            )
        ink, placement = aligned
        for field, box in zip(self._form.fields, self._stencil.boxes, strict=True):
            inset = MOST_CUT_OFF * min(box[2:] - box[:2]) * np.array([1, 1, -1, -1])
            corners = placement(corners_of(*(box + inset)))
            if (corners < 0).any() or (corners > photo.shape[::-1]).any():
                raise InputError(f"{field.name} is off the picture; photograph the whole sheet")
        missing, unlike = self._stencil.differences(ink)
        if missing > MOST_MISSING:
            raise InputError(
                f"{missing:.0%} of the form's print is not here, so this may be another form; "
                "take the page out, or photograph it again"
            )
        return ink, placement, set(range(len(self._form.fields))) if missing > SUSPECT else unlike

    def _read_boxes(self, ink: Grey) -> tuple[list[Field], Row]:
        if self._stencil.is_own_sheet(ink):
            # Either an unused copy, or the very sheet that the form's picture shows filled in.
            fields, row = self._spelt(self._stencil.writing_on(ink))
            numbers = _numbers_in(row)
            if any(map(WELL_FORMED.fullmatch, numbers.values())):
                if len(numbers) > 1 and len(set(numbers.values())) == 1:  # As "/ 20" in each box.
                    row = [BLANK] * len(row)
                return _maybe_print(fields, set(numbers)), row
        printed, unsure = self._stencil.print_in_boxes(ink)
        fields, row = self._spelt(self._stencil.writing_on(ink, printed))
        return _maybe_print(fields, unsure & set(_numbers_in(row))), row

    def _spelt(self, writing: Grey) -> tuple[list[Field], Row]:
        fields = cut_boxes(writing, self._stencil.boxes, self._stencil.box_height)
        spelt = iter(self._reader.spell([found.picture for found in fields if found.picture.size]))
        return fields, [next(spelt) if found.picture.size else BLANK for found in fields]


def refusal(problem: str, file: str, page: int) -> Reading:
    """Not raised, so that one stray page does not cost the others of its PDF."""
    return Reading.error(file, page, InputError(problem, place_of(file, page)))


def _numbers_in(row: Row) -> dict[int, str]:
    texts = ("" if isinstance(entry, Verdict) else entry[0].text for entry in row)
    return {place: text for place, text in enumerate(texts) if has_digits(text)}


def _maybe_print(fields: list[Field], places: set[int]) -> list[Field]:
    doubt = "is on the form's picture too, so it may be print"
    return [replace(one, doubt=doubt) if n in places else one for n, one in enumerate(fields)]


def _stencil_of(form: Form) -> Stencil:
    assert form.page
    grey = np.asarray(first_page(form.page).convert("L"))
    height, width = grey.shape
    boxes = np.array([field.box for field in form.fields])
    for field, (_, _, right, bottom) in zip(form.fields, boxes, strict=True):
        if right > width or bottom > height:
            problem = f"is {width}×{height} pixels, and {key_of(field.name)}.box goes beyond that"
            raise InputError(f"{problem}; give the box in this picture's pixels", form.page)
    side = max(height, width)
    scale = np.clip(side * BOX_HEIGHT / np.median(boxes[:, 3] - boxes[:, 1]), *SIDES) / side
    grey = resized(grey, scale)
    boxes = np.hstack([np.floor(boxes[:, :2] * scale), np.ceil(boxes[:, 2:] * scale)]).astype(int)
    boxes = boxes.clip(0, np.tile(grey.shape[::-1], 2))
    return Stencil(ink_of(grey) * ~desk_around(grey, (boxes[:, :2] + boxes[:, 2:]) // 2), boxes)
