"""A small mark sheet, filled in with the plainest of the sample's digits."""

from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from numerink.forms.form import save_form
from numerink.synth import Rng, built_in
from numerink.synth.samples import Sheet, compose_sheet, photograph_sheet

NAMES = "roll", "q1", "q2", "total"
LABELS = "Roll number", "Algebra", "Geometry", "Total"
HEIGHT = 30


@cache
def glyphs_of(digit):
    """The most typical come first."""
    glyphs = built_in().digits[0].everyone[digit][:60]
    squares = np.array([cv2.resize(glyph, (12, 16)) for glyph in glyphs], float)
    order = np.argsort(np.square(squares - squares.mean(axis=0)).sum(axis=(1, 2)))
    return [glyphs[n] for n in order]


def write(picture, text, left, middle, hand=0, gap=5, pen=(0.9, 0.85, 0.5)):
    """`pen` is the share of red, green and blue that the ink takes away."""
    for digit in text:
        glyph = glyphs_of(digit)[hand]
        size = round(glyph.shape[1] * HEIGHT / len(glyph)), HEIGHT
        ink = cv2.resize(glyph, size)[..., None] / 255
        spot = picture[int(middle) - HEIGHT // 2 :, int(left) :][:HEIGHT, : size[0]]
        spot[:] = spot * (1 - ink**2 * pen)
        left += size[0] + gap


def sheet_of(*texts, labels=LABELS, title="Class 7 mark sheet", unit="", shift=0, hand=0):
    """`unit` is printed inside each box, and `shift` moves the writing to the right."""
    rows = [["Question", "Marks"], *([label, None] for label in labels)]
    sheet = compose_sheet(rows, Rng(0), title=title, widths=[3.6, 3.4])
    printed = Image.fromarray(np.pad(sheet.picture, ((0, 0), (0, 80), (0, 0)), "edge"))
    for row in range(len(labels)):
        _, (right, top), _, _ = sheet.cells[row + 2, 2]
        font = ImageFont.load_default(22)
        ImageDraw.Draw(printed).text((right - 12, top + 30), unit, "black", font, "rm")
    picture = np.array(printed)
    for row, text in enumerate(texts):
        left, top = sheet.cells[row + 2, 2][0]
        write(picture, text, left + 14 + shift, top + 28, hand)
    return Sheet(picture, sheet.cells)


def photo_of(sheet, turn=0, seed=0):
    return Image.fromarray(photograph_sheet(sheet, Rng(seed), turn).picture)


def form_file(folder, sheet=None, inset=0, **rules):
    """The boxes are upright in the picture, as a person draws them, however the sheet lies."""
    sheet = sheet or sheet_of()
    Image.fromarray(sheet.picture).save(folder / "form.png")
    cells = {name: sheet.cells[row, 2] for row, name in enumerate(NAMES, start=2)}
    boxes = {name: [*c.min(axis=0) + inset, *c.max(axis=0) - inset] for name, c in cells.items()}
    save_form(path := folder / "marks.toml", "form.png", boxes)
    text = path.read_text()
    for name, rule in rules.items():
        text = text.replace(f"[fields.{name}]", f"[fields.{name}]\n{rule}")
    path.write_text(text)
    return path
