"""The command that runs a lab."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from numerink.cli.messages import follow_training
from numerink.errors import InputError


class Name(StrEnum):
    distances = "distances"
    perceptron = "perceptron"
    xor = "xor"
    momentum = "momentum"
    regression = "regression"
    primes = "primes"
    all = "all"


class Activation(StrEnum):
    sigmoid = "sigmoid"
    tanh = "tanh"
    relu = "relu"


def lab(
    name: Annotated[Name, typer.Argument(help="The experiment to run.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write to.")],
    data: Annotated[
        str | None,
        typer.Option(help="A data set, 'mnist', a truth table's folder, or a folder of those."),
    ] = None,
    author: Annotated[str, typer.Option(help="A line of names under the report's title.")] = "",
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same results.")
    ] = 0,
    rate: Annotated[float | None, typer.Option(help="The learning rate.")] = None,
    momentum: Annotated[
        float | None, typer.Option(help="The share of its last change that a weight repeats.")
    ] = None,
    activation: Annotated[
        Activation | None, typer.Option(case_sensitive=False, help="The neurons' curve.")
    ] = None,
    hidden: Annotated[int | None, typer.Option(min=1, max=256, help="Hidden neurons.")] = None,
    epochs: Annotated[
        int | None, typer.Option(min=1, max=20_000, help="Passes over the training data.")
    ] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, help="Examples in each step.")] = None,
) -> None:
    """Run a classic experiment, and write its results, figures and report."""
    if rate is not None and not 0 < rate <= 1000:
        raise typer.BadParameter("give a number above 0, up to 1000", param_hint="--rate")
    if momentum is not None and not 0 <= momentum < 1:
        raise typer.BadParameter("give a number from 0 to below 1", param_hint="--momentum")
    if out.is_file():
        raise InputError("this is a file; name a folder to write to", out)
    from numerink.labs.running import LABS, Options, run_all, run_lab, varied_by

    options = Options(
        seed, hidden, follow_training, author, rate, momentum, activation, epochs, batch_size
    )
    for option in options.varied().keys() - varied_by(name):
        takers = ", ".join(other for other in LABS if option in varied_by(other))
        hint = f"--{option.replace('_', '-')}"
        raise typer.BadParameter(f"only these labs take it: {takers}", param_hint=hint)
    if name is Name.all:
        for finished, write_up in run_all(out, data, options):
            print(f"{finished}: {write_up.summary}", flush=True)
    else:
        print(run_lab(name, out, data, options).summary)
