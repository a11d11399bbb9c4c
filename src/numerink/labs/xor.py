"""How gradient descent on XOR depends on its start, rate and activation; and what guessing costs.

`basics.xor` is plain arithmetic, so it runs thousands of networks at once if each of its nine
weights is an array. Only the activations need to be told.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice, product, takewhile
from typing import Any

import numpy as np
from scipy.optimize import approx_fprime

from numerink.basics import xor
from numerink.nn import Array

ACTIVATIONS = {
    "sigmoid": xor.SIGMOID._replace(curve=lambda x: 0.5 + 0.5 * np.tanh(0.5 * x)),
    "tanh": xor.TANH._replace(curve=np.tanh),
    "ReLU": xor.RELU._replace(curve=lambda x: np.maximum(x, 0)),
}
INITIALISATIONS: dict[str, Callable[[np.random.Generator, tuple[int, int]], Array]] = {
    "zeros": lambda rng, shape: np.zeros(shape),
    "uniform ±0.1": lambda rng, shape: rng.uniform(-0.1, 0.1, shape),
    "uniform ±1": lambda rng, shape: rng.uniform(-1, 1, shape),
    "standard normal": lambda rng, shape: rng.normal(0, 1, shape),
    "uniform ±5": lambda rng, shape: rng.uniform(-5, 5, shape),
}
LEARNING_RATES = (0.1, 0.3, 1.0, 3.0, 10.0)
STARTS = 50
MAX_STEPS = 5000
SOLVED = 0.01  # An error below this leaves every output within 0.2 of its target.
EXAMPLE_RATES = {"sigmoid": 3.0, "tanh": 0.3, "ReLU": 0.1}
EXAMPLE_STARTS, EXAMPLE_STEPS = 8, 2000
RUNAWAY = 1e6  # An error that only ReLU can reach, and from which it does not learn.
GUESSING_RANGES = (1, 5, 10)
SEARCHES = 20
GUESSES_AT_ONCE = 8192


@dataclass(frozen=True)
class Descent:
    """One network's error at each step."""

    weights: list[float]
    """At the last step."""
    mse: list[float]
    misclassified: list[int]

    @property
    def solved_at(self) -> int | None:
        return next((step for step, error in enumerate(self.mse) if error < SOLVED), None)


@dataclass(frozen=True)
class Setting:
    """How one activation, initialisation and rate fared over many starts."""

    activation: str
    initialisation: str
    learning_rate: float
    success_rate: float
    median_steps: float | None
    """Of the starts that succeeded."""


@dataclass(frozen=True)
class Guessing:
    """How many random networks it took to solve XOR, in each of several searches."""

    weight_range: float
    mean_draws: float
    draws: list[int]


@dataclass(frozen=True)
class Results:
    """What the XOR lab found."""

    gradient_error: float
    """The largest difference between `grdmse` and finite differences, at random weights."""
    activation: str
    learning_rate: float
    """This and the activation are those of `descents`; `settings` has all the others."""
    example: Descent
    """The one of `descents` that ends with the smallest error."""
    steps: int
    descents: list[Descent] = field(repr=False)
    starts_per_setting: int
    settings: list[Setting]
    guessing: list[Guessing]


def run(
    seed: int = 0,
    rate: float | None = None,
    activation: str = "sigmoid",
    epochs: int = EXAMPLE_STEPS,
) -> Results:
    """Follow a few descents, sweep the settings, and try guessing.

    The last three arguments are for the descents that are followed step by step.
    """
    (name,) = (name for name in ACTIVATIONS if name.lower() == activation.lower())
    rate = rate or EXAMPLE_RATES[name]
    rng = np.random.default_rng(seed)
    weights: Any = rng.uniform(-1, 1, 9)
    mse: Any = xor.mse
    gradient_error = np.abs(approx_fprime(weights, mse) - xor.grdmse(weights)).max()
    starts = rng.uniform(-1, 1, (EXAMPLE_STARTS, 9)).tolist()
    descents = [descent(start, rate, ACTIVATIONS[name], epochs) for start in starts]
    example = min(descents, key=lambda descent: descent.mse[-1])
    guessing = []
    for weight_range in GUESSING_RANGES:
        draws = [lazy_search(weight_range, rng)[0] for _ in range(SEARCHES)]
        guessing.append(Guessing(weight_range, float(np.mean(draws)), draws))
    return Results(
        float(gradient_error), name, rate, example, epochs, descents, STARTS, sweep(rng), guessing
    )


def descent(weights: list[float], rate: float, activation: xor.Activation, epochs: int) -> Descent:
    """Follow one network's way down, step by step, unless it runs away."""
    way = takewhile(lambda step: step.mse < RUNAWAY, xor.descend(weights, rate, activation))
    steps = list(islice(way, epochs + 1))
    errors, wrong = [step.mse for step in steps], [step.misclassified for step in steps]
    return Descent(list(steps[-1].weights), errors, wrong)


def sweep(rng: np.random.Generator) -> list[Setting]:
    """Try every activation and rate, on the same starts from each initialisation."""
    starts = {name: draw(rng, (9, STARTS)) for name, draw in INITIALISATIONS.items()}
    grid = list(product(starts, LEARNING_RATES))
    weights = np.hstack([starts[name] for name, _ in grid], dtype=np.float32)
    rates = np.array([rate for _, rate in grid], np.float32).repeat(STARTS)
    settings = []
    for activation_name, activation in ACTIVATIONS.items():
        steps = steps_to_solve(weights, rates, activation).reshape(len(grid), STARTS)
        for (name, rate), row in zip(grid, steps, strict=True):
            solved = row[np.isfinite(row)]
            median = float(np.median(solved)) if len(solved) else None
            settings.append(Setting(activation_name, name, rate, len(solved) / STARTS, median))
    return settings


def steps_to_solve(weights: Any, rates: Any, activation: xor.Activation) -> Array:
    """Find the first step that solves XOR, or infinity, for each column of `weights` and rate."""
    steps = np.full(len(rates), np.inf)
    unsolved = np.arange(len(rates))
    with np.errstate(over="ignore", invalid="ignore"):  # A run that explodes has simply failed.
        for step in range(MAX_STEPS + 1):
            is_solved = np.less(xor.mse(weights, activation), SOLVED)
            if is_solved.any():
                steps[unsolved[is_solved]] = step
                unsolved, rates = unsolved[~is_solved], rates[~is_solved]
                weights = weights.compress(~is_solved, axis=1)
            weights = weights - rates * np.array(xor.grdmse(list(weights), activation))
    return steps


def lazy_search(weight_range: float, rng: np.random.Generator) -> tuple[int, list[float]]:
    """Draw sigmoid networks until one gets all four patterns right: how many, and its weights."""
    draws = 0
    while True:
        weights: Any = rng.uniform(-weight_range, weight_range, (9, GUESSES_AT_ONCE))
        right = np.flatnonzero(xor.misclassified(weights, ACTIVATIONS["sigmoid"]) == 0)
        if len(right):
            return draws + int(right[0]) + 1, weights[:, right[0]].tolist()
        draws += GUESSES_AT_ONCE
