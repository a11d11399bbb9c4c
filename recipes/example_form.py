"""Remake examples/marks/: composed photos of a mark sheet, in digits from the sample."""

from pathlib import Path

import numpy as np
from PIL import Image

from numerink.forms.form import save_form
from numerink.synth import Rng, built_in
from numerink.synth.samples import compose_sheet, photograph_sheet

FOLDER = Path(__file__).parent.parent / "examples" / "marks"
LABELS = {
    "roll": "Roll number",
    "q1": "Algebra",
    "q2": "Geometry",
    "q3": "Graphs",
    "total": "Total",
}
RULES = {
    "roll": "pattern = '\\d{4}'\nunique = true\nrequired = true",
    **dict.fromkeys(["q1", "q2", "q3"], "range = [0, 20]"),
    "total": 'sum = ["q1", "q2", "q3"]',
}
# Degrees of turn, and the numbers. The third sheet is added up wrongly.
SHEETS = (8, "2043 15 12 18 45"), (95, "2057 9 20 14 43"), (190, "2068 16 7 13 38")


def written(text: str, rng: Rng) -> np.ndarray:
    glyphs = [rng.choice(built_in().digits[0].everyone[digit]) for digit in text]
    tops = [(32 - len(glyph)) // 2 for glyph in glyphs]
    padded = [np.pad(g, ((t, 32 - len(g) - t), (2, 2))) for g, t in zip(glyphs, tops, strict=True)]
    return 255 - np.pad(np.hstack(padded), 4)


def sheet_of(contents: list, rng: Rng):
    rows = [["Question", "Marks"], *zip(LABELS.values(), contents, strict=True)]
    return compose_sheet(rows, rng, title="Class 7 mark sheet", widths=[4, 3])


def main() -> None:
    rng = Rng(1)
    blank = sheet_of([None] * len(LABELS), rng)
    boxes = {name: blank.cells[row, 2][::2].ravel() for row, name in enumerate(LABELS, start=2)}
    save_form(FOLDER / "marks.toml", "blank.png", boxes)
    first, _, *fields = (FOLDER / "marks.toml").read_text().strip().split("\n\n")
    ruled = (f"{field}\n{RULES[name]}" for name, field in zip(LABELS, fields, strict=True))
    credit = "# This form and its scans are composed, by recipes/example_form.py.\n"
    (FOLDER / "marks.toml").write_text(credit + "\n\n".join([first, *ruled]) + "\n")
    Image.fromarray(blank.picture).convert("L").save(FOLDER / "blank.png", optimize=True)

    (FOLDER / "scans").mkdir(exist_ok=True)
    for number, (turn, texts) in enumerate(SHEETS, start=1):
        sheet = sheet_of([written(text, rng) for text in texts.split()], rng)
        photo = photograph_sheet(sheet, rng, turn).picture
        Image.fromarray(photo).save(FOLDER / "scans" / f"{number}.jpg", quality=75)


if __name__ == "__main__":
    main()
