"""A form's picture with its fields drawn on it."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from numerink.forms.form import Form

COLOUR, TINT = "#00588C", "#D8ECFFB0"
LOWEST_BOX, SIDES = 36, (1000, 4000)  # Pixels, to which the picture is scaled.
FONT_SIZES = range(22, 9, -2)


def preview_of(form: Form) -> Image.Image:
    """Draw a form's fields, each name inside its box, so that a hundred stay legible."""
    picture, boxes = Image.fromarray(form.picture()), np.array([field.box for field in form.fields])
    side = max(picture.size)
    scale = (
        np.clip(side * LOWEST_BOX / np.quantile(boxes[:, 2:] - boxes[:, :2], 0.1), *SIDES) / side
    )
    preview = picture.resize(
        (round(picture.width * scale) or 1, round(picture.height * scale) or 1)
    )
    draw = ImageDraw.Draw(preview, "RGBA")
    fonts = [ImageFont.load_default(size) for size in FONT_SIZES]
    for field, (left, top, right, bottom) in zip(
        form.fields, (boxes * scale).tolist(), strict=True
    ):
        draw.rectangle((left, top, right, bottom), TINT, COLOUR, 2)
        name, room = field.name, right - left - 8
        font = next((font for font in fonts if font.getlength(name) < room), fonts[-1])
        while font.getlength(name) > room and len(name) > 4:  # Its two ends tell the most.
            name = f"{name[: len(name) // 2 - 1]}…{name[len(name) // 2 + 1 :]}"
        draw.text(((left + right) / 2, (top + bottom) / 2), name, COLOUR, font, "mm")
    return preview
