"""Peak memory as a stack grows, and the speed of two workers against one.

    python benchmarks/stacks.py [--pages 100 1000] [--timed 100]

The pages are printed tables at 150 dpi: 20 by 10 numbers for speed, and 4 by 10 for memory.
Needs psutil.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageDraw, ImageFont

COLUMNS = 10
CELL_WIDTH, CELL_HEIGHT, MARGIN = 108, 78, 80


def save_page(folder: str, rows: int, seed: int) -> Path:
    page = Image.new("L", (1240, 2 * MARGIN + rows * CELL_HEIGHT), 245)
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(34)
    numbers = np.random.default_rng(seed).integers(0, 1000, (rows, COLUMNS))
    for (row, column), number in np.ndenumerate(numbers):
        left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
        draw.rectangle((left, top, left + CELL_WIDTH, top + CELL_HEIGHT), outline=60, width=1)
        draw.text((left + CELL_WIDTH / 2, top + CELL_HEIGHT / 2), str(number), 20, font, "mm")
    page.save(path := Path(folder, f"{rows}-{seed}.jpg"))
    return path


def run(pages: list[Path], ending: str, workers: int) -> tuple[float, float, float]:
    """Return the seconds, and the peak megabytes of the main process and its largest worker."""
    with tempfile.TemporaryDirectory() as folder:  # A new one, so that no journal helps.
        command = [sys.executable, "-m", "numerink", "read", *(page.name for page in pages)]
        command += ["--no-words", "--workers", str(workers), "-o", f"{folder}/results.{ending}"]
        start, main_peak, worker_peak = time.perf_counter(), 0, 0
        process = psutil.Popen(command, cwd=pages[0].parent, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                main_peak = max(main_peak, process.memory_info().rss)
                worker_peak = max([worker_peak, *(w.memory_info().rss for w in process.children())])
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"numerink read ended with status {process.returncode}")
        return time.perf_counter() - start, main_peak / 1e6, worker_peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="*", default=[100, 1000], help="for memory")
    parser.add_argument("--timed", type=int, default=100, help="pages for the speed, or 0")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = [save_page(folder, 4, seed) for seed in range(max(options.pages, default=0))]
        print("| Format | Pages | Main process, MB | Largest worker, MB |\n|---|---|---|---|")
        for ending in ("jsonl", "csv"):
            for count in options.pages:
                _, main_peak, worker_peak = run(pages[:count], ending, workers=2)
                print(f"| {ending} | {count} | {main_peak:.0f} | {worker_peak:.0f} |", flush=True)

        if pages := [save_page(folder, 20, seed) for seed in range(options.timed)]:
            one, two = (run(pages, "jsonl", workers)[0] for workers in (1, 2))
            print(f"\n{len(pages)} pages: {one:.1f} s with one worker and {two:.1f} s with two,")
            print(f"which is {one / two:.2f} times as fast.")


if __name__ == "__main__":
    main()
