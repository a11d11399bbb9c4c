"""Chance, in the forms that composing needs. Python's generator is quickest for single draws."""

import math
import random

import numpy as np


class Chance(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A size from `low` to `high`, with every doubling equally likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def around_one(self, spread: float) -> float:
        return math.exp(self.gauss(0, spread))
