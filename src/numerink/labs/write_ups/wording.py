"""Phrases and a table that several write-ups use."""

from collections.abc import Iterable

from numerink.labs.digit_data import Digits
from numerink.labs.report import Table
from numerink.labs.scoring import Scored, TrainAndTest
from numerink.labs.sgd import Settings
from numerink.labs.style import short


def listed(items: Iterable[str]) -> str:
    """Join items as in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def leaders(scores: dict[str, float]) -> str:
    """Name whoever has the highest score."""
    return listed(name for name, score in scores.items() if score == max(scores.values()))


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 epoch" and "2 epochs"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def described(data: Digits) -> str:
    """Say what the data is, in a sentence."""
    origin = ", held out at random as none were given" if data.test_is_held_out else ""
    return (
        f"The data is {data.name}: {data.shape[0]}×{data.shape[1]} pictures in "
        f"{len(data.labels)} classes, {data.train_count:,} for training and "
        f"{data.test_count:,} for testing{origin}."
    )


def neurons(settings: Settings) -> str:
    """Name the hidden layer, as in "5 sigmoid neurons"."""
    return counted(settings.hidden, f"{settings.activation.replace('relu', 'ReLU')} neuron")


def descent(settings: Settings) -> str:
    """Say how the network was trained, in a sentence."""
    rate = (
        f"that falls from {settings.rate:g} to 0"
        if settings.is_rate_falling
        else f"of {settings.rate:g}"
    )
    return (
        f"Training is {counted(settings.epochs, 'epoch')} of plain stochastic gradient descent on "
        f"the L2 loss, in batches of {settings.batch_size:,}, at a rate {rate}."
    )


def hardest(scores: Scored) -> str:
    """Name the classes with the most mistakes, each with its accuracy."""
    worst = [f"{short(label)} ({right:.0%})" for label, right in scores.hardest[:3] if right < 1]
    return ", ".join(worst) or "none"


def accuracy_table(classifiers: dict[str, TrainAndTest], *first_rows: list[str]) -> Table:
    """Tabulate each classifier's accuracies and hardest classes, after any `first_rows`."""
    rows = [
        [name, f"{scores.train.accuracy:.2%}", f"{scores.test.accuracy:.2%}", hardest(scores.test)]
        for name, scores in classifiers.items()
    ]
    header = ["Classifier", "Train", "Test", "Hardest classes in the test"]
    return Table([header, *first_rows, *rows])


def commonest_mistake(scores: Scored, labels: list[str]) -> str:
    """Say what a classifier most often gets wrong, in words that follow its name."""
    mistakes = scores.confusion.copy()
    mistakes.flat[:: len(labels) + 1] = 0
    if not mistakes.any():
        return "makes no mistake"
    true, predicted = (short(labels[i]) for i in divmod(mistakes.argmax(), len(labels)))
    return f"most often reads {true} as {predicted} ({counted(mistakes.max(), 'time')})"
