"""The work that every contender does: one MNIST epoch in float32, from fresh weights."""

import json
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Job:
    widths: tuple[int, ...]
    """Of a dense network, trained with momentum; empty for the convolutional one, with AdamW."""
    batch_size: int
    learning_rate: float


JOBS = {
    "784-16-16-10": Job((784, 16, 16, 10), 32, 0.02),
    "784-128-10": Job((784, 128, 10), 64, 0.05),
    "cnn": Job((), 64, 0.001),
}
WARM_UP_EXAMPLES = 2048

Predict = Callable[[np.ndarray], np.ndarray]
Prepare = Callable[[Job, np.ndarray, np.ndarray], Callable[[], Predict]]
"""Sets everything up, and returns the epoch to time, which returns the trained network."""


def measure(prepare: Prepare) -> None:
    """Run the job named on the command line, and print its figures as JSON."""
    job, data = JOBS[sys.argv[1]], np.load(sys.argv[2])
    images, labels = data["images"], data["labels"]
    prepare(job, images[:WARM_UP_EXAMPLES], labels[:WARM_UP_EXAMPLES])()
    epoch = prepare(job, images, labels)
    start = time.perf_counter()
    predict = epoch()
    seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    accuracy = np.mean(predict(data["test_images"]).argmax(axis=1) == data["test_labels"])
    print(json.dumps({"seconds": seconds, "accuracy": accuracy, "megabytes": megabytes}))


def scaled(images: np.ndarray) -> np.ndarray:
    return np.multiply(images, 1 / 255, dtype=np.float32)
