"""A small mark sheet, filled in with a font so that any reader can read it."""

import numpy as np
from numerink.reader.forms.form import save_form
from PIL import Image, ImageDraw, ImageFont

from numerink.synth import Rng
from numerink.synth.samples import compose_sheet, photograph_sheet

NAMES = "roll", "q1", "q2", "total"
LABELS = "Roll number", "Algebra", "Geometry", "Total"


def sheet_of(*texts, labels=LABELS, title="Class 7 mark sheet", unit="", shift=0):
    """`unit` is printed inside each box, and `shift` moves the writing to the right."""
    rows = [["Question", "Marks"], *([label, None] for label in labels)]
    sheet = compose_sheet(rows, Rng(0), title=title, widths=[3.6, 3.4])
    picture = Image.fromarray(sheet.picture)
    draw = ImageDraw.Draw(picture)
    for row in range(len(labels)):
        (left, top), _, (right, _), _ = sheet.cells[row + 2, 2]
        draw.text((right - 12, top + 30), unit, "black", ImageFont.load_default(22), "rm")
        text = texts[row] if texts else ""
        draw.text((left + 22 + shift, top + 28), text, "navy", ImageFont.load_default(36), "lm")
    return type(sheet)(np.asarray(picture), sheet.cells)


def photo_of(sheet, turn=0, seed=0):
    return Image.fromarray(photograph_sheet(sheet, Rng(seed), turn).picture)


def form_file(folder, sheet=None, **rules):
    sheet = sheet or sheet_of()
    Image.fromarray(sheet.picture).save(folder / "form.png")
    boxes = {name: sheet.cells[row, 2][::2].ravel() for row, name in enumerate(NAMES, start=2)}
    save_form(path := folder / "marks.toml", "form.png", boxes)
    text = path.read_text()
    for name, rule in rules.items():
        text = text.replace(f"[fields.{name}]", f"[fields.{name}]\n{rule}")
    path.write_text(text)
    return path
