"""Plain stochastic gradient descent, through the three methods that a student writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from numerink import nn
from numerink.errors import DivergedError

RUNAWAY_LOSS = 1e6  # The labs' targets lie near 0 and 1, so such a loss does not come back.

Follow: TypeAlias = Callable[[Iterable[nn.Progress], int], tuple[nn.Epoch, ...]]
"""Runs a training of so many epochs to its end, perhaps showing it, and returns its history."""


@dataclass(frozen=True)
class Settings:
    """What can be varied in a network of one hidden layer, and in its training."""

    hidden: int
    activation: str
    epochs: int
    batch_size: int
    rate: float
    """It multiplies the gradient that is summed over a batch."""
    is_rate_falling: bool = False
    """Whether the rate goes down in a straight line, to nearly 0 in the last epoch."""


def silently(training: Iterable[nn.Progress], epochs: int) -> tuple[nn.Epoch, ...]:
    """Run a training to its end, and return its history."""
    return deque(training, maxlen=1).pop().history


def train(
    net: nn.NeuralNet,
    source: nn.Source,
    settings: Settings,
    validation: nn.Validation,
    rng: np.random.Generator,
) -> Iterator[nn.Progress]:
    """Train `net` in place, yielding at the start and after each epoch."""
    history: tuple[nn.Epoch, ...] = ()
    starts = range(0, len(source), settings.batch_size)
    planned = settings.epochs * len(starts)
    yield nn.Progress(0, planned, np.nan, history)
    for epoch in range(1, settings.epochs + 1):
        rate = settings.rate * (1 - settings.is_rate_falling * (epoch - 1) / settings.epochs)
        order, total_loss = rng.permutation(len(source)), 0.0
        for start in starts:
            x, y = source.take(order[start : start + settings.batch_size], rng)
            _, loss = net.compute_activations(x, y)
            if not loss < RUNAWAY_LOSS:
                raise DivergedError(
                    f"training diverged in epoch {epoch}; try a rate well below {settings.rate:g}"
                )
            net.compute_gradients()
            net.update_weights(rate)
            total_loss += loss * len(x)
        history += (nn.Epoch(epoch, total_loss / len(source), validation(net)),)
        yield nn.Progress(epoch * len(starts), planned, history[-1].loss, history)
