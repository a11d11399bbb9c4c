"""Time the prediction of 10,000 digits beside ONNX Runtime, taking turns."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import onnxruntime

from numerink.digits import Classifier
from numerink.digits.architectures import build_network
from numerink.digits.preparation import PictureInput
from numerink.export.onnx import export_onnx
from numerink.nn.folding import folded
from numerink.nn.kernels import compiled_twin

BATCH = 100


def compare(name, folder):
    rng = np.random.default_rng(0)
    net, x = build_network(name, (28, 28, 1), 10, rng), rng.random((10_000, 28, 28, 1), np.float32)
    export_onnx(Classifier(net, tuple("0123456789"), PictureInput()), folder / "model.onnx")
    session = onnxruntime.InferenceSession(folder / "model.onnx")
    feed = session.get_inputs()[0].name
    contenders = {
        "NumPy": folded(net).predict,
        "kernels": compiled_twin(net).predict,
        "ONNX Runtime": lambda x: [session.run(None, {feed: b}) for b in np.split(x, BATCH)],
    }
    times = {title: [] for title in contenders}
    for _ in range(6):
        for title, predict in contenders.items():
            time.sleep(0.3)  # Each library's threads spin for a while after it returns.
            start = time.perf_counter()
            predict(x)
            times[title].append(time.perf_counter() - start)
    print(name, *(f"| {title} {1000 * median(runs[1:]):.0f} ms" for title, runs in times.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for network in "784-128-10", "cnn":
            compare(network, Path(name))
