"""Where training gets its examples, and how it judges the ones held out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np

from numerink.nn.layer import Array
from numerink.nn.network import NeuralNet


class Source(Protocol):
    """Anything that makes examples on demand."""

    def __len__(self) -> int:
        """Count the examples of an epoch."""

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return the inputs, as float32, and the targets of those examples."""


def as_float32(x: Array) -> Array:
    """Prepare inputs that need only the engine's number type."""
    return np.asarray(x, np.float32)


@dataclass(frozen=True)
class Examples:
    """Inputs `x` and targets `y`, kept as they are stored and prepared a few at a time."""

    x: Array
    y: Array
    prepare: Callable[[Array], Array] = as_float32
    augment: Callable[[Array, np.random.Generator], Array] | None = None

    def __post_init__(self) -> None:
        for name in "xy":
            object.__setattr__(self, name, np.asarray(getattr(self, name)))
        if len(self.x) != len(self.y):
            raise ValueError(f"there are {len(self.x)} inputs but {len(self.y)} targets")

    def __len__(self) -> int:
        return len(self.x)

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        x = self.prepare(self.x.take(indices, axis=0))
        return self.augment(x, rng) if self.augment else x, self.y[indices]


@dataclass(frozen=True)
class Score:
    """A network's loss, and perhaps its accuracy, on held-out examples."""

    loss: float
    accuracy: float | None = None


Validation: TypeAlias = Callable[[NeuralNet], Score]


def held_out(examples: Examples, decide: Callable[[Array], Array] | None = None) -> Validation:
    """Score a network on `examples`. For accuracy, `decide` turns its outputs into targets."""

    def score(net: NeuralNet) -> Score:
        outputs = net.predict(examples.prepare(examples.x))
        loss, _ = net.loss.forward(outputs, examples.y)
        if decide is None:
            return Score(loss)
        return Score(loss, float(np.mean(decide(outputs).reshape(examples.y.shape) == examples.y)))

    return score
