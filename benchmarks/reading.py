"""Time reading cells beside RapidOCR, taking turns, and a 12-megapixel photo as a whole process."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from processes import run_timed

CELLS = 200


def time_cells(library, folder):
    """Milliseconds a cell: each from its own file, and all at once from memory, as on a page."""
    paths = sorted(Path(folder).glob("*.jpg"))[:CELLS]
    read_file, read_all = numerink_readers(paths) if library == "numerink" else peer_readers(paths)
    times = []
    for work in lambda: read_file(paths[0]), lambda: list(map(read_file, paths)), read_all:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start) / len(paths))
    return times[1:]  # The first only warms up.


def numerink_readers(paths):
    from numerink.reader.page import PageReader
    from numerink.reader.verdicts import judge

    from numerink.files.pictures import open_picture

    pages = PageReader()
    reader, cells = pages.reader, [np.asarray(Image.open(path).convert("L")) for path in paths]
    return (
        lambda path: pages.read(open_picture(path)),
        lambda: [judge(candidates, reader.calibration) for candidates in reader.spell(cells)],
    )


def peer_readers(paths):
    from rapidocr import RapidOCR
    from rapidocr.ch_ppocr_rec import TextRecInput

    engine, cells = RapidOCR(), [np.asarray(Image.open(path).convert("RGB")) for path in paths]
    return (
        lambda path: engine(path, use_det=False, use_cls=False),
        lambda: engine.text_rec(TextRecInput(cells)),
    )


def compare_cells(folder, peers):
    times = {"numerink": [], "rapidocr": []}
    for _ in range(3):
        for library, python in zip(times, (sys.executable, peers), strict=True):
            command = python, __file__, folder, "--time", library
            printed = subprocess.check_output(command, stderr=subprocess.DEVNULL)
            times[library].append(json.loads(printed))
    medians = (np.median(runs, axis=0) for runs in times.values())
    for way, ours, theirs in zip(("a file", "a cell among many"), *medians, strict=True):
        print(f"{way}: {ours:.2f} ms; RapidOCR {theirs:.1f} ms, {theirs / ours:.1f} times as long")


def time_photo(photo):
    with Image.open(photo) as picture, tempfile.TemporaryDirectory() as folder:
        scale = (12e6 / picture.width / picture.height) ** 0.5
        large = Path(folder, "photo.jpg")
        picture.resize((round(picture.width * scale), round(picture.height * scale))).save(large)
        runs = [run_timed(sys.executable, "-m", "numerink", "read", large) for _ in range(5)]
    seconds, megabytes = (median(run[place] for run in runs) for place in (0, 1))
    print(f"{photo.name} at 12 megapixels: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", help="a folder of JPEG pictures of single cells")
    parser.add_argument("--peers", help="the Python of the peers' environment")
    parser.add_argument("--time", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.time:
        print(time_cells(options.time, options.cells))
    else:
        compare_cells(options.cells, options.peers)
        for name in "notes.jpg", "logbook.jpg":
            time_photo(Path(__file__).parent.parent / "examples" / name)
