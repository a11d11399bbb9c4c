import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from numerink.digits import Evaluation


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
    """Score a model on labelled data: its test part if it has one, or else all of it."""
    from numerink import digits
    from numerink.files.datasets import load_data

    classifier = digits.load_classifier(model)
    splits = load_data(data)
    result = digits.evaluate(classifier, splits.test or splits.train)
    if format is Format.json:
        print(json.dumps(asdict(result)))
    else:
        _print_classifier_result(result)


def _print_classifier_result(result: "Evaluation") -> None:
    print(f"accuracy {result.accuracy:.2%} on {result.count:,} examples")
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
