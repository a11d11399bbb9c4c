"""Sample weights, by drawing each example as often as its weight says."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike

from numerink.errors import InputError
from numerink.nn import Array

# Weights may be in any unit, so an epoch is cut off at the larger of these two.
LONGEST_EPOCH, MOST_DRAWS_EACH = 20_000, 4


@dataclass(frozen=True)
class WeightedExamples:
    """A training source of some rows of `x` and `y`, by systematic resampling.

    An epoch has a draw for each unit of weight, so a weight of 2 is the example twice.
    """

    x: Array
    y: Array
    rows: Array
    weights: Array

    @classmethod
    def merging(cls, x: Array, y: Array, weights: Array) -> "WeightedExamples":
        """Merge equal examples and sort by content, so that a file's order plays no part."""
        rows = np.flatnonzero(weights)
        digests = [
            blake2b(x[row].astype(np.float32).tobytes() + y[row].tobytes(), digest_size=16).digest()
            for row in rows.tolist()
        ]
        _, firsts, groups = np.unique(digests, return_index=True, return_inverse=True)
        return cls(x, y, rows[firsts], np.bincount(groups, weights[rows]))

    def __len__(self) -> int:
        longest = max(LONGEST_EPOCH, MOST_DRAWS_EACH * len(self.rows))
        return round(min(max(float(self._ends[-1]), len(self.rows)), longest))

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        places = (indices + rng.random(len(indices))) * (self._ends[-1] / len(self))
        rows = self.rows[np.searchsorted(self._ends[:-1], places, side="right")]
        return np.asarray(self.x[rows], np.float32), self.y[rows]

    def split(self, share: float) -> tuple["WeightedExamples", "WeightedExamples"]:
        """Part the examples to learn from and a `share` of them that is spread over the targets."""
        count = len(self.rows)
        held = round(share * count)
        if not 0 < held < count:
            raise InputError(
                f"a validation_fraction of {share!r} cannot part n_samples = {count} different "
                "examples; change it, or turn early_stopping off"
            )
        order = np.argsort(self.y[self.rows].reshape(count, -1)[:, 0], kind="stable")
        is_held = np.zeros(count, bool)
        is_held[order[((np.arange(held) + 0.5) * count / held).astype(int)]] = True
        return self._only(~is_held), self._only(is_held)

    def _only(self, chosen: Array) -> "WeightedExamples":
        return replace(self, rows=self.rows[chosen], weights=self.weights[chosen])

    @cached_property
    def _ends(self) -> Array:
        return np.cumsum(self.weights)


def checked_weights(weights: ArrayLike | None, count: int) -> Array:
    """Give each of `count` examples a weight, from one for each, one for all or none."""
    checked = np.asarray(1 if weights is None else weights, np.float64)
    if checked.shape not in ((), (count,)):
        raise InputError(f"sample_weight has the shape {checked.shape}; give {count} weights")
    if not (np.isfinite(checked.sum()) and checked.min() >= 0 and checked.any()):
        raise InputError("the weights are negative, not finite or all zero; make some positive")
    return np.broadcast_to(checked, count)
