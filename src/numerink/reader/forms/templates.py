"""From a form's picture, whichever way up, to its template."""

import numpy as np

from numerink.errors import InputError
from numerink.forms.form import Form, key_of
from numerink.forms.template import Template
from numerink.nn import Array
from numerink.reader.pages import PageReader

TOO_LITTLE_PRINT = "too little print to align pages by; use a picture with its headings"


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
    """Return a picture's template, or None if it has too little print. `turn` makes it upright."""
    detection = pages.detector.detect(picture, turn)
    template = Template.of(picture, detection, boxes) if len(detection.boxes) else None
    return template if template and template.has_enough_print else None
