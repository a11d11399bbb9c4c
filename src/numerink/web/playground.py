"""Small networks that learn a few steps at a time, for the Train view to draw."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from numerink import nn
from numerink.basics.xor import PATTERNS
from numerink.errors import DivergedError, InputError
from numerink.files.datasets import load_data
from numerink.nn.steppers import Learner, NumpyStepper

TaskName = Literal["xor", "parabola", "digits"]

MOST_HIDDEN = 32
RUNAWAY_LOSS = 1e6
DIGITS_SHOWN = 4  # Of each class.


@dataclass(frozen=True)
class Settings:
    """The rate and momentum may change between steps. The rest decide the first weights."""

    rate: float
    momentum: float
    activation: Literal["sigmoid", "tanh", "relu"]
    hidden: int
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 < self.rate <= 1000 and 0 <= self.momentum < 1):
            raise InputError("give a rate above 0, up to 1000, and a momentum from 0 to below 1")
        if not 1 <= self.hidden <= MOST_HIDDEN or self.seed < 0:
            raise InputError(f"give 1 to {MOST_HIDDEN} hidden units, and a seed of 0 or more")


@dataclass(frozen=True)
class Task:
    """Something to learn, and settings with which it is learnt."""

    defaults: Settings
    train: nn.Examples
    held_out: nn.Examples | None
    batch_size: int
    shown: nn.Examples
    """The examples that are drawn."""
    probes: nn.Array
    """The inputs whose outputs are drawn."""
    outputs: int = 1
    loss: Callable[[], nn.LossLayer] = nn.L2LossLayer
    ends_in_sigmoid: bool = False
    decide: Callable[[nn.Array], nn.Array] | None = None
    """Turns outputs into classes, if there are any."""


def _xor() -> Task:
    inputs, targets = zip(*PATTERNS, strict=True)
    patterns = nn.Examples(np.array(inputs), np.array(targets, np.float32))
    side = np.linspace(-0.25, 1.25, 49)
    return Task(
        Settings(rate=3, momentum=0.9, activation="sigmoid", hidden=2),
        train=patterns,
        held_out=None,
        batch_size=len(patterns),
        shown=patterns,
        probes=np.stack(np.meshgrid(side, side[::-1]), axis=-1).reshape(-1, 2),  # Top row first.
        ends_in_sigmoid=True,
        decide=lambda outputs: outputs > 0.5,
    )


def _parabola() -> Task:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (2, 200, 1))
    y = (x**2 + rng.normal(0, 0.1, x.shape)).astype(np.float32)
    train, held_out = map(nn.Examples, x, y)
    return Task(
        Settings(rate=0.1, momentum=0.9, activation="tanh", hidden=5),
        train=train,
        held_out=held_out,
        batch_size=50,
        shown=train,
        probes=np.linspace(-1.25, 1.25, 101)[:, None],
    )


def _digits() -> Task:
    sample = load_data("sample")
    train, held_out = (
        nn.Examples(np.reshape(part.inputs, (-1, 784)) / np.float32(255), part.labels.astype(int))
        for part in (sample.train, sample.test)
        if part
    )
    chosen = np.transpose([np.flatnonzero(held_out.y == d)[:DIGITS_SHOWN] for d in range(10)])
    shown = nn.Examples(held_out.x[chosen.ravel()], held_out.y[chosen.ravel()])
    return Task(
        Settings(rate=0.03, momentum=0.9, activation="tanh", hidden=16),
        train=train,
        held_out=held_out,
        batch_size=32,
        shown=shown,
        probes=shown.x,
        outputs=10,
        loss=nn.CrossEntropyLossLayer,
        decide=lambda outputs: outputs.argmax(axis=1),
    )


@cache
def task_named(name: TaskName) -> Task:
    return {"xor": _xor, "parabola": _parabola, "digits": _digits}[name]()


@dataclass(frozen=True)
class Score:
    loss: float
    count: int
    misclassified: int | None


class Training:
    """A network of one hidden layer, learning a task by gradient descent with momentum."""

    def __init__(self, task: Task, settings: Settings) -> None:
        self.task, self.settings = task, settings
        self.widths = task.train.x.shape[1], settings.hidden, task.outputs
        rng = np.random.default_rng(settings.seed)
        layers = nn.dense_stack(self.widths, rng, settings.activation)
        if task.ends_in_sigmoid:
            layers.append(nn.SigmoidLayer())
        self.net = nn.NeuralNet(layers, task.loss())
        self.learner = Learner(self.net, nn.SGD(settings.momentum))

    def state(self) -> bytes:
        """Give the weights and then their velocities, as little-endian float32."""
        return np.vstack([self.learner.weights, self.learner.state]).astype("<f4").tobytes()

    def resume(self, state: bytes, step: int) -> None:
        """Go on from what `state()` gave after so many steps."""
        if len(state) != 2 * self.learner.weights.nbytes:
            raise InputError("the state is that of another network; start again")
        self.learner.weights[:], self.learner.state[:] = np.frombuffer(state, "<f4").reshape(2, -1)
        self.learner.steps_taken = step

    def advance(self, steps: int) -> None:
        """Take a step for each of so many batches, which depend only on the seed and the step."""
        stepper, train = NumpyStepper(self.learner, self.net), self.task.train
        rates = np.array([self.settings.rate])
        for _ in range(steps):
            rng = np.random.default_rng([self.settings.seed, self.learner.steps_taken])
            x, y = train.take(rng.choice(len(train), self.task.batch_size, replace=False), rng)
            stepper.run(x, y, len(x), rates, nn.Mode(training=True, rng=rng))

    def score(self, examples: nn.Examples) -> Score:
        """Measure the network, and raise `DivergedError` if it has run away."""
        result = nn.held_out(examples, self.task.decide)(self.net)
        if not (result.loss < RUNAWAY_LOSS and np.isfinite(self.learner.weights).all()):
            raise DivergedError("training diverged; lower the rate or momentum, and start again")
        wrong = None if result.accuracy is None else round((1 - result.accuracy) * len(examples))
        return Score(result.loss, len(examples), wrong)
