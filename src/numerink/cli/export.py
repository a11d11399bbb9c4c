"""The command that exports a model, and the report that it prints for C."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.messages import figures, say
from numerink.errors import InputError

if TYPE_CHECKING:
    from numerink.export import RegressionReport, Report

PAGE_KINDS = "reader", "detector"
POOR_AGREEMENT = 0.98
UNMEASURED = "not given, as the model may have learnt these examples; use --data with a test part"


class Target(StrEnum):
    c = "c"
    onnx = "onnx"
    text = "text"


def export(
    model: Annotated[
        str, typer.Argument(help="A model or text weights; or 'digits', 'detector' or 'reader'.")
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
    from numerink.digits import classifier, load_predictor
    from numerink.export import export_text
    from numerink.files.atomic import check_output
    from numerink.reader import detector
    from numerink.reader import model as reader

    if to is not Target.c and (data, name) != (None, None):
        raise typer.BadParameter("--data and --name go with --to c")
    shipped = {"digits": classifier, "detector": detector, "reader": reader}
    path = shipped[model].SHIPPED if model in shipped else Path(model)
    if to is not Target.c:
        check_output(output, path)
    if to is not Target.onnx and (kind := _kind_of(path)) in PAGE_KINDS:
        raise InputError(f"{to} cannot hold this model; export the {kind} with --to onnx", model)

    if to is Target.c:
        _export_c(path, output, data, "model" if name is None else name)
    elif to is Target.onnx:
        _export_onnx(path, output)
    else:
        export_text(load_predictor(path), output)
    say(f"Saved {output}.")


def _kind_of(path: Path) -> str | None:
    from numerink.files.models import is_tensor_file, load_model

    return load_model(path).kind if path.is_file() and is_tensor_file(path) else None


def _export_onnx(path: Path, output: Path) -> None:
    from numerink.digits import load_predictor
    from numerink.export.onnx import export_onnx
    from numerink.files.models import load_model, understanding
    from numerink.reader.model import load_reader

    kind = _kind_of(path)
    if kind == "reader":
        load_reader(path)  # Refuses a file that only claims to be one.
    with understanding(path):
        export_onnx(load_model(path) if kind in PAGE_KINDS else load_predictor(path), output)


def _export_c(path: Path, folder: Path, data: str | None, name: str) -> None:
    from numerink.digits import load_data_for, load_predictor
    from numerink.export import Report, export_c

    predictor = load_predictor(path)
    report = export_c(predictor, folder, load_data_for(predictor, data) if data else None, name)
    net, examples = report.net, f"{report.examples:,} examples of {data or 'the sample'}"
    print(f"flash     {net.weight_bytes:,} bytes of weights, beside the code")
    print(f"RAM       {net.ram_bytes:,} bytes with the input and the scores, beside call frames")
    if isinstance(report, Report):
        _print_accuracy(report, examples)
    else:
        _print_errors(report, examples)


def _print_accuracy(report: "Report", examples: str) -> None:
    if report.float_accuracy is not None:
        print(f"accuracy  {report.float_accuracy:.2%} float, {report.integer_accuracy:.2%} integer")
    elif report.suits_model:
        print(f"accuracy  {UNMEASURED}")
    print(f"agreement {report.agreement:.2%} on {examples}")
    if not report.suits_model:
        say("These examples do not seem to be the model's kind; calibrate on its own with --data.")
    elif report.agreement < POOR_AGREEMENT:
        say("Many answers changed. Calibrate with --data like the model's own, without outliers.")


def _print_errors(report: "RegressionReport", examples: str) -> None:
    if report.float_rmse and report.integer_rmse:
        floats, integers = figures(report.float_rmse), figures(report.integer_rmse)
        print(f"RMSE      {floats} float; {integers} integer")
    else:
        print(f"RMSE      {UNMEASURED}")
    print(f"rounding  moves an estimate by {figures(report.difference)} (RMS), on {examples}")
