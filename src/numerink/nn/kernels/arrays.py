"""The arrays that kernels are given."""

import math

import numpy as np

from numerink.nn.layer import Array, Layer
from numerink.nn.steppers import aligned_zeros

EMPTY: Array = np.empty(0, np.float32)


class Spaces:
    """Arrays to overwrite, each in the same memory as the last one for its purpose."""

    def __init__(self) -> None:
        self._spaces: dict[str, tuple[Array, Array]] = {}

    def __call__(self, purpose: str, *shape: int) -> Array:
        memory, last = self._spaces.get(purpose, (EMPTY, EMPTY))
        if last.shape != shape:
            size = math.prod(shape)
            memory = memory if len(memory) >= size else aligned_zeros(size)
            last = memory[:size].reshape(shape)
            self._spaces[purpose] = memory, last
        return last


def require(fits: bool, layer: Layer, x: Array) -> None:
    """Stop a network that does not fit its input, since the kernels check no bounds."""
    if not fits:
        raise ValueError(f"{layer} does not fit an input of shape {x.shape}")


def flat(array: Array) -> Array:
    return np.ascontiguousarray(array, np.float32).ravel()
