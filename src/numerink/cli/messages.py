"""What a command tells the person beside its results: all of it goes to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numerink.nn import Epoch, Progress

LINES_PER_TRAINING = 30


def say(message: str) -> None:
    """Print a message to standard error."""
    print(message, file=sys.stderr, flush=True)


def complain(problem: object) -> None:
    """Print an error under the program's name."""
    say(f"numerink: {problem}")


def figures(values: Iterable[float], significant: int = 4) -> str:
    """Write numbers of any size for a person, without exponents."""
    from decimal import Decimal

    return ", ".join(f"{Decimal(f'{value:.{significant}g}'):f}" for value in values)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Give a function of (done, total) that moves a bar, which only a terminal shows."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def follow_training(run: Iterable["Progress"], epochs: int) -> tuple["Epoch", ...]:
    """Run a training to its end, with a bar and a line for each epoch or few."""
    history: tuple[Epoch, ...] = ()
    every = -(-epochs // LINES_PER_TRAINING)
    with progress_bar("Training") as advance:
        for count, progress in enumerate(run):
            advance(progress.steps_taken, progress.steps_planned)
            if count == 0 and progress.history:
                say(f"Going on from the checkpoint of epoch {len(progress.history)}.")
            elif (
                len(progress.history) > len(history)
                and not (epochs - len(progress.history)) % every
            ):
                say(_describe(progress.history[-1], epochs))
            history = progress.history
    return history


def _describe(epoch: "Epoch", epochs: int) -> str:
    line = f"epoch {epoch.number}/{epochs}: loss {epoch.loss:.4f}"
    if epoch.validation:
        line += f", validation loss {epoch.validation.loss:.4f}"
    if epoch.validation and epoch.validation.accuracy is not None:
        line += f", accuracy {epoch.validation.accuracy:.2%}"
    return line
