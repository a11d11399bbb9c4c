"""Time reading cells beside RapidOCR, taking turns, and a 12-megapixel photo as a whole process."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PIL import Image
from processes import run_timed

CELLS = 200


def time_cells(library, folder):
    """Milliseconds for each cell, from its file to its text, with the model loaded."""
    paths = sorted(Path(folder).glob("*.jpg"))[:CELLS]
    if library == "numerink":
        from numerink.files.pictures import open_picture
        from numerink.reader.page import PageReader

        reader = PageReader()

        def read(path):
            return reader.read(open_picture(path))
    else:
        from rapidocr import RapidOCR

        engine = RapidOCR()

        def read(path):
            return engine(path, use_det=False, use_cls=False)

    read(paths[0])
    start = time.perf_counter()
    for path in paths:
        read(path)
    return 1000 * (time.perf_counter() - start) / len(paths)


def compare_cells(folder, peers):
    times = {"numerink": [], "rapidocr": []}
    for _ in range(3):
        for library, python in zip(times, (sys.executable, peers), strict=True):
            command = python, __file__, folder, "--time", library
            times[library].append(
                float(subprocess.check_output(command, stderr=subprocess.DEVNULL))
            )
    ours, theirs = map(median, times.values())
    print(f"a cell: {ours:.1f} ms; RapidOCR {theirs:.1f} ms, {theirs / ours:.1f} times as long")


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
