"""From a form's picture, whichever way up, to its template."""

import numpy as np

from numerink.checks.candidates import merged
from numerink.errors import InputError
from numerink.forms.form import Form, key_of
from numerink.forms.template import SURE, Template
from numerink.nn import Array
from numerink.numbers import is_well_formed
from numerink.reader.model import Reader
from numerink.reader.pages import PageReader
from numerink.vision.boxes import ANGLE, CONFIDENCE, NUMERIC, WIDTH, moved
from numerink.vision.crops import crop, framed
from numerink.vision.detection import Detection

TOO_LITTLE_PRINT = "too little print to align pages by; use a picture with its headings"
MOST_TRIED = 40  # Numbers that are read both ways up.
CLEARLY_BETTER = 1.15


def template_of(form: Form, pages: PageReader) -> Template:
    picture, boxes = form.picture(), np.array([field.box for field in form.fields])
    height, width, _ = picture.shape
    for field, (_, _, right, bottom) in zip(form.fields, boxes, strict=True):
        if right > width or bottom > height:
            problem = f"is {width}×{height} pixels, and {key_of(field.name)}.box goes beyond that"
            raise InputError(f"{problem}; give the box in this picture's pixels", form.page)
    if not (template := template_in(picture, boxes, pages)):
        raise InputError(f"has {TOO_LITTLE_PRINT}", form.page)
    return template


def template_in(
    picture: Array, boxes: Array, pages: PageReader, turn: int | None = None
) -> Template | None:
    """Return None for a picture with too little print. A `turn` makes it upright."""
    detection = pages.detector.detect(picture, turn)
    if turn is None and len(detection.boxes):
        detection = _upright(detection, picture, pages)
    template = Template.of(picture, detection, boxes) if len(detection.boxes) else None
    return template if template and template.has_enough_print else None


def _upright(detection: Detection, picture: Array, pages: PageReader) -> Detection:
    """Check the detector's way up, as a mistake here would cost every page of a stack."""

    def turned(degrees: int) -> Detection:
        turn = (90 * round(detection.view.rotation / 90) + degrees) % 360
        return pages.detector.detect(picture, turn)

    boxes = detection.boxes
    if np.average(np.cos(2 * boxes[:, ANGLE]), weights=boxes[:, WIDTH]) < 0.3:
        detection = turned(90)
    boxes = framed(detection.boxes)
    numbers = boxes[(boxes[:, CONFIDENCE] > SURE) & (boxes[:, NUMERIC] > 0.3)][:MOST_TRIED]
    crops = [crop(picture, frame) for frame in moved(numbers, detection.view.to_picture)]
    upright = _legible(crops, pages.reader)
    turned_over = _legible([np.rot90(one, 2).copy() for one in crops], pages.reader)
    return turned(180) if turned_over > CLEARLY_BETTER * upright + 0.5 else detection


def _legible(crops: list[Array], reader: Reader) -> float:
    """Return how many of some crops are likely to be read as the number that they are."""
    best = (merged(candidates)[0] for candidates in reader.recognise(crops))
    return sum(probability for text, probability in best if text and is_well_formed(text))
