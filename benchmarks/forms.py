"""Read a stack of mark sheets composed from labelled cells and warped like phone photos.

Each sheet has a roll number, four marks and their true total. Two foreign pages lie among them.
"""

import argparse
import re
import time
from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from numerink.checks.repeats import Repeats
from numerink.files.labelled import read_labels
from numerink.forms.form import FormField, load_form, save_form
from numerink.page import Status
from numerink.reader.model import SHIPPED
from numerink.reader.settings import Settings
from numerink.records import Layout
from numerink.synth import Rng
from numerink.synth.samples import compose_sheet, photograph_sheet

LABELS = {
    "roll": "Roll number", "q1": "1  Algebra", "q2": "2  Geometry",
    "q3": "3  Fractions", "q4": "4  Graphs", "total": "Total",
}  # fmt: skip
TITLE = "Class 7 mark sheet"
OTHER_LABELS = "Patient", "Weight", "Height", "Pulse", "Arm", "Dose"
PARTS = "q1", "q2", "q3", "q4"
MOST_MARKS = 100


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", type=Path, help="a folder of cell pictures with a labels.tsv")
    parser.add_argument("--sheets", type=int, default=120)
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, settings = Rng(options.seed), Settings(model=options.model)
    rows = list(rows_of_cells(read_labels(options.cells), options.sheets, rng))
    with TemporaryDirectory() as folder:
        forms = forms_in(Path(folder), rng)
        readers = {name: replace(settings, form=f).page_reader() for name, f in forms.items()}

    alone = replace(settings, layout=Layout.FIELD).page_reader()
    stacks, seconds = defaultdict(list), Counter()
    for number, row in enumerate(rows):
        pictures = [Image.open(cell.path).convert("L") for cell in row]
        stacks["Cells alone"].append([alone.read(picture, "", 1)[0] for picture in pictures])
        photo = photo_of(sheet_of(LABELS.values(), pictures, TITLE, rng), rng)
        for name, reader in readers.items():
            start = time.process_time()
            stacks[name].append(reader.read(photo, f"{number}.jpg", 1))
            seconds[name] += time.process_time() - start

    print(
        "| Read with | Rows | Right | `ok` | Wrong `ok` rolls | Wrong `ok` marks | CPU a sheet, s |"
    )
    print("|---" * 7 + "|")
    for name, stack in stacks.items():
        repeats = Repeats(forms.get(name, forms["No rules"]))
        repeats.note(reading for page in stack for reading in page)
        report(name, [repeats.marked(page) for page in stack], rows, seconds[name])
    pictures = [Image.open(cell.path).convert("L") for cell in rows[0]]
    foreign = {
        "The same grid with other words": sheet_of(OTHER_LABELS, pictures, "Clinic card", rng),
        "The same words, a row lower": sheet_of(
            ["Date", *LABELS.values()], [None, *pictures], TITLE, rng
        ),
    }
    for name, sheet in foreign.items():
        first, *_ = readers["No rules"].read(photo_of(sheet, rng), "foreign.jpg", 1)
        print(f"\n{name}: {first.message or 'NOT REPORTED'}")


def rows_of_cells(cells, count, rng):
    """Cells whose labels add up. The less used come first, as there may be too few to go round."""
    whole = [cell for cell in cells if re.fullmatch(r"[1-9]\d*", cell.text)]
    rolls = list({cell.text: cell for cell in whole if len(cell.text) > 1}.values())
    if len(rolls) < count:
        raise SystemExit(f"There are roll numbers for only {len(rolls)} sheets.")
    numbers = [cell for cell in cells if re.fullmatch(r"(0|[1-9]\d*)([.,]\d)?", cell.text)]
    marks = [cell for cell in numbers if tenths(cell) <= 10 * MOST_MARKS]
    totals, uses = defaultdict(list), Counter()
    for cell in numbers:
        totals[tenths(cell)].append(cell)

    for roll in rng.sample(rolls, count):
        draws = (rng.sample(marks, len(PARTS)) for _ in range(500))
        rows = [
            [roll, *parts, total] for parts in draws for total in totals[sum(map(tenths, parts))]
        ]
        row = min(rows, key=lambda row: sum(uses[cell] for cell in row))
        uses.update(row)
        yield row


def tenths(cell):
    return round(10 * float(essence(cell.text)))


def sheet_of(labels, pictures, title, rng):
    rows = [
        [label, None if picture is None else np.asarray(picture)]
        for label, picture in zip(labels, pictures, strict=True)
    ]
    return compose_sheet([["Question", "Marks"], *rows], rng, title=title, widths=[4, 2.2])


def photo_of(sheet, rng):
    turn = rng.choice([0, 90, 180, 270]) + rng.uniform(-20, 20)
    return Image.fromarray(photograph_sheet(sheet, rng, turn, rng.uniform(1, 1.5)).picture)


def forms_in(folder, rng):
    blank = sheet_of(LABELS.values(), [None] * len(LABELS), TITLE, rng)
    Image.fromarray(blank.picture).save(folder / "blank.png")
    boxes = {name: blank.cells[row, 2][::2].ravel() for row, name in enumerate(LABELS, start=2)}
    save_form(folder / "marks.toml", "blank.png", boxes)
    bare = load_form(folder / "marks.toml")
    roll, *parts, total = bare.fields
    roll = FormField(roll.name, roll.box, pattern=r"\d+", unique=True)
    parts = [replace(part, range=(Decimal(0), Decimal(MOST_MARKS))) for part in parts]
    return {
        "No rules": bare,
        "`pattern`, `unique` and `range`": replace(bare, fields=(roll, *parts, total)),
        "Those and `sum`": replace(bare, fields=(roll, *parts, replace(total, sum=PARTS))),
    }


def report(name, stack, rows, seconds):
    """The roll number is in no sum, so its mistakes are counted apart from the marks and total."""
    tally = Counter()
    for readings, row in zip(stack, rows, strict=True):
        tally.update(rows=len(readings) == len(row), cells=len(row))
        for field, reading, cell in zip(LABELS, readings, row, strict=False):
            is_right = essence(reading.text) == essence(cell.text)
            is_ok = reading.status is Status.OK
            tally.update(right=is_right, ok=is_ok)
            tally["rolls" if field == "roll" else "marks"] += is_ok and not is_right
    shares = [f"{tally[part] / tally['cells']:.1%}" for part in ("right", "ok")]
    time_taken = f"{seconds / len(rows):.2f}" if seconds else ""
    figures = name, tally["rows"], *shares, tally["rolls"], tally["marks"], time_taken
    print("|", " | ".join(map(str, figures)), "|")


if __name__ == "__main__":
    main()
