"""From the network's own probability for a reading to the chance that the reading is right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from numerink.checks.candidates import merged
from numerink.nn import SigmoidLayer
from numerink.numbers import normalised
from numerink.page import Candidate

EXTREME = 1e-5  # Probabilities nearer to 0 or 1 than this tell no more.


@dataclass(frozen=True)
class Calibration:
    """A straight line between the two log-odds (Platt scaling)."""

    slope: float = 1.0
    intercept: float = 0.0

    def applied(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Move the likeliest reading along the line, and share out the rest in proportion.

        Part of that rest goes to no candidate, since the truth may not be among them.
        """
        (_, best), *others = readings = merged(candidates)
        top = 1 / (1 + math.exp(-self.intercept - self.slope * _log_odds(best)))
        unlisted = max(1 - sum(p for _, p in readings), EXTREME) ** self.slope
        weights = [p**self.slope for _, p in others]
        share = (1 - top) / (unlisted + sum(weights))
        share = min(share, 0.999 * top / max(weights, default=1))  # The likeliest stays so.
        chances = [top, *(share * weight for weight in weights)]
        factors = {normalised(t): new / p for (t, p), new in zip(readings, chances, strict=True)}
        moved = (Candidate(text, p * factors[normalised(text)]) for text, p in candidates)
        return sorted(moved, key=lambda candidate: -candidate.probability)

    def fitted(
        self, probabilities: Sequence[float], right: Sequence[bool], pull: float = 1
    ) -> "Calibration":
        """Return the line that best explains which readings were right, drawn towards this one."""
        x = np.column_stack([list(map(_log_odds, probabilities)), np.ones(len(right))])
        start = np.array([self.slope, self.intercept])
        # The curvature never exceeds this, so that no step can overshoot.
        bound = x.T @ x / 4 + pull * np.eye(2)
        line = start
        for _ in range(1000):
            errors = SigmoidLayer.curve(x @ line) - np.array(right)
            line = line - np.linalg.solve(bound, x.T @ errors + pull * (line - start))
        return Calibration(*line.round(4).tolist())


def _log_odds(probability: float) -> float:
    probability = min(max(probability, EXTREME), 1 - EXTREME)
    return math.log(probability / (1 - probability))
