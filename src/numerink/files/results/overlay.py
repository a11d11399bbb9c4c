"""A page with its boxes and readings drawn on it."""

from collections.abc import Sequence
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from numerink.files.results.rows import WORDS, shown
from numerink.page import Status
from numerink.records import Reading

# These differ for colour-blind eyes too, and a doubtful reading also ends in "?".
COLOURS = {
    Status.OK: "#00785A",
    Status.REVIEW: "#D55E00",
    Status.OTHER: "#0072B2",
    Status.BLANK: "#A0A0A0",
}
SIDES = 800, 2400  # The longer side is brought between these, so that labels can be read.
SMALLEST_LABEL = 12  # Pixels.
LARGEST_LABEL = 1 / 48  # Of the longer side; more would hide the neighbours' ink.


def draw_overlay(picture: Image.Image, readings: Sequence[Reading]) -> Image.Image:
    side = max(picture.size)
    scale = min(max(side, SIDES[0]), SIDES[1]) / side
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    overlay = picture.resize(size).convert("RGB")
    draw = ImageDraw.Draw(overlay)
    boxes = [(r, [edge * scale for edge in r.box]) for r in readings if r.box]
    # Neighbouring cells share an edge, and the doubtful one's colour must be the one on top.
    boxes.sort(key=lambda pair: (pair[0].status is Status.REVIEW, bool(shown(pair[0]))))
    for reading, box in boxes:
        draw.rectangle(box, outline=COLOURS[reading.status], width=max(2, max(size) // 800))
    for reading, box in boxes:
        if shown(reading) not in ("", WORDS):
            _label(draw, reading, box)
    return overlay


def _label(draw: ImageDraw.ImageDraw, reading: Reading, box: list[float]) -> None:
    """In a table, astride the cell's rule. Elsewhere above the box, which is tight on its ink."""
    left, top, right, bottom = box
    fitting = min(0.25 * min(right - left, bottom - top), LARGEST_LABEL * max(draw.im.size))
    size = round(max(fitting, SMALLEST_LABEL))
    font, text = _font(size), shown(reading)
    height, width = size + 2, font.getlength(text) + 6
    if top >= height:
        top -= height / 2 if reading.table else height
    left = max(0, min(left, draw.im.size[0] - width))
    draw.rectangle((left, top, left + width, top + height), COLOURS[reading.status])
    draw.text((left + 3, top + height / 2), text, "white", font, anchor="lm")


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
