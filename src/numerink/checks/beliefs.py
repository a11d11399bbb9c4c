"""What sums and products say about the readings of their cells, in a table or on a form.

An equation is evidence, not law, since people add wrongly. Each tells each of its cells how likely
the others are to make up the rest, and those that share cells hear of each other over a few rounds
(belief propagation).
"""

from collections import defaultdict
from collections.abc import Sequence
from math import gcd, prod
from typing import NamedTuple

from numerink.checks.candidates import Candidates, weighed
from numerink.checks.equations import Chances, Equation, amount_of, chances_of

CLEAR = 0.9  # No arithmetic changes a reading as likely as this.
SLIP = 0.01  # The chance that the writer is off by one particular amount.
MOST_LUCK = 0.1
ROUNDS = 3


class _Message(NamedTuple):
    """What an equation tells one cell."""

    support: Chances
    least: float
    """How well any amount fits, since the writer or another reading may be wrong."""

    def fit(self, amount: int | None) -> float:
        return self.least + (1 - self.least) * (
            0 if amount is None else self.support.get(amount, 0)
        )


class Beliefs:
    """What some equations have told their cells, which are known by their places in `readings`."""

    def __init__(
        self, equations: Sequence[Equation], readings: Sequence[Candidates], separator: str
    ) -> None:
        self._separator = separator
        self._heard: dict[int, dict[Equation, _Message]] = defaultdict(dict)
        memberships = [place for equation in equations for place in equation.places]
        for _ in range(ROUNDS if len(set(memberships)) < len(memberships) else 1):
            for equation in equations:
                self._hear(equation, readings)

    def weighed(self, place: int, own: Candidates, without: Equation | None = None) -> Candidates:
        """Return a cell's candidates, reordered by how well they let its equations hold."""
        messages = [message for source, message in self._heard[place].items() if source != without]
        if not messages:
            return own

        def fit(amount: int | None) -> float:
            return prod(message.fit(amount) for message in messages)

        return weighed(own, lambda text: fit(amount_of(text, self._separator)), fit(None))

    def _hear(self, equation: Equation, readings: Sequence[Candidates]) -> None:
        others_say = (self.weighed(n, readings[n], without=equation) for n in equation.places)
        chances = [chances_of(own, self._separator) for own in others_say]
        listed = prod(sum(own.values()) for own in chances)
        least = SLIP + _luck(chances) * max(0, 1 - listed)
        for place, support in zip(equation.places, equation.support(chances), strict=True):
            self._heard[place][equation] = _Message(support, least)


def _luck(chances: Sequence[Chances]) -> float:
    """Return the chance that a reading which is not even a candidate makes up a difference.

    It is smaller the more amounts there are to hit, which the result's size and precision tell.
    """
    *terms, result = (max(own, key=own.__getitem__, default=0) for own in chances)
    return min(MOST_LUCK, 2 * gcd(*terms, result) / abs(result)) if result else MOST_LUCK


def unless_clear(before: Candidates, after: Candidates) -> Candidates:
    """Keep a clear reading as it is written, whatever arithmetic would make of it."""
    is_overruled = before[0].probability >= CLEAR and after[0].text != before[0].text
    return before if is_overruled else after
