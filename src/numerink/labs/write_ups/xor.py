"""The XOR lab in figures and words."""

from statistics import mean, median
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import sem

from numerink.basics.xor import PATTERNS, xor_net
from numerink.labs import style
from numerink.labs import xor as lab
from numerink.labs.report import Illustration, Paragraph, Table, WriteUp
from numerink.labs.style import figure
from numerink.labs.write_ups.wording import counted, listed
from numerink.labs.xor import Results, Setting

SMALLEST_SHOWN = 1e-6  # ReLU's error can fall to the limit of the arithmetic.
EXPLANATION = (
    "The curves differ in slope: the sigmoid's is at most ¼ and that of tanh 1, so one rate takes "
    "far larger steps with tanh. Both flatten under large weights. A ReLU has no slope where it "
    "is off, so a node that is off for all four patterns never recovers, and this network has "
    "none to spare."
)


@figure(height=1.85)
def descent(canvas: Figure, results: Results) -> None:
    """Draw each start's error, and the best one's mistakes and decision surface."""
    errors, counts, surface = canvas.subplots(1, 3, width_ratios=[1.2, 1.2, 1])
    for other in results.descents:
        errors.plot(other.mse, color=style.GREY, linewidth=0.7)
    example = results.example
    errors.plot(example.mse, color=style.BLUE)
    style.log_y(errors)
    errors.set_ylim(bottom=max(errors.get_ylim()[0], SMALLEST_SHOWN))
    errors.set(title="Mean squared error", xlabel="step")
    counts.plot(example.misclassified, color=style.BLUE, drawstyle="steps-post")
    counts.set(title="Patterns misclassified", xlabel="step", yticks=range(5))

    side = np.linspace(-0.25, 1.25, 80)
    grid: Any = np.meshgrid(side, side)
    outputs = np.clip(xor_net(grid, example.weights, lab.ACTIVATIONS[results.activation]), 0, 1)
    shading = surface.contourf(side, side, outputs, np.linspace(0, 1, 11), cmap="RdBu", alpha=0.8)
    surface.contour(side, side, outputs, [0.5], colors="black", linewidths=0.8)
    ring = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "linewidth": 0.6}
    for (x1, x2), target in PATTERNS:
        surface.text(x1, x2, str(target), ha="center", va="center", bbox=ring)
    surface.set(title="Decision surface", xlabel="x₁", ylabel="x₂", xticks=[0, 1], yticks=[0, 1])
    canvas.colorbar(shading, ticks=[0, 0.5, 1])


@figure(height=1.95)
def settings(canvas: Figure, results: Results) -> None:
    """Draw how often each activation, initialisation and rate solves XOR."""
    shape = len(lab.INITIALISATIONS), len(lab.LEARNING_RATES)
    rates = [f"{rate:g}" for rate in lab.LEARNING_RATES]
    for axes, activation in zip(canvas.subplots(1, 3, sharey=True), lab.ACTIVATIONS, strict=True):
        own = [setting for setting in results.settings if setting.activation == activation]
        shades = np.reshape([setting.success_rate for setting in own], shape)
        texts = np.reshape([_cell(setting) for setting in own], shape)
        style.heat_table(axes, shades, texts, list(lab.INITIALISATIONS), rates)
        axes.set(title=activation, xlabel="learning rate")


def _cell(setting: Setting) -> str:
    if setting.median_steps is None:
        return "–"
    return f"{setting.success_rate:.0%}\n{setting.median_steps:.0f}"


