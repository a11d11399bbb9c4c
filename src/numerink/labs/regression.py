"""A network of five hidden neurons learns y = x² from noisy points."""

from dataclasses import dataclass, field

import numpy as np

from numerink import nn

POINTS = 200
NOISE = 0.1
PASS_MARK = 0.013
SEEDS = 10
EPOCHS, LEARNING_RATE, BATCH_SIZE = 200, 0.1, 20


class SimpleNet(nn.NeuralNet):
    """1-5-1. The output has no activation, so it can be any number."""

    def __init__(self, rng: np.random.Generator | None = None) -> None:
        layers = [nn.DenseLayer(1, 5, rng), nn.SigmoidLayer(), nn.DenseLayer(5, 1, rng)]
        super().__init__(layers, nn.L2LossLayer())


def get_data(seed: int = 0) -> tuple[nn.Examples, nn.Examples]:
    """Training points and as many validation points, of y = x² + noise on [−1, 1]."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (2, POINTS, 1))
    y = x**2 + rng.normal(0, NOISE, x.shape)
    return nn.Examples(x[0], y[0]), nn.Examples(x[1], y[1])


@dataclass(frozen=True)
class Fit:
    seed: int
    train_loss: float
    validation_loss: float
    noise_loss: float
    """What the true function, x², scores on the same validation points."""
    history: tuple[nn.Epoch, ...] = field(repr=False)
    net: SimpleNet = field(repr=False)


@dataclass(frozen=True)
class Results:
    fit: Fit
    """That of the seed which was asked for."""
    gradient_error: float
    """Backpropagation against finite differences, relative to the gradient's size."""
    passed: int
    fits: list[Fit]


def run(seed: int = 0) -> Results:
    fits = [fit(seed + offset) for offset in range(SEEDS)]
    train, _ = get_data(seed)
    errors = nn.check_gradients(SimpleNet(np.random.default_rng(seed)), train.x, train.y)
    passed = sum(fit.validation_loss < PASS_MARK for fit in fits)
    return Results(fits[0], max(errors.values()), passed, fits)


def fit(seed: int = 0) -> Fit:
    """The seed decides the points, the first weights and the order of the batches."""
    train, validation = get_data(seed)
    net = SimpleNet(np.random.default_rng([seed, 1]))
    # Sixteen weights are learnt sooner than the compiler could start.
    plan = nn.Plan(EPOCHS, LEARNING_RATE, BATCH_SIZE, seed=seed, compiled=False)
    history = nn.fit(net, train, plan, nn.held_out(validation))
    train_loss, validation_loss = (nn.held_out(part)(net).loss for part in (train, validation))
    noise_loss = float(np.mean((validation.y - validation.x**2) ** 2))
    return Fit(seed, train_loss, validation_loss, noise_loss, history, net)
