"""Time a stack of real pages beside RapidOCR, as whole commands, taking turns."""

import argparse
import multiprocessing
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import median

from contenders import rapid_ocr
from processes import run_timed


@cache
def engine():
    return rapid_ocr(threads=1)


def peer_text(page):
    return engine()(page).txts


def compare(folder, pages, peers, rounds):
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as results:  # A new one, so that no journal helps.
            options = "--no-words", "-o", Path(results, "results.jsonl")
            ours.append(
                run_timed(sys.executable, "-m", "numerink", "read", *pages, *options).seconds
            )
        theirs.append(run_timed(peers, __file__, folder, "--as-peer").seconds)
    own, other = median(ours), median(theirs)
    print(
        f"{len(pages)} pages: {own:.1f} s; RapidOCR {other:.1f} s, {other / own:.1f} times as long"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="JPEG pictures of pages")
    parser.add_argument("--peers", default=sys.executable, help="the peers' Python")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    pages = sorted(given.folder.glob("*.jpg"))
    if given.as_peer:
        with multiprocessing.Pool() as workers:  # One for each core, as we have.
            print(workers.map(peer_text, pages, chunksize=1))
    else:
        compare(given.folder, pages, given.peers, given.rounds)
