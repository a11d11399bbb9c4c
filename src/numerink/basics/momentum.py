"""Backpropagation with momentum, one pattern at a time, for any truth table."""

import logging
from dataclasses import dataclass
from random import Random

from numerink.basics.inference import Matrix, Vector, linear
from numerink.basics.truth_table import TruthTable
from numerink.basics.xor import sigmoid
from numerink.errors import InputError

ETA = 0.5  # The learning rate.
ALPHA = 0.9  # The momentum: the share of its last change that a weight repeats.
INITIAL_RANGE = 0.5
LEARNT = 0.001  # An epoch's summed error must fall below this.
# A start is stuck when so many epochs leave the error above this share of what it was.
PATIENCE, PROGRESS = 1000, 0.9
MAX_STARTS = 25


def neuron(x: Vector, w: Vector, b: float) -> float:
    """Return the sigmoid of b + Σ w·x.

    >>> neuron([1, 0], [2.0, 5.0], -2.0)
    0.5
    """
    return sigmoid(linear(x, w, b))


class Layer:
    """A row of weights and a bias for each neuron, and the last change to each of them."""

    def __init__(self, inputs: int, neurons: int, rng: Random) -> None:
        def draw(count: int) -> Vector:
            return [rng.uniform(-INITIAL_RANGE, INITIAL_RANGE) for _ in range(count)]

        self.weights = [draw(inputs) for _ in range(neurons)]
        self.biases = draw(neurons)
        self.weight_changes = [[0.0] * inputs for _ in range(neurons)]
        self.bias_changes = [0.0] * neurons

    def outputs(self, x: Vector) -> Vector:
        return [neuron(x, w, b) for w, b in zip(self.weights, self.biases, strict=True)]

    def update(self, x: Vector, deltas: Vector, eta: float, alpha: float) -> None:
        """Move each weight by eta · delta · input + alpha · last change. A bias's input is 1."""
        for j, delta in enumerate(deltas):
            weights, changes = self.weights[j], self.weight_changes[j]
            for i, value in enumerate(x):
                changes[i] = eta * delta * value + alpha * changes[i]
                weights[i] += changes[i]
            self.bias_changes[j] = eta * delta + alpha * self.bias_changes[j]
            self.biases[j] += self.bias_changes[j]


class Network:
    """One hidden layer, with as many inputs and outputs as the table has."""

    def __init__(self, table: TruthTable, hidden: int, rng: Random) -> None:
        self.hidden = Layer(len(table.inputs[0]), hidden, rng)
        self.output = Layer(hidden, len(table.targets[0]), rng)

    def outputs(self, x: Vector) -> Vector:
        return self.output.outputs(self.hidden.outputs(x))


def shuffle_index(count: int, rng: Random) -> list[int]:
    """Return the numbers from 0 to `count` − 1 in a random order."""
    return rng.sample(range(count), count)


def update_network(network: Network, table: TruthTable, eta: float, alpha: float, p: int) -> float:
    """Learn from pattern `p`. Return the error, ½·Σ(target − output)², that it had before."""
    x = table.inputs[p]
    hidden = network.hidden.outputs(x)
    outputs = network.output.outputs(hidden)
    misses = [t - z for t, z in zip(table.targets[p], outputs, strict=True)]

    # A neuron's delta is how fast the error falls as the neuron's sum rises.
    output_deltas = [miss * z * (1 - z) for miss, z in zip(misses, outputs, strict=True)]
    outgoing = zip(*network.output.weights, strict=True)
    hidden_deltas = [
        linear(output_deltas, list(weights), 0) * h * (1 - h)
        for weights, h in zip(outgoing, hidden, strict=True)
    ]
    network.output.update(hidden, output_deltas, eta, alpha)
    network.hidden.update(x, hidden_deltas, eta, alpha)
    return sum(miss * miss for miss in misses) / 2


def learn_epoch(
    network: Network, table: TruthTable, eta: float, alpha: float, rng: Random
) -> float:
    """Visit every pattern once, in a fresh random order. Return the sum of their errors."""
    order = shuffle_index(len(table.inputs), rng)
    return sum(update_network(network, table, eta, alpha, p) for p in order)


def learn_start(
    network: Network,
    table: TruthTable,
    eta: float,
    alpha: float,
    rng: Random,
    epochs: int | None = None,
) -> Vector:
    """Train until the table is learnt or the network is stuck, and return each epoch's error.

    If `epochs` is given, it is stuck when it has had so many, and not before.
    """
    errors: Vector = []
    while True:
        errors.append(learn_epoch(network, table, eta, alpha, rng))
        if errors[-1] < LEARNT or (len(errors) == epochs if epochs else _is_stuck(errors)):
            return errors


@dataclass(frozen=True)
class Learning:
    """A trained network, and the errors on the way to it."""

    network: Network
    errors: Matrix
    """For each start, the error of each epoch. All but the last start got stuck."""

    @property
    def restarts(self) -> int:
        return len(self.errors) - 1


def learn(
    table: TruthTable,
    hidden: int = 2,
    eta: float = ETA,
    alpha: float = ALPHA,
    seed: int = 0,
    epochs: int | None = None,
) -> Learning:
    """Train a network on the table, starting again from new weights whenever it is stuck."""
    rng = Random(seed)
    errors = []
    for start in range(1, MAX_STARTS + 1):
        network = Network(table, hidden, rng)
        errors.append(learn_start(network, table, eta, alpha, rng, epochs))
        if errors[-1][-1] < LEARNT:
            return Learning(network, errors)
        logging.getLogger(__name__).info(
            "Start %d is stuck at an error of %.3f.", start, errors[-1][-1]
        )
    raise InputError(
        f"all {MAX_STARTS} starts got stuck; try more hidden neurons than {hidden}, "
        f"another rate than {eta:g}, or more epochs"
    )


def _is_stuck(errors: Vector) -> bool:
    # Looking only now and then, at the best of each stretch, lets a noisy error pass.
    if len(errors) % PATIENCE or len(errors) == PATIENCE:
        return False
    return min(errors[-PATIENCE:]) > PROGRESS * min(errors[:-PATIENCE])
