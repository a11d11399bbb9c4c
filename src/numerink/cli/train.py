"""The command that trains a classifier or a regressor."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from numerink.cli.evaluate import summary
from numerink.cli.messages import follow_training, say
from numerink.errors import InputError

if TYPE_CHECKING:
    from numerink.digits import Training
    from numerink.files.datasets import Splits


class TaskName(StrEnum):
    classification = "classification"
    regression = "regression"


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    data: Annotated[
        str, typer.Argument(help="A data set's file or folder, 'mnist' or 'sample'.")
    ] = "sample",
    net: Annotated[
        str | None,
        typer.Option(help="'cnn', 'tiny' for microcontrollers, or widths like 784-16-16-10."),
    ] = None,
    task: Annotated[
        TaskName | None, typer.Option(help="Whether the labels are classes or quantities.")
    ] = None,
    target: Annotated[
        str, typer.Option(help="The CSV column to predict: its heading, or its number from 1.")
    ] = "",
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the data.")] = None,
    learning_rate: Annotated[
        float | None, typer.Option(min=1e-12, help="The peak of the schedule.")
    ] = None,
    augment: Annotated[
        bool, typer.Option("--augment", help="Distort the pictures afresh in every epoch.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same weights.")] = 0,
) -> None:
    """Train a classifier or a regressor. After Ctrl-C, the same command goes on."""
    from numerink.digits import Task, prepare_training
    from numerink.files.atomic import claiming
    from numerink.files.datasets import load_data
    from numerink.files.labelled import has_labels
    from numerink.files.models import check_model_output

    check_model_output(output, Path(data))
    checkpoint = output.with_name(output.name + ".checkpoint")
    check_model_output(checkpoint)
    if has_labels(data):
        raise InputError("labels.tsv is for the reader; use `numerink teach`", data)
    splits = load_data(data, target, numeric=task is TaskName.regression)
    if target and splits.train.target != target.strip().lower():
        raise InputError(f"there is no column {target!r}; name one of a CSV file's", data)
    training = prepare_training(
        splits.train, net, task=Task(task) if task else None, epochs=epochs,
        learning_rate=learning_rate, augment=augment, seed=seed,
    )  # fmt: skip
    with claiming(output):
        _announce(training)
        follow_training(training.run(checkpoint), training.plan.epochs)
        training.predictor.save(output)
        checkpoint.unlink()
    say(f"Saved {output}.")
    _report(training, splits)


def _announce(training: "Training") -> None:
    predictor = training.predictor
    kind, weights = type(predictor).__name__.lower(), predictor.net.count_weights()
    aim = f", to predict column {predictor.target!r}" if predictor.target else ""
    say(f"Training a {kind} of {weights:,} weights on {len(training.examples):,} examples{aim}.")


def _report(training: "Training", splits: "Splits") -> None:
    import numpy as np

    from numerink.digits import Regressor, evaluate

    predictor, held, data = training.predictor, training.held_out, splits.train
    if splits.test:
        print("test", summary(evaluate(predictor, splits.test)))
    elif isinstance(predictor, Regressor) and len(held):  # Its losses are in standardised units.
        inputs = [data.inputs[place] for place in held]
        examples = np.array(inputs) if isinstance(data.inputs, np.ndarray) else inputs
        validation = replace(data, inputs=examples, labels=data.labels[held])
        print("validation", summary(evaluate(predictor, validation)))
