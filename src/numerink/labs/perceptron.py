"""The multi-class perceptron, trained several times and set beside the distance methods."""

import logging
import warnings
from dataclasses import dataclass, field

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from numerink.estimators import Perceptron
from numerink.labs.digit_data import Digits
from numerink.labs.distances import classify
from numerink.labs.scoring import TrainAndTest, scored
from numerink.nn import Array

RUNS = 10
RUNS_IF_INSEPARABLE = 3  # Each of these lasts until the perceptron's patience is spent.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """One training of the perceptron."""

    separated: bool
    mistakes: list[int]
    """Training examples that are wrong after each epoch."""
    scores: TrainAndTest
    weights: Array = field(repr=False)


@dataclass(frozen=True)
class Spread:
    """A mean, with the sample's standard deviation."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, values: list[float]) -> "Spread":
        return cls(float(np.mean(values)), float(np.std(values, ddof=1)))


@dataclass(frozen=True)
class Results:
    """What the perceptron lab found."""

    data: Digits
    weights_shape: tuple[int, ...]
    train_accuracy: Spread
    test_accuracy: Spread
    epochs: Spread
    runs: list[Run]
    distance_methods: dict[str, TrainAndTest]


def run(data: Digits, seed: int = 0) -> Results:
    """Train the perceptron several times, and score the distance methods beside it."""
    runs: list[Run] = []
    for own_seed in np.random.SeedSequence(seed).generate_state(RUNS).tolist():
        runs.append(train_once(data, own_seed))
        if len(runs) == RUNS_IF_INSEPARABLE and not any(run.separated for run in runs):
            break
    return Results(
        data,
        runs[0].weights.shape,
        Spread.of([run.scores.train.accuracy for run in runs]),
        Spread.of([run.scores.test.accuracy for run in runs]),
        Spread.of([len(run.mistakes) for run in runs]),
        runs,
        classify(data, seed),
    )


def train_once(data: Digits, seed: int) -> Run:
    """Train one perceptron, and score it on both parts."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Logged below.
        model = Perceptron(random_state=seed).fit(data.train.x, data.train.y)
    if not model.separated_:
        log.info(
            "The perceptron stopped after %d epochs with %d examples wrong; "
            "the classes may not be separable.",
            len(model.mistakes_),
            min(model.mistakes_),
        )
    train, test = (
        scored(part.y, model.predict(part.x), data.labels) for part in (data.train, data.test)
    )
    return Run(model.separated_, model.mistakes_, TrainAndTest(train, test), model.weights_)
