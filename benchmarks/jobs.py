"""CPU time of the everyday jobs, each on a small input and on one ten times as large.

A stack is a few pictures many times over. They are read once and put in its journal, so what is
timed is all that comes after reading. Run it twice on a new machine, as the first run compiles.
The server's figures need psutil, and are in steps of 10 ms.
"""

import argparse
import gc
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import httpx
import psutil
from msgspec.structs import replace
from PIL import Image
from processes import run_timed

from numerink.batch.journal import journal_for
from numerink.batch.stack import read_stack
from numerink.estimators import Perceptron
from numerink.files.digests import digest_of
from numerink.files.results.formats import ENDINGS
from numerink.files.results.writer import Writer
from numerink.labs.digit_data import load_digits
from numerink.page import Table
from numerink.reader.settings import Settings
from numerink.web.folder import Folder

NUMERINK = sys.executable, "-m", "numerink"
EXAMPLES = Path(__file__).parents[1] / "examples"
SETTINGS = Settings(words=False)
SECONDS = defaultdict(list)


def cpu_seconds():
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


@contextmanager
def timed(job, clock=cpu_seconds):
    gc.collect()
    start = clock()
    yield
    SECONDS[job].append(clock() - start)


def command(job, *arguments):
    with timed(job):
        run_timed(*NUMERINK, *arguments)


def copies(pictures, folder, count):
    """Yield files that look like the pictures in turn, but differ in their last bytes."""
    folder.mkdir()
    for number, picture in zip(range(count), cycle(pictures)):
        path = folder / f"{number}.jpg"
        path.write_bytes(Path(picture).read_bytes() + b"%d" % number)
        yield path


def fill_journal(result, files, pages):
    with journal_for(result, SETTINGS) as journal:
        for file, page in zip(files, cycle(pages)):
            journal.keep(journal.key_of(digest_of(file), 1), page)


def once(folder, pages):
    command("`--help`", "--help")
    digits = load_digits().train
    Perceptron(random_state=0).fit(digits.x, digits.y)
    with timed("`Perceptron.fit` on the sample, kernels loaded"):
        Perceptron(random_state=0).fit(digits.x, digits.y)
    for lab in "perceptron", "all":
        command(f"`lab {lab}`", "lab", lab, "-o", folder / lab)
    for target in "c", "onnx":
        export = "export", "digits", "--to", target, "-o", folder / target
        command(f"`export digits --to {target}`", *export)


def forms(folder, pages, scale):
    scans = folder / "scans"
    list(copies(sorted((EXAMPLES / "marks/scans").iterdir()), scans, 2 * scale))
    command("`form`, from 2 and 20 sheets", "form", scans, "-o", folder / "form.toml")
    options = "--form", EXAMPLES / "marks/marks.toml", "--no-words", "--workers", 1
    command("`read --form`, 2 and 20 sheets", "read", scans, *options)


def teaching(folder, pages, scale):
    cells = [(page.file, cell) for page in pages for cell in page.cells if cell.value.text]
    labels = ["file\ttext"]
    for number, (file, cell) in zip(range(20 * scale), cycle(cells)):
        Image.open(file).crop(cell.box).save(folder / f"{number}.png")
        labels.append(f"{number}.png\t{cell.value.text}")
    (folder / "labels.tsv").write_text("\n".join(labels), encoding="utf-8")
    command("`teach`, 20 and 200 examples", "teach", folder, "-o", folder / "taught.safetensors")


def marking(folder, pages, scale):
    sys.path.append(str(EXAMPLES.parent / "tests"))
    from solving import solved

    for number in range(2 * scale):
        (folder / f"{number}.py").write_text(solved("inference"), encoding="utf-8")
    command("`check inference`, 2 and 20 students", "check", "inference", folder)


def large_table(folder, pages, scale):
    table = max((t for page in pages for t in page.tables), key=lambda table: len(table.cells))
    height = table.cells[-1].row
    rows = (replace(c, row=c.row + n * height) for n in range(2400) for c in table.cells)
    cells = tuple(cell for _, cell in zip(range(240 * scale), rows, strict=False))
    with timed("Checking a table of 240 and 2,400 cells"):
        page = SETTINGS.checks.checked(replace(pages[0], blocks=(Table(cells),)))
    with timed("Writing it in all four formats"):
        for ending, format in ENDINGS.items():
            Writer(format).save([page], folder / f"table{ending}")


def stack(folder, pages, scale):
    files = list(copies([page.file for page in pages], folder / "scans", 100 * scale))
    for ending in "csv", "xlsx":
        fill_journal(result := folder / f"results.{ending}", files, pages)
        job = f"`read -o results.{ending}`, 100 and 1,000 pages from the journal"
        command(job, "read", folder / "scans", "--no-words", "-o", result)


@contextmanager
def serving(folder):
    """Give a server's process, and a client of it."""
    serve = *NUMERINK, "serve", folder, "--port", "0", "--no-words"
    with psutil.Popen(serve, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http\S+", process.stderr.readline())[0]
            with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=300) as client:
                yield process, client
        finally:
            process.terminate()


def server(folder, pages, scale):
    served = Folder(folder / "scans")
    files = list(copies([page.file for page in pages], served.path, 100 * scale))
    fill_journal(served.own / "readings", files, pages)
    with serving(served.path) as (process, client):

        def spent():
            return sum(process.cpu_times()[:2])

        def ask(job, path, method="GET", **options):
            with timed(f"Server: {job}", spent):
                return client.request(method, path, **options).raise_for_status()

        while client.get("state").json()["activity"]:
            time.sleep(0.5)
        SECONDS["Server: a start on 100 and 1,000 pages in the journal"].append(spent())
        ask("the list of pages", "state")
        ask("the queue", "queue")
        cell = ask("the least sure cells", "sure").json()["cells"][0]
        ask("a page", f"pages/{cell['page']}")
        change = {"page": cell["page"], "box": cell["record"]["box"], "text": "12"}
        ask("a correction", "changes", "POST", json=[change])
        ask("downloading CSV", "results.csv")


GROUPS = {job.__name__: job for job in (forms, teaching, marking, large_table, stack, server)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures", nargs="*", help="JPEG files of tables")
    parser.add_argument("--only", nargs="+", choices=["once", *GROUPS], default=["once", *GROUPS])
    options = parser.parse_args()
    pictures = options.pictures or [str(EXAMPLES / "logbook.jpg")]
    pages = [read.page for read in read_stack(pictures, SETTINGS, workers=1)]
    for name in options.only:
        for scale in [()] if name == "once" else [(1,), (10,)]:
            with tempfile.TemporaryDirectory() as folder:
                GROUPS.get(name, once)(Path(folder), pages, *scale)
    print("| Job | Small, s | Ten times as large, s |\n|---|---|---|")
    for job, (small, *large) in SECONDS.items():
        print(f"| {job} | {small:.3f} | {''.join(f'{one:.3f}' for one in large)} |")
