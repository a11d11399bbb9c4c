"""From the network's own probability for a reading to the chance that the reading is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from numerink.nn import Array

EXTREME = 1e-5  # Probabilities nearer to 0 or 1 than this tell no more.


@dataclass(frozen=True)
class Calibration:
    """A straight line between the two log-odds (Platt scaling)."""

    slope: float = 1.0
    intercept: float = 0.0

    def confidence(self, probability: float) -> float:
        return float(_sigmoid(self.slope * _log_odds(np.array(probability)) + self.intercept))

    def fitted(
        self, probabilities: Sequence[float], right: Sequence[bool], pull: float = 1
    ) -> "Calibration":
        """The line that best explains which readings were right, drawn towards this one."""
        x = np.column_stack([_log_odds(np.array(probabilities)), np.ones(len(right))])
        start = np.array([self.slope, self.intercept])
        # The curvature never exceeds this, so that no step can overshoot.
        bound = x.T @ x / 4 + pull * np.eye(2)
        line = start
        for _ in range(1000):
            slope = x.T @ (_sigmoid(x @ line) - np.array(right)) + pull * (line - start)
            line = line - np.linalg.solve(bound, slope)
        return Calibration(*line.round(4).tolist())


def _log_odds(probability: Array) -> Array:
    probability = np.clip(probability, EXTREME, 1 - EXTREME)
    return np.asarray(np.log(probability / (1 - probability)))


def _sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(x / 2))