def write_up(results: Results) -> WriteUp:
    """Put the results into words and figures."""
    guesses = [["Weights in", "Mean draws", "Standard error", "Median", "Fewest", "Most"]] + [
        [
            f"±{search.weight_range:g}",
            *(f"{pick(search.draws):,.0f}" for pick in (np.mean, sem, np.median, min, max)),
        ]
        for search in results.guessing
    ]
    best = _best(results.settings)
    return WriteUp(
        "XOR by gradient descent",
        f"{_on_descents(results)}; "
        f"most reliable setting: {best.activation} solves {_described(best)}",
        [
            Paragraph("Method", _on_method(results)),
            Illustration(
                descent(results),
                "The error of each start, the lowest in blue; that start's misclassified patterns; "
                "and its final output, with the line at 0.5.",
            ),
            Paragraph("Settings", _on_settings(results)),
            Illustration(
                settings(results),
                "The share of starts that solve XOR, above their median number of steps. A dash "
                "means that none does.",
            ),
            Paragraph("Activations", f"{_on_activations(results)} {EXPLANATION}"),
            Paragraph("The lazy approach", _on_guessing(results)),
            Table(guesses),
        ],
    )


def _best(settings: list[Setting]) -> Setting:
    return max(settings, key=lambda setting: (setting.success_rate, -(setting.median_steps or 0)))


def _described(setting: Setting) -> str:
    if setting.median_steps is None:
        return "none"
    return (
        f"{setting.success_rate:.0%} in {setting.median_steps:,.0f} steps "
        f"({setting.initialisation}; rate {setting.learning_rate:g})"
    )


def _on_descents(results: Results) -> str:
    steps = [step for run in results.descents if (step := run.solved_at) is not None]
    speed = f", in a median of {median(steps):,.0f}" if steps else ""
    return (
        f"{results.activation} at a rate of {results.learning_rate:g} solves it from {len(steps)} "
        f"of {len(results.descents)} starts within {counted(results.steps, 'step')}{speed}"
    )


def _on_method(results: Results) -> str:
    return (
        "The network has two inputs, two hidden nodes and one output: nine weights with the "
        "biases. Its gradient comes from the chain rule, and differs from finite differences by "
        f"at most {results.gradient_error:.0e}. We call XOR solved when the mean squared error is "
        f"below {lab.SOLVED}. With first weights in ±1, {_on_descents(results)}."
    )


def _on_settings(results: Results) -> str:
    by_start = {
        name: mean(s.success_rate for s in results.settings if s.initialisation == name)
        for name in lab.INITIALISATIONS
    }
    ranked = sorted(by_start, key=by_start.__getitem__, reverse=True)
    shares = listed(f"{by_start[name]:.0%} from {name}" for name in ranked)
    return (
        f"Each setting gets {results.starts_per_setting} starts of up to {lab.MAX_STEPS:,} steps, "
        f"with one activation in all three nodes. Over all rates and activations, the share solved "
        f"is {shares}. Hidden nodes that begin equal get equal gradients, and so act as one."
    )


def _on_activations(results: Results) -> str:
    bests = listed(
        f"{name} solves {_described(_best([s for s in results.settings if s.activation == name]))}"
        for name in lab.ACTIVATIONS
    )
    rates = listed(f"{_best_rate(results, name):g} for {name}" for name in lab.ACTIVATIONS)
    return f"At its most reliable setting, {bests}. Over all starts, the best rate is {rates}."


def _best_rate(results: Results, activation: str) -> float:
    own = [setting for setting in results.settings if setting.activation == activation]
    return max(
        lab.LEARNING_RATES,
        key=lambda rate: sum(s.success_rate for s in own if s.learning_rate == rate),
    )


def _on_guessing(results: Results) -> str:
    easiest, *_, hardest = sorted(results.guessing, key=lambda search: search.mean_draws)
    return (
        "We also draw sigmoid networks at random until one classifies all four patterns, "
        f"{len(easiest.draws)} times for each range. That takes {easiest.mean_draws:,.0f} draws on "
        f"average in ±{easiest.weight_range:g}, and {hardest.mean_draws / easiest.mean_draws:,.0f} "
        f"times as many in ±{hardest.weight_range:g}. Small weights keep a sigmoid nearly linear, "
        "and no linear function computes XOR."
    )
