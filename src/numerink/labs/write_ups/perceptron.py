"""The perceptron lab in figures and words."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from numerink.labs import style
from numerink.labs.perceptron import Results, Spread
from numerink.labs.report import Illustration, Paragraph, WriteUp
from numerink.labs.style import figure, short
from numerink.labs.write_ups.wording import (
    accuracy_table,
    commonest_mistake,
    described,
    hardest,
    listed,
)


@figure(height=2.1)
def convergence(canvas: Figure, results: Results) -> None:
    """Draw every run's mistakes by epoch, and the first run's confusion matrices."""
    curves, *tables = canvas.subplots(1, 3, width_ratios=[0.7, 1, 1])
    first = results.runs[0]
    for run in reversed(results.runs):
        colour, width = (style.BLUE, 1.3) if run is first else (style.GREY, 0.7)
        epochs = range(1, len(run.mistakes) + 1)
        curves.plot(epochs, run.mistakes, color=colour, linewidth=width, marker=".", markevery=[-1])
    curves.set(title="Convergence", xlabel="epoch", ylabel="training pictures wrong")
    curves.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    parts = {"Training": first.scores.train, "Test": first.scores.test}
    for axes, (name, scores) in zip(tables, parts.items(), strict=True):
        title = f"{name} part: {scores.accuracy:.1%} right"
        style.confusion_table(axes, scores.confusion, results.data.labels, title)


@figure(height=0.85)
def weights(canvas: Figure, results: Results) -> None:
    """Draw each class's weights as a picture."""
    labels = results.data.labels
    pictures = results.runs[0].weights[:-1].T.reshape(-1, *results.data.shape)
    reach = np.quantile(np.abs(pictures), 0.995)
    rows = -(-len(labels) // 13)
    panels = canvas.subplots(rows, -(-len(labels) // rows)).ravel()
    names = [short(label) for label in labels]
    style.gallery(panels, pictures, names, cmap="RdBu", vmin=-reach, vmax=reach)


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    rows, columns = results.weights_shape
    train, test = _percent(results.train_accuracy), _percent(results.test_accuracy)
    first = results.runs[0].scores.test
    own_row = [f"perceptron, {len(results.runs)} runs", train, test, f"first run: {hardest(first)}"]
    return WriteUp(
        "The multi-class perceptron",
        f"accuracy over {len(results.runs)} runs: train {train}, test {test}",
        [
            Paragraph(
                "Method",
                f"{described(results.data)} With a 1 appended to each picture, the whole network "
                f"is one {rows}×{columns} matrix whose last row holds the biases, and the largest "
                "score wins. From small random weights, each epoch visits the pictures in a new "
                "order. A mistaken picture is added to its own class's column and taken from the "
                "winner's.",
            ),
            Paragraph("Training", _on_training(results)),
            Illustration(
                convergence(results),
                "Mistakes after each epoch in every run, the first in blue, and the first run's "
                "confusion matrices.",
            ),
            Illustration(
                weights(results),
                "The first run's weights. A high pixel value counts for the class where they are "
                "blue, and against it where red.",
            ),
            Paragraph("Comparison", _on_comparison(results)),
            accuracy_table(results.distance_methods, own_row),
        ],
    )


def _percent(spread: Spread) -> str:
    return f"{spread.mean:.2%} ± {100 * spread.deviation:.2f}"


def _on_training(results: Results) -> str:
    runs, epochs = len(results.runs), results.epochs
    separated = sum(run.separated for run in results.runs)
    if separated:
        share = f"All {runs}" if separated == runs else f"{separated} of {runs}"
        outcome = f"{share} runs reach 100% on the training part, so it is linearly separable."
    else:
        fewest = min(min(run.mistakes) for run in results.runs)
        outcome = (
            f"None of {runs} runs separates the training part (the fewest mistakes are "
            f"{fewest:,}), so it may not be linearly separable. Each stops when its mistakes no "
            "longer fall, and keeps its best weights."
        )
    tests = [run.scores.test.accuracy for run in results.runs]
    mistake = commonest_mistake(results.runs[0].scores.test, results.data.labels)
    return (
        f"{outcome} A run lasts {epochs.mean:.0f} ± {epochs.deviation:.0f} epochs (mean ± standard "
        f"deviation), and test accuracy ranges from {min(tests):.1%} to {max(tests):.1%}. "
        f"The first run {mistake}."
    )


def _on_comparison(results: Results) -> str:
    own = results.test_accuracy
    standings: dict[str, list[str]] = {"above": [], "level with": [], "below": []}
    for name, scores in results.distance_methods.items():
        lead = own.mean - scores.test.accuracy
        standing = "level with" if abs(lead) <= own.deviation else "above" if lead > 0 else "below"
        standings[standing].append(f"{name} ({scores.test.accuracy:.1%})")
    places = ", and ".join(f"{word} {listed(names)}" for word, names in standings.items() if names)
    text = f"At {own.mean:.1%} in the test, the perceptron is {places}."
    drop = results.train_accuracy.mean - own.mean
    if drop > own.deviation:
        text += (
            f" It is {100 * drop:.1f} points worse there than in training: the rule asks only that "
            "training pictures fall on the right side of a boundary, however narrowly."
        )
    return text
