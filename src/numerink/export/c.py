"""A folder of C files for a model, with what they cost in memory and in accuracy."""

from pathlib import Path

from numerink.digits import Predictor, Regressor
from numerink.digits.preparation import RowInput
from numerink.errors import InputError
from numerink.export.c_source import SIGNATURE, c_sources, check_name
from numerink.export.coding import RowCoding
from numerink.export.integer import IntegerNet
from numerink.export.measuring import RegressionReport, Report, measure
from numerink.export.quantising import quantise
from numerink.files.atomic import check_output, replacing
from numerink.files.datasets import Splits, load_data
from numerink.files.opening import StrPath
from numerink.nn import Array

MAX_WEIGHTS = 16_000_000
MAX_WORK_BYTES = 512 * 1024  # It lies on the stack, of which Windows gives a program 1 MB.


def export_c(
    predictor: Predictor, folder: StrPath, data: Splits | None = None, name: str = "model"
) -> Report | RegressionReport:
    """Write NAME.c, NAME.h, main.c and test vectors.

    The training part of `data` calibrates, and its test part, if it has one, measures. The default
    is the built-in sample.
    """
    check_name(name)
    if predictor.net.count_weights() > MAX_WEIGHTS:
        raise InputError(f"C takes up to {MAX_WEIGHTS:,} weights; export this model to ONNX")
    if data is None and isinstance(predictor.preparation, RowInput):
        raise InputError(
            "a model for rows of numbers needs examples to find each column's range; "
            "give its training data with --data"
        )
    if data is None and isinstance(predictor, Regressor):
        raise InputError("a regressor is calibrated on its own examples; give them with --data")
    data = data or load_data("sample")
    net = quantise(predictor, data.train)
    if net.work_bytes > MAX_WORK_BYTES:
        raise InputError(
            f"the layers need {net.work_bytes:,} bytes of stack and the limit is "
            f"{MAX_WORK_BYTES:,}; use smaller pictures, or export to ONNX"
        )
    sources = c_sources(net, name)
    for file in sources:
        _check_replaceable(Path(folder, file))
    report, vectors = measure(predictor, net, data)
    for file, text in (sources | _test_vectors(net, vectors)).items():
        with replacing(Path(folder, file)) as temporary:
            temporary.write_text(text, encoding="utf-8", newline="\n")
    return report


def _check_replaceable(path: Path) -> None:
    """Refuse a file that we did not write: a firmware project may have a main.c of its own."""
    if path.parent.is_file():
        raise InputError("this is a file; name a folder for the C files", path.parent)
    check_output(path)
    if path.exists() and SIGNATURE.encode() not in path.read_bytes():
        raise InputError("numerink did not write this file; move it, or use another folder", path)


def _test_vectors(net: IntegerNet, values: Array) -> dict[str, str]:
    """Write input for `main.c`, and what it must print for it under --scores."""

    def line(numbers: Array) -> str:
        return ",".join(map(str, numbers.ravel().tolist())) + "\n"

    def output(example: Array, scores: Array) -> str:
        is_doubtful = isinstance(net.coding, RowCoding) and net.coding.is_beyond(example)
        return f"{net.answer(scores)}{'?' * is_doubtful}\t{line(scores)}"

    outputs = map(output, values, net.scores(values))
    return {"test_inputs.txt": "".join(map(line, values)), "test_outputs.txt": "".join(outputs)}
