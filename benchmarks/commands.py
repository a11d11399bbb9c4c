"""Time `train` and `predict` as whole processes, and see how training grows with its data."""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path
from statistics import mean, median

import numpy as np
from processes import run_timed

from numerink.files.datasets import load_data

NUMERINK = sys.executable, "-m", "numerink"
HERE = Path(__file__).parent


def one_epoch(data, folder, peers):
    train = *NUMERINK, "train", data, "--net", "cnn", "--epochs", 1, "-o", folder / "model"
    cold = run_timed(*train, env={**os.environ, "NUMBA_CACHE_DIR": str(folder / "cache")})
    run_timed(*train)
    splits = load_data(data)
    images = {"images": splits.train.inputs, "test_images": splits.test.inputs}
    labels = {
        "labels": splits.train.labels.astype(int),
        "test_labels": splits.test.labels.astype(int),
    }
    np.savez(folder / "mnist.npz", **images, **labels)
    ours, theirs = [], []
    for seed in range(5):
        ours.append(run_timed(*train, "--seed", seed))
        job = "cnn", folder / "mnist.npz", "bfloat16"
        peer = run_timed(peers, HERE / "training" / "with_torch.py", *job)
        theirs.append(float(re.search(r'"seconds": ([\d.]+)', peer.output)[1]))
    accuracy = mean(float(re.search(r"([\d.]+)%", run.output)[1]) for run in ours)
    print(f"one cnn epoch: {median(run.seconds for run in ours):.1f} s, {accuracy:.2f}% right")
    print(f"  with compilation {cold.seconds:.1f} s; PyTorch's bare epoch {median(theirs):.1f} s")


def growth(data, folder):
    train = load_data(data).train
    run_timed(*NUMERINK, "train", "--net", "784-128-10", "--epochs", 1, "-o", folder / "model")
    for copies in 1, 10:
        images = np.tile(train.inputs, (copies, 1, 1))
        np.savez(
            folder / "data.npz", images=images, labels=np.tile(train.labels, copies).astype(int)
        )
        options = "--net", "784-128-10", "--epochs", 10, "-o", folder / "model"
        cost = run_timed(*NUMERINK, "train", folder / "data.npz", *options)
        print(
            f"{images.nbytes / 2**20:.0f} MB of data: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", required=True, help="the Python of the peers' environment")
    parser.add_argument("--data", default="mnist")
    options = parser.parse_args()
    runs = [run_timed(*NUMERINK, "predict", HERE.parent / "examples/digit.jpg") for _ in range(5)]
    print(f"predict: {median(run.seconds for run in runs):.2f} s")
    with tempfile.TemporaryDirectory() as name:
        one_epoch(options.data, Path(name), options.peers)
        growth(options.data, Path(name))
