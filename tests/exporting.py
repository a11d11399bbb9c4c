"""Small classifiers to export, and a way to run the C that comes out."""

import shutil
import subprocess
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from numerink import nn
from numerink.digits import Classifier, prepare_training
from numerink.digits.preparation import PictureInput, RowInput
from numerink.files.datasets import Dataset, Splits, load_data
from numerink.vision.framing import Framing

STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITISED = ["-O2", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)}")


@cache
def trained(net, epochs=2):
    """Briefly, on the sample."""
    return prepare_training(load_data("sample").train, net, epochs=epochs).finish()


def unseen_sample():
    """The sample under another name: its test part is a fair one for what `trained` gives."""
    sample = load_data("sample")
    return Splits(sample.train, replace(sample.test, name="unseen"))


def for_pictures(layers, shape=(28, 28), labels="0123456789", binary=False):
    net = nn.NeuralNet(layers, nn.CrossEntropyLossLayer())
    return Classifier(net, tuple(labels), PictureInput(Framing(*shape, max(shape)), binary))


def for_rows(layers, labels="ab"):
    columns = layers[0].inputs
    net = nn.NeuralNet(layers, nn.CrossEntropyLossLayer())
    return Classifier(net, tuple(labels), RowInput((0.0,) * columns, (1.0,) * columns))


def dataset(inputs, labels=None):
    return Dataset(inputs, np.array([0] * len(inputs) if labels is None else labels, str), "made")


def noise(rng, count, shape):
    """Pictures of full contrast that fill their frame, with paper in the corners."""
    pictures = rng.integers(0, 256, (count, *shape), np.uint8)
    pictures[:, [0, 0, -1, -1], [0, -1, 0, -1]] = 0
    pictures[:, 1, 1] = 255
    return pictures


def compiled(folder, flags=SANITISED):
    program = folder / "classify"
    subprocess.run(["gcc", *STRICT, *flags, *folder.glob("*.c"), "-o", program], check=True)
    return program


def run(program, text, *arguments):
    command = [program, *arguments]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")


def as_lines(examples):
    rows = np.reshape(examples, (len(examples), -1)).tolist()
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def scores_from(program, examples):
    """The labels and the scores that the program prints."""
    result = run(program, as_lines(examples), "--scores")
    assert (result.returncode, result.stderr) == (0, "")
    labels, scores = zip(*(line.split("\t") for line in result.stdout.splitlines()), strict=True)
    return np.array(labels), np.array([row.split(",") for row in scores], int)
