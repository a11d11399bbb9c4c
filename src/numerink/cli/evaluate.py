"""The command that scores a model, and how it prints each kind of result."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.messages import figures

if TYPE_CHECKING:
    from numerink.digits import Evaluation, RegressionEvaluation
    from numerink.reader.evaluation import ReaderEvaluation


class Format(StrEnum):
    text = "text"
    json = "json"


def evaluate(
    data: Annotated[str, typer.Argument(help="A data set's file or folder, 'mnist' or 'sample'.")],
    model: Annotated[
        Path | None, typer.Option(help="A model or text weights, in place of the shipped one.")
    ] = None,
    format: Annotated[Format, typer.Option(help="How to print the result.")] = Format.text,
) -> None:
    """Score a model on a data set's test part, or the reader on a folder with labels.tsv."""
    from numerink import digits
    from numerink.files.labelled import LABELS, has_labels

    data = str(Path(data).parent) if Path(data).name == LABELS else data
    result = _score_reader(data, model) if has_labels(data) else _score_predictor(data, model)
    if format is Format.json:
        print(json.dumps(asdict(result)))
    elif isinstance(result, digits.Evaluation):
        _print_classifier_result(result)
    elif isinstance(result, digits.RegressionEvaluation):
        _print_regressor_result(result)
    else:
        _print_reader_result(result)


def _score_predictor(data: str, model: Path | None) -> "Evaluation | RegressionEvaluation":
    from numerink import digits

    predictor = digits.load_predictor(model)
    splits = digits.load_data_for(predictor, data)
    return digits.evaluate(predictor, splits.test or splits.train)


def _score_reader(folder: str, model: Path | None) -> "ReaderEvaluation":
    from numerink.files.labelled import read_labels
    from numerink.reader.evaluation import evaluate_reader
    from numerink.reader.model import load_reader
    from numerink.reader.pages import PageReader

    return evaluate_reader(PageReader(load_reader(model)), read_labels(folder))


def _print_reader_result(result: "ReaderEvaluation") -> None:
    print(f"accuracy {result.accuracy:.1%} on {result.count:,} pictures")
    print(f"accepted {result.accepted:.1%}, of which {result.wrong_among_accepted:.1%} are wrong")
    print("\nconfidence from  accepted  wrong among those")
    for cut in result.cuts:
        print(f"{cut.threshold:15.2f}{cut.accepted:10.1%}{cut.wrong_among_accepted:19.1%}")
    if result.worst_mistakes:
        print("\nWorst mistakes:")
    for mistake in result.worst_mistakes:
        misreading = f"{mistake.label!r} read as {mistake.read!r}"
        print(f"  {mistake.file}: {misreading} ({mistake.confidence:.1%})")


def summary(result: "Evaluation | RegressionEvaluation") -> str:
    """Say in one line how well a model did."""
    from numerink.digits import Evaluation

    if isinstance(result, Evaluation):
        return f"accuracy {result.accuracy:.2%} on {result.count:,} examples"
    r2 = ", ".join("undefined" if share is None else f"{share:.3f}" for share in result.r2)
    errors = f"RMSE {figures(result.rmse)}; mean absolute error {figures(result.mae)}"
    return f"{errors}; R² {r2} on {result.count:,} examples"


def _print_regressor_result(result: "RegressionEvaluation") -> None:
    print(summary(result))
    print("\nWorst mistakes:")
    for mistake in result.worst_mistakes:
        target, predicted = figures(mistake.target, 7), figures(mistake.predicted, 7)
        print(f"  example {mistake.example}: {target} taken for {predicted}")


def _print_classifier_result(result: "Evaluation") -> None:
    print(summary(result))
    print("\nTrue labels down, predicted labels across:")
    rows = [["", *result.labels]]
    rows += [
        [label, *map(str, row)] for label, row in zip(result.labels, result.confusion, strict=True)
    ]
    width = 1 + max(len(cell) for row in rows for cell in row)
    for row in rows:
        print("".join(cell.rjust(width) for cell in row))
    if result.worst_mistakes:
        print("\nWorst mistakes:")
    for mistake in result.worst_mistakes:
        print(
            f"  example {mistake.example}: {mistake.label} taken for {mistake.predicted} "
            f"({mistake.probability:.1%})"
        )
