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


def lab(
    name: Annotated[Name, typer.Argument(help="The experiment to run.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to write to.")],
    data: Annotated[
        str | None,
        typer.Option(help="A data set, 'mnist', a truth table's folder, or a folder of those."),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, help="The same seed gives the same results.")
    ] = 0,
    hidden: Annotated[
        int | None, typer.Option(min=1, max=256, help="Hidden neurons in the momentum lab.")
    ] = None,
) -> None:
    """Run a classic experiment, and write its results, figures and report."""
    if hidden and name not in (Name.momentum, Name.all):
        raise typer.BadParameter("only the momentum lab takes it", param_hint="--hidden")
    if out.is_file():
        raise InputError("this is a file; name a folder to write to", out)
    from numerink.labs.running import Options, run_all, run_lab

    options = Options(seed, hidden, follow_training)
    if name is Name.all:
        for finished, write_up in run_all(out, data, options):
            print(f"{finished}: {write_up.summary}", flush=True)
    else:
        print(run_lab(name, out, data, options).summary)
