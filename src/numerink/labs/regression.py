"""A network of five hidden neurons learns y = x² from noisy points."""

from dataclasses import dataclass, field

import numpy as np

from numerink import nn
from numerink.digits import Regressor
from numerink.labs import sgd

POINTS = 200
NOISE = 0.1
PASS_MARK = 0.013
SEEDS = 10
HIDDEN, EPOCHS, BATCH_SIZE = 5, 800, 20


class SimpleNet(nn.NeuralNet):
    """A network, 1-5-1 by default, whose output has no activation and so can be any number."""

    def __init__(
        self,
        rng: np.random.Generator | None = None,
        hidden: int = HIDDEN,
        activation: str = "sigmoid",
    ) -> None:
        super().__init__(nn.dense_stack([1, hidden, 1], rng, activation), nn.L2LossLayer())


def get_data(seed: int = 0) -> tuple[nn.Examples, nn.Examples]:
    """Draw training points and as many validation points, of y = x² + noise on [−1, 1]."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (2, POINTS, 1))
    y = x**2 + rng.normal(0, NOISE, x.shape)
    return nn.Examples(x[0], y[0]), nn.Examples(x[1], y[1])


@dataclass(frozen=True)
class Fit:
    """One trained network, with its losses."""

    seed: int
    train_loss: float
    validation_loss: float
    noise_loss: float
    """What the true function, x², scores on the same validation points."""
    history: tuple[nn.Epoch, ...] = field(repr=False)
    net: SimpleNet = field(repr=False)

    def as_regressor(self) -> Regressor:
        """Give the network in the form that `predict` and `export` take."""
        return Regressor.unscaled(self.net, inputs=1)


@dataclass(frozen=True)
class Results:
    """What the regression lab found."""

    settings: sgd.Settings
    fit: Fit
    """That of the seed which was asked for."""
    gradient_error: float
    """Backpropagation against finite differences, relative to the gradient's size."""
    passed: int
    fits: list[Fit]


def settings_for(
    hidden: int = HIDDEN,
    activation: str = "sigmoid",
    epochs: int = EPOCHS,
    batch_size: int = BATCH_SIZE,
    rate: float | None = None,
) -> sgd.Settings:
    """Fill in the settings. A given rate is held; the default starts as high as is safe, and falls.

    Descent overshoots once the rate times the loss's curvature passes 2. For the output layer,
    that curvature is at most the batch's sum of squared inputs, the bias's 1 among them.
    """
    batch_size = min(batch_size, POINTS)
    curvature = batch_size * (1 + hidden * (0.25 if activation == "sigmoid" else 1))
    default = float(f"{1.35 / curvature:.2g}")
    return sgd.Settings(hidden, activation, epochs, batch_size, rate or default, not rate)


def run(seed: int = 0, settings: sgd.Settings | None = None) -> Results:
    """Fit a network for each of several seeds, and check the gradients."""
    settings = settings or settings_for()
    fits = [fit(seed + offset, settings) for offset in range(SEEDS)]
    train, _ = get_data(seed)
    net = SimpleNet(np.random.default_rng(seed), settings.hidden, settings.activation)
    errors = nn.check_gradients(net, train.x, train.y, tolerance=np.inf)  # The report tells.
    passed = sum(fit.validation_loss < PASS_MARK for fit in fits)
    return Results(settings, fits[0], max(errors.values()), passed, fits)


def fit(seed: int = 0, settings: sgd.Settings | None = None) -> Fit:
    """Train one network. The seed decides the points, the first weights and the batches."""
    settings, rng = settings or settings_for(), np.random.default_rng([seed, 1])
    train, validation = get_data(seed)
    net = SimpleNet(rng, settings.hidden, settings.activation)
    history = sgd.silently(
        sgd.train(net, train, settings, nn.held_out(validation), rng), settings.epochs
    )
    train_loss, validation_loss = (nn.held_out(part)(net).loss for part in (train, validation))
    noise_loss = float(np.mean((validation.y - validation.x**2) ** 2))
    return Fit(seed, train_loss, validation_loss, noise_loss, history, net)
