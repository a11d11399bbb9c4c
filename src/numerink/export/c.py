"""A folder of C files for a classifier, with what they cost in memory and in accuracy."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from numerink.digits import Classifier
from numerink.digits.evaluation import EXAMPLES_AT_ONCE
from numerink.digits.preparation import RowInput
from numerink.errors import InputError
from numerink.export.c_source import SIGNATURE, c_sources, check_name
from numerink.export.integer import IntegerNet
from numerink.export.quantising import quantise
from numerink.files.atomic import check_output, replacing
from numerink.files.datasets import Dataset, Splits, load_data
from numerink.files.opening import StrPath
from numerink.nn import Array

MAX_WEIGHTS = 16_000_000
MAX_WORK_BYTES = 512 * 1024  # It lies on the stack, of which Windows gives a program 1 MB.
TEST_VECTORS = 10


@dataclass(frozen=True)
class Report:
    net: IntegerNet
    examples: int
    agreement: float
    """The share of examples that the float and the integer network put in the same class."""
    float_accuracy: float | None
    """None if the examples have labels that the model does not know."""
    integer_accuracy: float | None


def export_c(
    classifier: Classifier, folder: StrPath, data: Splits | None = None, name: str = "model"
) -> Report:
    """Write NAME.c, NAME.h, main.c and test vectors.

    The training part of `data` calibrates, and its test part, if it has one, measures. The default
    is the built-in sample.
    """
    check_name(name)
    if classifier.net.count_weights() > MAX_WEIGHTS:
        raise InputError(f"C takes up to {MAX_WEIGHTS:,} weights; export this model to ONNX")
    if data is None and isinstance(classifier.preparation, RowInput):
        raise InputError(
            "a model for rows of numbers needs examples to find each column's range; "
            "give its training data with --data"
        )
    data = data or load_data("sample")
    net = quantise(classifier, data.train)
    if net.work_bytes > MAX_WORK_BYTES:
        raise InputError(
            f"the layers need {net.work_bytes:,} bytes of stack and the limit is "
            f"{MAX_WORK_BYTES:,}; use smaller pictures, or export to ONNX"
        )
    sources = c_sources(net, name)
    for file in sources:
        _check_replaceable(Path(folder, file))
    report, vectors = _measure(classifier, net, data.test or data.train)
    for file, text in (sources | _test_vectors(net, vectors)).items():
        with replacing(Path(folder, file)) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="\n")
    return report


def _check_replaceable(path: Path) -> None:
    """The folder may be a firmware project, with a main.c of its own."""
    if path.parent.is_file():
        raise InputError("this is a file; name a folder for the C files", path.parent)
    check_output(path)
    if path.exists() and SIGNATURE.encode() not in path.read_bytes():
        raise InputError("numerink did not write this file; move it, or use another folder", path)


def _measure(classifier: Classifier, net: IntegerNet, data: Dataset) -> tuple[Report, Array]:
    """The report, and a few examples as `main.c` reads them, spread over the classes."""
    stored, prepare = classifier.preparation.from_dataset(data)
    float_classes, integer_classes = [], []
    for part in np.array_split(stored, -(-len(stored) // EXAMPLES_AT_ONCE)):
        prepared = prepare(part)
        float_classes.append(classifier.net.predict(prepared).argmax(axis=1))
        integer_classes.append(net.scores(net.coding.values(part, prepared)).argmax(axis=1))
    labels = np.array(net.labels)
    before, after = (labels[np.concatenate(c)] for c in (float_classes, integer_classes))

    def accuracy(predicted: Array) -> float | None:
        are_known = np.isin(data.labels, labels).all()
        return float(np.mean(predicted == data.labels)) if are_known else None

    agreement = float(np.mean(before == after))
    report = Report(net, len(data), agreement, accuracy(before), accuracy(after))
    spread = np.linspace(0, len(data) - 1, min(len(data), TEST_VECTORS)).astype(int)
    chosen = stored[np.argsort(after, kind="stable")[spread]]
    return report, net.coding.values(chosen, prepare(chosen))


def _test_vectors(net: IntegerNet, values: Array) -> dict[str, str]:
    """Input for `main.c`, and what it must print for it under --scores."""

    def line(numbers: Array) -> str:
        return ",".join(map(str, numbers.ravel().tolist())) + "\n"

    outputs = (f"{net.labels[scores.argmax()]}\t{line(scores)}" for scores in net.scores(values))
    return {"test_inputs.txt": "".join(map(line, values)), "test_outputs.txt": "".join(outputs)}
