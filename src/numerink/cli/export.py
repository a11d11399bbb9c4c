from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import say
from numerink.errors import InputError
from numerink.files.atomic import check_output

POOR_ACCURACY = 0.5
POOR_AGREEMENT = 0.98


class Target(StrEnum):
    c = "c"
    onnx = "onnx"
    text = "text"


def export(
    model: Annotated[
        str, typer.Argument(help="A model or text weights; 'digits' or 'reader' for a shipped one.")
    ],
    to: Annotated[Target, typer.Option(help="Integer C, an ONNX graph or #w/#b text.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write or, for C, the folder.")
    ],
    data: Annotated[
        str | None,
        typer.Option(help="For C: a data set to calibrate and measure on.", show_default="sample"),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="For C: the files' name and prefix.", show_default="model")
    ] = None,
) -> None:
    """Hand a trained network to a runtime without Python."""
    from numerink.digits import classifier, load_classifier
    from numerink.export import export_text
    from numerink.reader import model as reader

    if to is not Target.c and (data, name) != (None, None):
        raise typer.BadParameter("--data and --name go with --to c")
    path = {"digits": classifier.SHIPPED, "reader": reader.SHIPPED}.get(model, Path(model))
    if to is not Target.c:
        check_output(output, path)
    if to is not Target.onnx and _is_reader(path):
        raise InputError(f"only classifiers go to {to}; export the reader with --to onnx", model)

    if to is Target.c:
        _export_c(path, output, data, "model" if name is None else name)
    elif to is Target.onnx:
        _export_onnx(path, output)
    else:
        export_text(load_classifier(path), output)
    say(f"Saved {output}.")


def _is_reader(path: Path) -> bool:
    from numerink.files.models import is_tensor_file, load_model

    return path.is_file() and is_tensor_file(path) and load_model(path).kind == "reader"


def _export_onnx(path: Path, output: Path) -> None:
    from numerink.digits import load_classifier
    from numerink.export.onnx import export_onnx
    from numerink.files.models import load_model
    from numerink.reader.model import load_reader

    if _is_reader(path):
        load_reader(path)  # Refuses a file that only claims to be one.
        export_onnx(load_model(path), output)
    else:
        export_onnx(load_classifier(path), output)


def _export_c(path: Path, folder: Path, data: str | None, name: str) -> None:
    from numerink.digits import load_classifier
    from numerink.export import export_c
    from numerink.files.datasets import load_data

    report = export_c(load_classifier(path), folder, load_data(data) if data else None, name)
    net, examples = report.net, f"{report.examples:,} examples of {data or 'the sample'}"
    print(f"flash     {net.weight_bytes:,} bytes of weights, beside the code")
    print(f"RAM       {net.ram_bytes:,} bytes with the input and the scores, beside call frames")
    if report.float_accuracy is not None:
        print(f"accuracy  {report.float_accuracy:.2%} float, {report.integer_accuracy:.2%} integer")
    print(f"agreement {report.agreement:.2%} on {examples}")
    if report.float_accuracy is None or report.float_accuracy < POOR_ACCURACY:
        say("These examples do not seem to be the model's kind; calibrate on its own with --data.")
    elif report.agreement < POOR_AGREEMENT:
        say("Many answers changed. Calibrate with --data like the model's own, without outliers.")
