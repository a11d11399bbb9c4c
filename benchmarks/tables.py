"""Read real tables, and score them against their transcriptions."""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean, median

from peer_readings import PEERS, readings_by
from PIL import Image
from transcriptions import load_transcription, tally

import numerink


def tally_of(path, turn=0):
    picture = Image.open(path).rotate(turn, expand=True) if turn else path
    return tally(load_transcription(path.with_suffix(".tsv")), numerink.read(picture, words=False))


def figures_of(pages):
    """Give each page the same weight in the shares of its numbers, and pool the other two."""
    total = sum(pages, Counter())
    shares = {
        name: mean(page[name] / page["numbers"] for page in pages)
        for name in ("found", "in_place", "done", "unflagged")
    }
    shares["wrong_among_ok"] = total["wrong_ok"] / max(1, total["ok"])
    shares["needless"] = total["needless"] / max(1, total["idle"])
    percentages = {name: round(100 * share, 1) for name, share in shares.items()}
    return percentages | {"reviews": median(page["reviews"] for page in pages)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="JPEG pictures, each with a .tsv of its name")
    parser.add_argument("--turn", type=int, default=0, help="degrees to turn each picture first")
    parser.add_argument("--peers", help="the peers' Python, to score them too")
    options = parser.parse_args()
    paths, pages = sorted(options.folder.glob("*.jpg")), []
    for path in paths:
        pages.append(tally_of(path, options.turn))
        print(path.name, figures_of(pages[-1:]), flush=True)
    print("numerink", figures_of(pages))
    labels = [load_transcription(path.with_suffix(".tsv")) for path in paths]
    for peer in PEERS if options.peers else ():
        found = readings_by(peer, options.peers, paths)
        print(peer, figures_of(list(map(tally, labels, found))))
