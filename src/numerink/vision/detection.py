"""What the detector found in a picture."""

from dataclasses import dataclass

import numpy as np

from numerink.vision.boxes import CONFIDENCE, HANDWRITTEN, HEIGHT, NUMERIC, WIDTH
from numerink.vision.ink import Array
from numerink.vision.views import View


@dataclass(frozen=True)
class Detection:
    view: View
    """Shows the page upright. All else is in its pixels."""
    boxes: Array
    across: list[Array]
    down: list[Array]
    """The points along each ruling line."""
    size: float
    """The typical height of the writing."""
    uprightness: float
    """How plainly the writing is the right way up in this view, from −1 to 1."""


def typical_height(boxes: Array) -> float:
    """Return the median height of some boxes, in which handwritten numbers count most."""
    interest = 0.03 + boxes[:, HANDWRITTEN] * (0.3 + boxes[:, NUMERIC])
    length = np.minimum(boxes[:, WIDTH] / boxes[:, HEIGHT], 4)
    return weighted_median(boxes[:, HEIGHT], interest * length * boxes[:, CONFIDENCE] ** 4)


def weighted_median(values: Array, weights: Array) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
