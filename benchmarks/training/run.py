"""Time one MNIST epoch in numerink and its peers, taking turns, each in a fresh process."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from job import JOBS

from numerink.files.datasets import load_data

CONTENDERS = {
    "784-16-16-10": ["numerink", "jax", "sklearn", "torch"],
    "784-128-10": ["numerink", "jax", "sklearn", "torch"],
    "cnn": ["numerink", "torch", "torch bfloat16", "torch bfloat16 compiled"],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python of the peers' environment")
    parser.add_argument("--data", default="mnist")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--jobs", nargs="+", default=list(JOBS), choices=list(JOBS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "mnist.npz")
        splits = load_data(options.data)
        np.savez(
            data,
            images=splits.train.inputs,
            labels=splits.train.labels.astype(np.int64),
            test_images=splits.test.inputs,
            test_labels=splits.test.labels.astype(np.int64),
        )
        print("| Network | Library | Epoch, s | Accuracy | Peak memory, MB | Times ours |")
        print("|---|---|---|---|---|---|")
        for job in options.jobs:
            compare(job, data, options.peers, options.rounds)


def compare(job, data, peers, rounds):
    runs = {name: [] for name in CONTENDERS[job]}
    for _ in range(rounds):
        for name, results in runs.items():
            python = sys.executable if name == "numerink" else peers
            library, *ways = name.split()
            script = Path(__file__).with_name(f"with_{library}.py")
            results.append(json.loads(subprocess.check_output([python, script, job, data, *ways])))
    ours = median(run["seconds"] for run in runs["numerink"])
    for name, results in runs.items():
        seconds, accuracy, megabytes = (median(run[key] for run in results) for key in results[0])
        print(
            f"| {job} | {name} | {seconds:.3g} | {accuracy:.1%} | {megabytes:.0f} "
            f"| {seconds / ours:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
