"""A network with one output learns whether a handwritten digit is prime."""

from dataclasses import dataclass, field

import numpy as np

from numerink import nn
from numerink.digits import Classifier
from numerink.digits.preparation import PictureInput
from numerink.errors import InputError
from numerink.labs import sgd
from numerink.labs.digit_data import Digits, Part
from numerink.labs.scoring import Scored, scored

DIGITS = tuple("0123456789")
PRIMES = ("2", "3", "5", "7")
ANSWERS = ("not prime", "prime")
VALIDATION_SHARE = 0.1
HIDDEN, EPOCHS, BATCH_SIZE = 20, 50, 64
RATES = {"sigmoid": 0.03, "tanh": 0.01, "relu": 0.01}  # For batches of up to that size.
# With few pictures the network would learn them by heart, so it sees them distorted, for longer.
FEW_PICTURES, EPOCHS_IF_FEW = 20_000, 150
MISTAKES_KEPT = 12


class PrimeNet(nn.NeuralNet):
    """A network, 784-20-1 by default, whose output is near 1 for a prime and near 0 otherwise."""

    def __init__(
        self,
        rng: np.random.Generator | None = None,
        hidden: int = HIDDEN,
        activation: str = "sigmoid",
    ) -> None:
        dense = nn.dense_stack([784, hidden, 1], rng, activation)
        super().__init__([nn.FlattenLayer(), *dense, nn.SigmoidLayer()], nn.L2LossLayer())


@dataclass(frozen=True)
class Mistake:
    """A test picture that the network got wrong."""

    digit: str
    output: float
    picture: nn.Array = field(repr=False)


@dataclass(frozen=True)
class Results:
    """What the primes lab found."""

    data: Digits
    settings: sgd.Settings
    validation_count: int
    distorted: bool
    history: tuple[nn.Epoch, ...]
    test_loss: float
    test: Scored
    accuracy_by_digit: dict[str, float]
    worst_mistakes: list[Mistake]
    classifier: Classifier = field(repr=False)


def run(
    data: Digits,
    seed: int = 0,
    follow: sgd.Follow = sgd.silently,
    *,
    hidden: int = HIDDEN,
    activation: str = "sigmoid",
    epochs: int | None = None,
    batch_size: int = BATCH_SIZE,
    rate: float | None = None,
) -> Results:
    """Train and test a `PrimeNet`, on `data` from `load_digits` with `mnist_frame` set."""
    is_prime = _primality(data)

    def examples(part: Part, distortion: nn.Distortion | None = None) -> nn.Examples:
        return nn.Examples(part.x.reshape(-1, 28, 28), is_prime[part.y], augment=distortion)

    rng = np.random.default_rng(seed)
    order = rng.permutation(len(data.train))
    held, kept = np.split(order, [round(VALIDATION_SHARE * len(order))])
    is_few = len(kept) < FEW_PICTURES
    source = examples(data.train[kept], nn.Distortion() if is_few else None)
    validation = nn.held_out(examples(data.train[held]), lambda outputs: outputs > 0.5)
    epochs = epochs or (EPOCHS_IF_FEW if is_few else EPOCHS)
    # The gradient is a sum, so it grows with the batch, and the output's sum with the layer.
    batch_size = min(batch_size, len(kept))
    growth = max(1, batch_size / BATCH_SIZE) * max(1, hidden / HIDDEN) ** 0.5
    rate = rate or float(f"{RATES[activation] / growth:.2g}")
    settings = sgd.Settings(hidden, activation, epochs, batch_size, rate)
    net = PrimeNet(rng, hidden, activation)
    history = follow(sgd.train(net, source, settings, validation, rng), epochs)

    test = examples(data.test)
    outputs = net.predict(test.x).ravel()
    digits = np.array(data.labels)[data.test.y]
    is_right = (outputs > 0.5) == test.y
    worst = np.argsort(-np.abs(outputs - test.y))[:MISTAKES_KEPT]
    return Results(
        data=data,
        settings=settings,
        validation_count=len(held),
        distorted=is_few,
        history=history,
        test_loss=net.loss.forward(outputs, test.y)[0],
        test=scored(test.y.astype(int), (outputs > 0.5).astype(int), list(ANSWERS)),
        accuracy_by_digit={str(d): float(is_right[digits == d].mean()) for d in np.unique(digits)},
        worst_mistakes=[
            Mistake(str(digits[i]), float(outputs[i]), test.x[i]) for i in worst if not is_right[i]
        ],
        classifier=Classifier(net, ANSWERS, PictureInput()),
    )


def _primality(data: Digits) -> nn.Array:
    """Return 1 for each of the data's labels that is prime, and 0 for the others."""
    if others := [label for label in data.labels if label not in DIGITS]:
        raise InputError(f"the label {others[0]!r} is no digit; use 0 to 9", data.name)
    is_prime = np.isin(data.labels, PRIMES)
    if is_prime.all() or not is_prime.any():
        raise InputError("there is nothing to tell apart; give primes and other digits", data.name)
    return is_prime.astype(np.float32)
