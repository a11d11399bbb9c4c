"""Time the prediction of a test set of digits beside ONNX Runtime, taking turns."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from contenders import load_kernels, onnx_session

from numerink import nn
from numerink.digits import Classifier, evaluate
from numerink.digits.architectures import build_network
from numerink.digits.preparation import PictureInput
from numerink.export.onnx import export_onnx
from numerink.files.datasets import load_data

BATCH = 100


def compare(name, data, folder, rounds):
    net = build_network(name, (28, 28, 1), 10, np.random.default_rng(0))
    classifier = Classifier(net, tuple("0123456789"), PictureInput())
    export_onnx(classifier, folder / "model.onnx")
    session = onnx_session(folder / "model.onnx")
    feed, rows = session.get_inputs()[0].name, data.inputs.reshape(len(data), -1)
    x = classifier.preparation.from_rows(rows)
    batches = np.array_split(x, len(x) // BATCH)
    contenders = {
        "FrozenNet": lambda: nn.FrozenNet(net).predict(x),
        "evaluate": lambda: evaluate(classifier, data),
        "predict_rows": lambda: classifier.predict_rows(rows),
        "ONNX Runtime": lambda: [session.run(None, {feed: batch}) for batch in batches],
    }
    times = {title: [] for title in contenders}
    for _ in range(rounds):
        for title, predict in contenders.items():
            time.sleep(0.3)  # Each library's threads spin for a while after it returns.
            start = time.perf_counter()
            predict()
            times[title].append(time.perf_counter() - start)
    print(name, *(f"| {title} {1000 * median(runs):.0f} ms" for title, runs in times.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="mnist")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--numpy", action="store_true", help="as a process starts: no kernels")
    options = parser.parse_args()
    if options.numpy:
        nn.frozen.LOADING_SECONDS = float("inf")
    else:
        load_kernels()
    test = load_data(options.data).test
    with tempfile.TemporaryDirectory() as folder:
        for network in "784-128-10", "cnn":
            compare(network, test, Path(folder), options.rounds)
