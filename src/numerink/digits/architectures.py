"""The networks that `--net` names, and how each is best trained."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from numerink import nn
from numerink.digits.tasks import Task
from numerink.errors import InputError

MAX_WEIGHTS = 100_000_000
FEWEST_STEPS = 1500  # A small data set gets more epochs, to make up this many steps.


@dataclass(frozen=True)
class Architecture:
    """A network's layers, and the settings that train it well."""

    layers: Callable[[tuple[int, ...], int, np.random.Generator], list[nn.Layer]]
    """From the shape of one input, the number of outputs and a random generator."""
    epochs: int
    learning_rate: float
    batch_size: int
    augmented: bool = False
    smoothing: float = 0

    def plan(self, examples: int, seed: int) -> nn.Plan:
        epochs = max(self.epochs, -(-FEWEST_STEPS // -(-examples // self.batch_size)))
        return nn.Plan(epochs, self.learning_rate, self.batch_size, nn.AdamW(0.05), seed=seed)


def conv_block(inputs: int, outputs: int, rng: np.random.Generator) -> list[nn.Layer]:
    """Build a 3×3 convolution with batch norm and ReLU."""
    return [nn.ConvLayer(inputs, outputs, rng=rng), nn.BatchNormLayer(outputs), nn.ReLULayer()]


def _cnn(shape: tuple[int, ...], classes: int, rng: np.random.Generator) -> list[nn.Layer]:
    height, width, channels = shape
    if min(height, width) < 4:
        raise InputError("cnn needs pictures of at least 4×4 pixels; use dense layers")
    return [
        *conv_block(channels, 16, rng),
        nn.MaxPoolLayer(),
        *conv_block(16, 32, rng),
        nn.MaxPoolLayer(),
        *_dense((height // 4 * (width // 4) * 32, 64, classes), rng),
    ]


def _tiny(shape: tuple[int, ...], classes: int, rng: np.random.Generator) -> list[nn.Layer]:
    """Build unpadded convolutions that, for MNIST as C, need under 12 KB of flash and 4 of RAM."""

    def block(inputs: int, outputs: int, side: int) -> list[nn.Layer]:
        convolution = nn.ConvLayer(inputs, outputs, (side, side), (0, 0), rng)
        return [convolution, nn.BatchNormLayer(outputs), nn.ReLULayer()]

    rows, columns = (side // 4 - 4 for side in shape[:2])
    if min(rows, columns) < 1:
        raise InputError(
            f"tiny needs pictures of 20×20 or more, not {shape[0]}×{shape[1]}; use cnn"
        )
    return [
        *block(shape[2], 16, 5),
        nn.MaxPoolLayer(),
        *block(16, 24, 3),
        nn.MaxPoolLayer(),
        *block(24, 24, 3),
        *_dense((rows * columns * 24, classes), rng),
    ]


PRESETS = {
    "cnn": Architecture(_cnn, epochs=6, learning_rate=0.011, batch_size=64, smoothing=0.02),
    "tiny": Architecture(_tiny, epochs=12, learning_rate=0.01, batch_size=64, augmented=True),
}


def architecture(name: str) -> Architecture:
    """Look up a preset, or make dense ReLU layers of the widths in a name like `784-16-10`."""
    if name in PRESETS:
        return PRESETS[name]
    widths = dense_widths(name)
    return Architecture(lambda _, __, rng: _dense(widths, rng), 15, 0.004, 32)


def dense_widths(name: str) -> tuple[int, ...]:
    """Parse widths such as `784-16-16-10`."""
    if not re.fullmatch(r"[1-9]\d{0,8}(-[1-9]\d{0,8})+", name):
        known = ", ".join(PRESETS)
        raise InputError(f"there is no network {name!r}; use {known} or widths like 784-16-16-10")
    widths = tuple(map(int, name.split("-")))
    if sum(inputs * outputs for inputs, outputs in pairwise(widths)) > MAX_WEIGHTS:
        raise InputError(f"{name} has more than {MAX_WEIGHTS:,} weights; use narrower layers")
    return widths


def build_network(
    name: str,
    shape: tuple[int, ...],
    outputs: int,
    rng: np.random.Generator,
    task: Task = Task.classification,
) -> nn.NeuralNet:
    """Build an untrained network for inputs of `shape`, with an output a class or target."""
    size = int(np.prod(shape))
    if name not in PRESETS:
        first, *hidden, last = dense_widths(name)
        if (first, last) != (size, outputs):
            fitting = "-".join(map(str, (size, *hidden, outputs)))
            wanted = "classes" if task is Task.classification else "to predict"
            problem = f"{name} does not fit {size} values an example and {outputs} {wanted}"
            raise InputError(f"{problem}; use {fitting}")
    elif len(shape) == 1:
        raise InputError(f"{name} needs pictures, not rows; use widths like {size}-32-{outputs}")
    design = architecture(name)
    layers = design.layers(shape, outputs, rng)
    if task is Task.regression:
        return nn.NeuralNet(layers, nn.L2LossLayer())
    return nn.NeuralNet(layers, nn.CrossEntropyLossLayer(design.smoothing))


def _dense(widths: tuple[int, ...], rng: np.random.Generator) -> list[nn.Layer]:
    return [nn.FlattenLayer(), *nn.dense_stack(widths, rng)]
