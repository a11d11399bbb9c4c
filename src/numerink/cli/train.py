from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import follow_training, say
from numerink.errors import InputError


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    data: Annotated[
        str, typer.Argument(help="A data set's file or folder, 'mnist' or 'sample'.")
    ] = "sample",
    net: Annotated[
        str | None,
        typer.Option(help="'cnn', 'tiny' for microcontrollers, or widths like 784-16-16-10."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the data.")] = None,
    learning_rate: Annotated[
        float | None, typer.Option(min=1e-12, help="The peak of the schedule.")
    ] = None,
    augment: Annotated[
        bool, typer.Option("--augment", help="Distort the pictures afresh in every epoch.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same weights.")] = 0,
) -> None:
    """Train a classifier. After Ctrl-C, the same command goes on from the last epoch."""
    from numerink.digits import evaluate, prepare_training
    from numerink.files.datasets import load_data
    from numerink.files.labelled import has_labels
    from numerink.files.models import check_model_output
    from numerink.nn.kernels import compiled_twin

    check_model_output(output, Path(data))
    checkpoint = output.with_name(output.name + ".checkpoint")
    check_model_output(checkpoint)
    if has_labels(data):
        raise InputError("labels.tsv is for the reader; use `numerink teach`", data)
    splits = load_data(data)
    training = prepare_training(
        splits.train, net, epochs=epochs, learning_rate=learning_rate, augment=augment, seed=seed
    )
    classifier = training.classifier
    weights = classifier.net.count_weights()
    say(f"Training {weights:,} weights on {len(training.examples):,} examples.")
    follow_training(training.run(checkpoint), training.plan.epochs)
    classifier.save(output)
    checkpoint.unlink()
    say(f"Saved {output}.")
    if splits.test:
        result = evaluate(replace(classifier, net=compiled_twin(classifier.net)), splits.test)
        print(f"test accuracy {result.accuracy:.2%} on {result.count:,} examples")
