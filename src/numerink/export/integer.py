"""The integer network. This is the definition; the exported C gives the same scores, bit for bit.

Whole numbers are kept as floats, which multiply faster in NumPy, of a size that holds every sum.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from numerink.digits.regressor import TargetScale
from numerink.export.coding import LARGEST_BYTE, Coding, PixelCoding
from numerink.export.stages import Stage
from numerink.nn import Array
from numerink.nn.network import VALUES_AT_ONCE

EXACT_IN_FLOAT32 = 2**24


@dataclass(frozen=True)
class IntegerLayer:
    """Weights of 8 bits, biases of 32 and, in a hidden layer, a divisor of 16 for each output."""

    stage: Stage
    divisors: Array | None = None
    curve: Array | None = None
    """For a sigmoid or tanh, the byte that each of the 256 levels becomes."""

    def forward(self, x: Array) -> Array:
        """Compute a hidden layer's bytes, whose lower limit is a ReLU, or the last one's scores."""
        sums = self._exact.sums(x.astype(self._exact.w.dtype)).astype(np.int64)
        if self.divisors is None:
            return sums
        levels = np.clip((sums + self.divisors // 2) // self.divisors, 0, LARGEST_BYTE)
        return np.asarray(levels if self.curve is None else self.curve[levels])

    @cached_property
    def _exact(self) -> Stage:
        dtype = np.float32 if self.largest_sum <= EXACT_IN_FLOAT32 else np.float64
        return replace(self.stage, w=self.stage.w.astype(dtype), b=self.stage.b.astype(dtype))

    @property
    def largest_sum(self) -> float:
        """The bound on every partial sum's size, whatever the input and the order."""
        weights = np.abs(self.stage.w).reshape(-1, len(self.stage.b)).sum(axis=0)
        half = 0 if self.divisors is None else self.divisors // 2
        return float(np.max(LARGEST_BYTE * weights + np.abs(self.stage.b) + half))

    @property
    def weight_bytes(self) -> int:
        curve = 0 if self.curve is None else len(self.curve)
        return self.stage.w.size + len(self.stage.b) * (4 if self.divisors is None else 6) + curve


@dataclass(frozen=True)
class IntegerNet:
    """A quantised network, with the coding of its input and the meaning of its scores."""

    layers: tuple[IntegerLayer, ...]
    labels: tuple[str, ...]
    """A regressor has none."""
    coding: Coding
    score_unit: float
    """What one step of an integer score is worth in the float network's scores."""
    scale: TargetScale | None = None
    """A regressor's."""

    def scores(self, values: ArrayLike) -> Array:
        """Score examples as `main.c` reads them: pixels of 0 to 255, or rows in their own units."""
        inputs = self.coding.bytes(np.asarray(values))
        parts = np.array_split(inputs, min(len(inputs), -(-inputs.size // VALUES_AT_ONCE)))
        scores = []
        for x in parts:
            for layer in self.layers:
                x = layer.forward(x)
            scores.append(x)
        return np.concatenate(scores)

    def answer(self, scores: Array) -> str:
        """Return what `main.c` prints for one example's scores: a label, or the estimates."""
        if self.scale is None:
            return self.labels[scores.argmax()]
        units = self.score_unit * np.array(self.scale.spread)
        return self.scale.written(scores * units + self.scale.mean)

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """The shape of one input, and then that of each layer's output."""
        shapes = [self.coding.preparation.shape]
        for layer in self.layers:
            shapes.append(layer.stage.sums(np.zeros((1, *shapes[-1]))).shape[1:])
        return shapes

    @property
    def thresholds(self) -> bool:
        """Whether a step before the first layer makes every pixel 0 or 255."""
        return isinstance(self.coding, PixelCoding) and self.coding.preparation.binary

    @property
    def weight_bytes(self) -> int:
        return sum(layer.weight_bytes for layer in self.layers)

    @property
    def work_bytes(self) -> int:
        """Room for the two neighbouring results that are largest together."""
        sizes = [math.prod(shape) for shape in self.shapes[0 if self.thresholds else 1 : -1]]
        return max(before + after for before, after in pairwise([0, *sizes, 0]))

    @property
    def ram_bytes(self) -> int:
        """The room for the input, the work and the scores."""
        return math.prod(self.shapes[0]) + self.work_bytes + 4 * math.prod(self.shapes[-1])
