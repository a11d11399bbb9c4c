"""Time a stack of real pages beside RapidOCR, as whole commands, taking turns."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import peer_readings
from processes import run_timed


def compare(pages, peers, rounds):
    ours, theirs = [], []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as results:  # A new one, so that no journal helps.
            options = "--no-words", "-o", Path(results, "results.jsonl")
            ours.append(
                run_timed(sys.executable, "-m", "numerink", "read", *pages, *options).seconds
            )
        theirs.append(run_timed(peers, peer_readings.__file__, "RapidOCR", *pages).seconds)
    own, other = median(ours), median(theirs)
    print(
        f"{len(pages)} pages: {own:.1f} s; RapidOCR {other:.1f} s, {other / own:.1f} times as long"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="JPEG pictures of pages")
    parser.add_argument("--peers", default=sys.executable, help="the peers' Python")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    compare(sorted(given.folder.glob("*.jpg")), given.peers, given.rounds)
