"""Random draws in the forms that synthesis needs. Python's generator is quickest for one draw."""

import math
import random
from collections.abc import Mapping
from typing import TypeVar

import cv2
import numpy as np

from numerink.nn import Array

Option = TypeVar("Option")


class Rng(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(seed)

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, weights: Mapping[Option, float]) -> Option:
        return self.choices(list(weights), list(weights.values()))[0]

    def scale(self, low: float, high: float) -> float:
        """Draw a size from `low` to `high`, with every doubling equally likely."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def around_one(self, spread: float) -> float:
        return math.exp(self.gauss(0, spread))

    def keep(self, new: Option, kept: list[Option], most: int) -> None:
        """Add to a list or, once it has `most`, replace any one of them."""
        if len(kept) < most:
            kept.append(new)
        else:
            kept[self.randrange(most)] = new

    def clouds(self, shape: tuple[int, ...], grain: float) -> Array:
        """Draw smooth noise from 0 to 1, with features `grain` pixels apart."""
        coarse = self.arrays.random([round(side / grain) + 2 for side in shape], np.float32)
        return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_LINEAR)
