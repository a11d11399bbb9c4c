"""The primes lab in figures and words."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from numerink.labs import primes as lab
from numerink.labs import style
from numerink.labs.primes import Results
from numerink.labs.report import Block, Illustration, Paragraph, Table, WriteUp
from numerink.labs.style import figure
from numerink.labs.write_ups.losses import loss_curves
from numerink.labs.write_ups.wording import descent, described, listed, neurons


@figure(height=2.1)
def training(canvas: Figure, results: Results) -> None:
    """Draw the loss and the accuracy by epoch, and each digit's share of mistakes."""
    curves, accuracy, digits = canvas.subplots(1, 3)
    loss_curves(curves, results.history)
    curves.set_title("Loss")
    scores = [(e.number, e.validation.accuracy) for e in results.history if e.validation]
    accuracy.plot(*zip(*scores, strict=True), color=style.ORANGE)
    accuracy.set(title="Validation accuracy", xlabel="epoch")
    accuracy.locator_params(axis="x", integer=True)

    by_digit = results.accuracy_by_digit
    colours = [style.BLUE if digit in lab.PRIMES else style.GREY for digit in by_digit]
    digits.bar(list(by_digit), [1 - right for right in by_digit.values()], color=colours)
    digits.set(title="Wrong in the test", xlabel="digit (primes in blue)", ylim=(0, None))
    for axes in (accuracy, digits):
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))


@figure(height=0.75)
def mistakes(canvas: Figure, results: Results) -> None:
    """Draw the test pictures that the network got most wrong."""
    worst = results.worst_mistakes
    pictures = np.array([mistake.picture for mistake in worst])
    titles = [f"{mistake.digit}: {mistake.output:.2f}" for mistake in worst]
    style.gallery(canvas.subplots(1, lab.MISTAKES_KEPT), pictures, titles, cmap="gray_r")


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    confusion = [["Test pictures", *(f"Called {answer}" for answer in lab.ANSWERS)]] + [
        [answer, *(f"{count:,}" for count in row)]
        for answer, row in zip(lab.ANSWERS, results.test.confusion, strict=True)
    ]
    blocks: list[Block] = [
        Paragraph("Method", _on_method(results)),
        Paragraph("Result", _on_result(results)),
        Table(confusion),
        Illustration(
            training(results), "Training, and the share of each digit that ends up wrong."
        ),
    ]
    if results.worst_mistakes:
        caption = "The worst mistakes: each picture's digit and the output, where 1 means prime."
        blocks += [
            Paragraph("Mistakes", _on_mistakes(results)),
            Illustration(mistakes(results), caption),
        ]
    summary = f"test accuracy {results.test.accuracy:.2%}, loss {results.test_loss:.4f}"
    return WriteUp("Prime digits with PrimeNet", summary, blocks)


def _on_method(results: Results) -> str:
    distorted = " As the pictures are few, each epoch sees them freshly distorted."
    return (
        f"{described(results.data)} They are framed like MNIST's, with ink from 0 to 1. "
        f"The target is 1 for {listed(lab.PRIMES)}, and 0 for the others, 0 and 1 included. "
        f"PrimeNet has 784 inputs, {neurons(results.settings)} and a sigmoid output, which means "
        f"prime above 0.5. {descent(results.settings)} Of the training pictures, "
        f"{results.validation_count:,} are kept aside for validation."
        f"{distorted if results.distorted else ''}"
    )


def _on_result(results: Results) -> str:
    last, confusion = results.history[-1], results.test.confusion
    assert last.validation
    return (
        f"After the last epoch the loss is {last.loss:.4f} in training and "
        f"{last.validation.loss:.4f} in validation, where {last.validation.accuracy:.2%} are "
        f"right. On the test part, used only then, the loss is {results.test_loss:.4f} and the "
        f"accuracy {results.test.accuracy:.2%}. Always giving the commoner answer would score "
        f"{confusion.sum(axis=1).max() / confusion.sum():.1%}."
    )


def _on_mistakes(results: Results) -> str:
    ranked = sorted(results.accuracy_by_digit.items(), key=lambda entry: entry[1])
    worst = listed(f"{digit} ({1 - right:.1%})" for digit, right in ranked[:3] if right < 1)
    return (
        f"The answer is most often wrong for {worst}. The network never names the digit: it has "
        "to gather unlike shapes into one class, which is the work of its hidden layer."
    )
