"""A loss for networks that answer at every pixel."""

import math
from dataclasses import dataclass
from typing import final

import numpy as np

from numerink.nn.layer import Array
from numerink.nn.losses import Gradient, LossLayer


@final
@dataclass(eq=False)
class MapLossLayer(LossLayer):
    """A weighted mean over pixels, summed over the maps.

    The prediction is (batch, height, width, maps). The first `binary` maps are logits, scored by
    binary cross-entropy; the others are quantities, scored by log cosh, which is half the squared
    error near zero and forgives outliers. The target is (batch, 2, height, width, maps): what is
    wanted, and the weight of each value.
    """

    binary: int = 0

    def forward(self, prediction: Array, target: Array) -> tuple[float, Gradient]:
        wanted, weight = target[:, 0], target[:, 1] / math.prod(prediction.shape[1:3])
        is_binary = (np.arange(prediction.shape[-1]) < self.binary).astype(prediction.dtype)
        # Both are built on one curve: log(1 + e^x) = x/2 + log cosh(x/2) + log 2.
        pace, lean = 1 - is_binary / 2, (0.5 - wanted) * is_binary
        error = pace * prediction - wanted * (1 - is_binary)
        size = np.abs(error)
        log_2_cosh = size + np.log1p(np.exp(-2 * size))
        losses = log_2_cosh + lean * prediction - math.log(2) * (1 - is_binary)
        loss = float(np.vdot(weight, losses)) / len(prediction)
        return loss, lambda: weight * (pace * np.tanh(error) + lean)
