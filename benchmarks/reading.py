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
from contenders import load_kernels, rapid_ocr
from PIL import Image
from processes import run_timed

CELLS = 200


def time_cells(library, folder):
    """Time a cell in milliseconds: from its own file, and among many in memory, as on a page."""
    paths = sorted(Path(folder).glob("*.jpg"))[:CELLS]
    read_file, read_all = numerink_readers(paths) if library == "numerink" else peer_readers(paths)
    times = []
    for work in lambda: read_file(paths[0]), lambda: list(map(read_file, paths)), read_all:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start) / len(paths))
    return times[1:]  # The first only warms up.


def numerink_readers(paths):
    from numerink.files.documents import open_document
    from numerink.reader.settings import Settings

    load_kernels()
    pipeline, cells = Settings(words=False).pipeline(), [pixels(path, "L") for path in paths]

    def read_file(path):
        with open_document(path) as document:
            return pipeline.read(document.page(1))

    return read_file, lambda: pipeline.reader.reader.recognise(cells)


def pixels(path, mode):
    with Image.open(path) as picture:
        return np.asarray(picture.convert(mode))


def peer_readers(paths):
    from rapidocr.ch_ppocr_rec import TextRecInput

    engine, cells = rapid_ocr(), [pixels(path, "RGB") for path in paths]
    return (
        lambda path: engine(path, use_det=False, use_cls=False),
        lambda: engine.text_rec(TextRecInput(cells)),
    )


def compare_cells(folder, peers, rounds):
    times = {"numerink": [], "rapidocr": []}
    for _ in range(rounds):
        for library, python in zip(times, (sys.executable, peers), strict=True):
            command = python, __file__, folder, "--time", library
            printed = subprocess.check_output(command, stderr=subprocess.DEVNULL)
            times[library].append(json.loads(printed))
    medians = (np.median(runs, axis=0) for runs in times.values())
    for way, ours, theirs in zip(("a file", "a cell among many"), *medians, strict=True):
        print(f"{way}: {ours:.2f} ms; RapidOCR {theirs:.1f} ms, {theirs / ours:.1f} times as long")


def time_photo(photo, rounds):
    with Image.open(photo) as picture, tempfile.TemporaryDirectory() as folder:
        scale = (12e6 / picture.width / picture.height) ** 0.5
        large = Path(folder, "photo.jpg")
        picture.resize((round(picture.width * scale), round(picture.height * scale))).save(large)
        command = sys.executable, "-m", "numerink", "read", "--no-words", large
        runs = [run_timed(*command) for _ in range(rounds)]
    seconds, megabytes = (median(run[place] for run in runs) for place in (0, 1))
    print(f"{photo.name} at 12 megapixels: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cells", help="a folder of JPEG pictures of single cells")
    parser.add_argument("--peers", default=sys.executable, help="the peers' Python")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--time", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.time:
        print(time_cells(options.time, options.cells))
    else:
        compare_cells(options.cells, options.peers, options.rounds)
        for name in "notes.jpg", "logbook.jpg":
            time_photo(Path(__file__).parent.parent / "examples" / name, options.rounds)
