"""Read tables composed from labelled cells and warped like phone photos, beside the cells alone."""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from numerink.reader.alphabet import essence
from numerink.reader.page import PageReader
from PIL import Image

from numerink.page import Status
from numerink.records import Layout
from numerink.synth import Rng
from numerink.synth.samples import Ruling, compose_sheet, photograph_sheet

ROWS, COLUMNS = 20, 10
EMPTY_SHARE = 0.2
HEADINGS = "Age", "Weight", "Height", "Arm", "Pulse", "Temp", "Dose", "Days", "Paid", "Total"
RULINGS = {
    "printed": Ruling(),
    "faint": Ruling(darkness=0.15, thickness=0.02),
    "broken": Ruling(darkness=0.5, broken=0.15),
    "doubled": Ruling(thickness=0.02, is_doubled=True),
    "hand-drawn": Ruling(darkness=0.5, wobble=0.035),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", type=Path, help="a folder of cell pictures with a labels.tsv")
    parser.add_argument("--pages", type=int, default=2, help="for each kind of ruling")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = Rng(options.seed)
    cells = shuffled_cells(options.cells, rng)
    print("| Rules | Cells | In place | Right | Right alone | `ok` | Wrong among `ok` ", end="")
    print("| Numbers in empty cells | CPU a page, s |\n" + "|---" * 9 + "|")
    total = Counter()
    for name, ruling in RULINGS.items():
        tally = Counter()
        for _ in range(options.pages):
            tally.update(score(*page_of(cells, ruling, rng)))
        report(name, tally)
        total.update(tally)
    report("all", total)


def shuffled_cells(folder, rng):
    """Pictures with their texts, without end. None comes again before all have come."""
    with (folder / "labels.tsv").open(encoding="utf-8", newline="") as file:
        labels = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    while True:
        for label in rng.sample(labels, len(labels)):
            yield np.asarray(Image.open(folder / label["file"]).convert("L")), label["text"]


def page_of(cells, ruling, rng):
    """A photo, and the picture and text of each cell below its headings."""
    truth = {
        (row, column): (None, "") if rng.happens(EMPTY_SHARE) else next(cells)
        for row in range(2, ROWS + 2)
        for column in range(1, COLUMNS + 1)
    }
    pictures = [picture for picture, _ in truth.values()]
    rows = [pictures[start : start + COLUMNS] for start in range(0, len(pictures), COLUMNS)]
    widths = [rng.uniform(1.8, 2.5) for _ in HEADINGS]
    sheet = compose_sheet([HEADINGS, *rows], rng, ruling, title="Clinic register", widths=widths)
    return photograph_sheet(sheet, rng, zoom=rng.uniform(1, 1.5)), truth


def score(photo, truth):
    page_reader, field_reader = PageReader(), PageReader(layout=Layout.FIELD)
    start = time.process_time()
    readings = page_reader.read(Image.fromarray(photo.picture))
    tally = Counter(pages=1, seconds=time.process_time() - start)
    by_place = {(found.row, found.column): found for found in readings if found.table == 1}
    for place, (picture, text) in truth.items():
        found = by_place.get(place)
        is_placed = bool(found) and holds(photo.cells[place], found.box)
        is_right = is_placed and essence(found.text) == essence(text)
        is_ok = bool(found) and found.status is Status.OK
        tally.update(cells=1, placed=is_placed, ok=is_ok, wrong=is_ok and not is_right)
        if picture is None:
            tally.update(empty=1, invented=bool(found and found.text))
        else:
            (alone,) = field_reader.read(Image.fromarray(picture))
            tally.update(filled=1, right=is_right, alone=essence(alone.text) == essence(text))
    return tally


def holds(corners, box):
    middle = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return cv2.pointPolygonTest(corners.astype(np.float32), middle, False) > 0


def report(name, tally):
    shares = (
        ("placed", "cells"), ("right", "filled"), ("alone", "filled"),
        ("ok", "filled"), ("wrong", "ok"), ("invented", "empty"),
    )  # fmt: skip
    figures = [f"{tally[part] / max(1, tally[whole]):.1%}" for part, whole in shares]
    seconds = f"{tally['seconds'] / tally['pages']:.2f}"
    print("|", " | ".join([name, str(tally["cells"]), *figures, seconds]), "|", flush=True)


if __name__ == "__main__":
    main()
