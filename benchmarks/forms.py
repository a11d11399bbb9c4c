"""Read stacks of real forms, each by its own form file and by those of the others.

A stack is a folder with `form.toml`, `pages/`, and a `labels.tsv` that has a column for each field.
A label is a number, nothing, `-` for a stroke that means no value, or `?` to leave the field out.
"""

import argparse
import csv
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import cv2
from peer_readings import readings_by
from threadpoolctl import threadpool_limits

from numerink.files.documents import open_document
from numerink.forms.form import load_form
from numerink.numbers import has_digits, normalised
from numerink.page import FailedPage, Status
from numerink.reader.model import SHIPPED
from numerink.reader.settings import Settings
from numerink.records import readings_of

SHARES = (
    "Sheets read", "Right", "Right and `ok`", "Wrong among `ok`", "Wrong and not flagged",
    "Empty but flagged", "Other forms refused",
)  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stacks", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--peers", help="the peers' Python, to score RapidOCR too")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    print("| Stack |", " | ".join(SHARES), "| CPU a sheet |")
    print("|---" * (len(SHARES) + 2) + "|")
    for stack in options.stacks:
        pipeline = Settings(model=options.model, form=load_form(stack / "form.toml")).pipeline()
        tallies, seconds = defaultdict(list), []
        for path, labels in labelled_pages(stack):
            start = time.process_time()
            page = read(pipeline, path)
            seconds.append(time.process_time() - start)
            for share, holds in outcomes(page, labels):
                tallies[share].append(holds)
        others = (path for s in options.stacks if s != stack for path, _ in labelled_pages(s))
        tallies[SHARES[-1]] = [isinstance(read(pipeline, path), FailedPage) for path in others]
        figures = (f"{mean(tallies[share]):.1%}" if tallies[share] else "" for share in SHARES)
        print(f"| `{stack.name}` |", " | ".join(figures), f"| {mean(seconds):.2f} s |")
    for stack in options.stacks if options.peers else ():
        print(f"RapidOCR finds {found_by_peer(stack, options.peers):.1%} of `{stack.name}`")


def found_by_peer(stack, python):
    """Return the share of the numbers that RapidOCR reads anywhere on their page."""
    paths, labels = zip(*labelled_pages(stack), strict=True)
    wanted = [Counter(filter(None, map(number, row.values()))) for row in labels]
    read = [
        Counter(number(r.text) for r in page) for page in readings_by("RapidOCR", python, paths)
    ]
    found = sum((a & b).total() for a, b in zip(wanted, read, strict=True))
    return found / sum(numbers.total() for numbers in wanted)


def labelled_pages(stack):
    with (stack / "labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(stack / "pages" / row.pop("file"), row) for row in rows]


def read(pipeline, path):
    with open_document(path) as document:
        return pipeline.read(document.page(1))


def outcomes(page, labels):
    """Yield each share that the page or one of its fields counts towards, and whether it holds."""
    readings = {reading.field: reading for reading in readings_of(page)}
    yield "Sheets read", None not in readings
    for field, label in labels.items():
        if label == "?":
            continue
        reading = readings.get(field) or readings[None]
        is_right, is_ok = number(reading.text) == number(label), reading.status is Status.OK
        if is_ok:
            yield "Wrong among `ok`", not is_right
        if number(label):
            yield "Right", is_right
            yield "Right and `ok`", is_right and is_ok
            is_flagged = reading.status in (Status.REVIEW, Status.ERROR)
            yield "Wrong and not flagged", not (is_right or is_flagged)
        elif reading.field:
            yield "Empty but flagged", not is_right or reading.status is Status.REVIEW


def number(text):
    """Return a text's number without leading zeros, or nothing if it has none."""
    return re.sub(r"^0+(?=\d)", "", normalised(text)) if has_digits(text) else ""


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
