"""A truth table learnt with momentum, how often a start gets stuck, and what momentum is worth."""

import logging
from dataclasses import dataclass, field
from random import Random
from statistics import median_low

from numerink.basics import momentum
from numerink.basics.truth_table import XOR, Matrix, TruthTable

ALPHAS = (0.0, 0.5, momentum.ALPHA)  # These race, and so does the one that is asked for.
SURVEYED_STARTS = 50  # For four patterns; larger tables take longer, and get fewer.
RACE_UPDATES = 60_000  # A race ends after these, or when the chosen momentum has won if later.


@dataclass(frozen=True)
class Racer:
    """One start's descent at one momentum."""

    alpha: float
    epochs: int | None
    """None if it had not learnt the table when the race ended."""
    errors: list[float] = field(repr=False)


@dataclass(frozen=True)
class Results:
    """What the momentum lab found."""

    inputs: Matrix
    targets: Matrix
    outputs: Matrix
    hidden: int
    eta: float
    alpha: float
    epoch_limit: int | None
    restarts: int
    epochs: int
    error: float
    errors: Matrix = field(repr=False)
    """For each start, the error of each epoch."""
    surveyed_starts: int
    stuck_starts: int
    race: list[Racer]
    """The median of the surveyed starts that learnt the table, at each momentum, if any did."""


def run(
    table: TruthTable = XOR,
    hidden: int | None = None,
    seed: int = 0,
    eta: float = momentum.ETA,
    alpha: float = momentum.ALPHA,
    epochs: int | None = None,
) -> Results:
    """Learn the table, survey other starts, and compare momenta. `hidden` grows with the table.

    `epochs` limits each start. Without it, a start ends when it stops making progress.
    """
    hidden = hidden or max(2, 2 * (len(table.inputs[0]) - 1)) + len(table.targets[0]) - 1
    learning = momentum.learn(table, hidden, eta, alpha, seed, epochs)

    starts = max(1, round(SURVEYED_STARTS * min(1, 4 / len(table.inputs)) ** 2))
    logging.getLogger(__name__).info("The table is learnt; trying other starts and momenta.")
    successes = []
    for start in (f"{seed}, survey {number}" for number in range(starts)):
        rng = Random(start)
        network = momentum.Network(table, hidden, rng)
        errors = momentum.learn_start(network, table, eta, alpha, rng, epochs)
        if errors[-1] < momentum.LEARNT:
            successes.append((len(errors), start))
    race = []
    if successes:
        needed, start = median_low(successes)
        length = max(needed, RACE_UPDATES // len(table.inputs))
        race = [_race(table, hidden, start, eta, one, length) for one in sorted({*ALPHAS, alpha})]

    return Results(
        inputs=table.inputs,
        targets=table.targets,
        outputs=[learning.network.outputs(x) for x in table.inputs],
        hidden=hidden,
        eta=eta,
        alpha=alpha,
        epoch_limit=epochs,
        restarts=learning.restarts,
        epochs=len(learning.errors[-1]),
        error=learning.errors[-1][-1],
        errors=learning.errors,
        surveyed_starts=starts,
        stuck_starts=starts - len(successes),
        race=race,
    )


def _race(
    table: TruthTable, hidden: int, start: str, eta: float, alpha: float, length: int
) -> Racer:
    """Learn at one momentum.

    One `start` gives every racer the same weights and order of patterns.
    """
    rng = Random(start)
    network = momentum.Network(table, hidden, rng)
    errors = []
    for epoch in range(1, length + 1):
        errors.append(momentum.learn_epoch(network, table, eta, alpha, rng))
        if errors[-1] < momentum.LEARNT:
            return Racer(alpha, epoch, errors)
    return Racer(alpha, None, errors)
