"""A truth table learnt with momentum, how often a start gets stuck, and what momentum is worth."""

import logging
from dataclasses import dataclass, field
from random import Random
from statistics import median_low

from numerink.basics import momentum
from numerink.basics.truth_table import XOR, Matrix, TruthTable

ALPHAS = (0.0, 0.5, momentum.ALPHA)
SURVEYED_STARTS = 50  # For four patterns; larger tables take longer, and get fewer.
RACE_UPDATES = 60_000  # A race ends after these, or when full momentum has won if that is later.


@dataclass(frozen=True)
class Racer:
    alpha: float
    epochs: int | None
    """None if it had not learnt the table when the race ended."""
    errors: list[float] = field(repr=False)


@dataclass(frozen=True)
class Results:
    inputs: Matrix
    targets: Matrix
    outputs: Matrix
    hidden: int
    eta: float
    alpha: float
    restarts: int
    epochs: int
    error: float
    errors: Matrix = field(repr=False)
    """For each start, the error of each epoch."""
    surveyed_starts: int
    stuck_starts: int
    race: list[Racer]
    """The median of the surveyed starts that learnt the table, at each momentum, if any did."""


def run(table: TruthTable = XOR, hidden: int | None = None, seed: int = 0) -> Results:
    """The default for `hidden` is 2 for two inputs, and grows with the table."""
    hidden = hidden or max(2, 2 * (len(table.inputs[0]) - 1)) + len(table.targets[0]) - 1
    learning = momentum.learn(table, hidden, seed=seed)

    starts = max(1, round(SURVEYED_STARTS * min(1, 4 / len(table.inputs)) ** 2))
    logging.getLogger(__name__).info("The table is learnt; trying other starts and momenta.")
    successes = []
    for start in (f"{seed}, survey {number}" for number in range(starts)):
        rng = Random(start)
        network = momentum.Network(table, hidden, rng)
        errors = momentum.learn_start(network, table, momentum.ETA, momentum.ALPHA, rng)
        if errors[-1] < momentum.LEARNT:
            successes.append((len(errors), start))
    race = []
    if successes:
        epochs, start = median_low(successes)
        length = max(epochs, RACE_UPDATES // len(table.inputs))
        race = [_race(table, hidden, start, alpha, length) for alpha in ALPHAS]

    return Results(
        inputs=table.inputs,
        targets=table.targets,
        outputs=[learning.network.outputs(x) for x in table.inputs],
        hidden=hidden,
        eta=momentum.ETA,
        alpha=momentum.ALPHA,
        restarts=learning.restarts,
        epochs=len(learning.errors[-1]),
        error=learning.errors[-1][-1],
        errors=learning.errors,
        surveyed_starts=starts,
        stuck_starts=starts - len(successes),
        race=race,
    )


def _race(table: TruthTable, hidden: int, start: str, alpha: float, length: int) -> Racer:
    """One `start` gives every racer the same weights, and the patterns in the same order."""
    rng = Random(start)
    network = momentum.Network(table, hidden, rng)
    errors = []
    for epoch in range(1, length + 1):
        errors.append(momentum.learn_epoch(network, table, momentum.ETA, alpha, rng))
        if errors[-1] < momentum.LEARNT:
            return Racer(alpha, epoch, errors)
    return Racer(alpha, None, errors)
