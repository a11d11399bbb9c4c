"""Writing an assignment's starter file, with the small data that it needs."""

from collections.abc import Callable
from pathlib import Path
from random import Random

import numpy as np

from numerink import nn
from numerink.basics.integer import answer
from numerink.basics.truth_table import XOR
from numerink.errors import InputError
from numerink.files.atomic import check_output, replacing
from numerink.files.datasets.sources import SAMPLE_PATH, load_data
from numerink.files.models import load_model
from numerink.files.text_weights import format_text_weights
from numerink.labs.assignments.tasks import inference, integer
from numerink.labs.regression import get_data

STARTERS = Path(__file__).parent / "starters"


def write_starter(assignment: str, folder: Path) -> list[Path]:
    """Write the files and return their paths; or none, if one would replace a student's work."""
    starter = STARTERS / f"{assignment}.py"
    contents = {starter.name: starter.read_bytes(), **DATA[assignment]()}
    files = {folder / name: content for name, content in contents.items()}
    for path, content in files.items():
        check_output(path)
        if path.exists() and path.read_bytes() != content:
            raise InputError("this file would be lost; write the starter to another folder", path)
    for path, content in files.items():
        with replacing(path) as temporary:
            temporary.write_bytes(content)
    return list(files)


def _lines(rows: object, separator: str = ",", heading: str = "") -> bytes:
    lines = [separator.join(f"{value:g}" for value in row) for row in np.asarray(rows)]
    return (heading + "\n".join(lines) + "\n").encode()


def _inference() -> dict[str, bytes]:
    net = load_model(SAMPLE_PATH.with_name("dense.safetensors")).net
    dense = [layer for layer in net.layers if isinstance(layer, nn.DenseLayer)]
    weights = [layer.w.T.astype(float).round(3).tolist() for layer in dense]
    biases = [layer.b.astype(float).round(3).tolist() for layer in dense]
    digits = load_data().train
    four = np.asarray(digits.inputs)[digits.labels == "4"][0]
    return {
        "example_weights_biases.txt": format_text_weights(inference.W, inference.B).encode(),
        "weights_biases.txt": format_text_weights(weights, biases).encode(),
        "image.txt": _lines((four >= 128).astype(int), separator=""),
    }


def _integer() -> dict[str, bytes]:
    text = integer.drawn_input(Random(1), inputs=3, hidden=4, classes=3, count=6, reach=9)
    return {"input.txt": text.encode(), "expected_output.txt": _lines(np.c_[answer(text)])}


def _layers() -> dict[str, bytes]:
    points = np.vstack([np.hstack([part.x, part.y]) for part in get_data()]).round(4)
    return {"points.csv": _lines(points, heading="x,y\n"), "digits.npz": SAMPLE_PATH.read_bytes()}


DATA: dict[str, Callable[[], dict[str, bytes]]] = {
    "inference": _inference,
    "integer": _integer,
    "xor": dict,
    "momentum": lambda: {"in.csv": _lines(XOR.inputs), "out.csv": _lines(XOR.targets)},
    "layers": _layers,
}
