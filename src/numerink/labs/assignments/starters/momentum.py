"""Assignment: learn a truth table one pattern at a time, with momentum.

The network has one hidden layer, and all its neurons are sigmoids. After each pattern, every
weight takes a step down the error's gradient, and also repeats a share of its last step. That
share is the momentum.

Write the body of each function, with plain lists; you may import math. Check your work at any
time with:

    numerink check momentum momentum.py

Beside this file, in.csv and out.csv hold the inputs and the targets of XOR. Once it works, run it
several times, since some starts get stuck. Then see how many epochs it needs with alpha = 0.
"""

from random import Random


def read_data(input_data_file, output_data_file):
    """Return the table (inputs, targets). Each is a list that has a list of numbers per pattern.

    A file has a line for each pattern, with commas between its numbers. Blank lines do not count.
    For in.csv and out.csv the result is

        ([[0, 0], [0, 1], [1, 0], [1, 1]], [[0], [1], [1], [0]])

    Return None if a file is missing, if it holds something that is no number, or if the two have
    different numbers of patterns. (6 marks)
    """


def neuron(x, w, b):
    """Return 1 / (1 + exp(-a)), where a is the bias b plus each input times its weight.

    neuron([1, 0], [2.0, 5.0], -2.0) is 0.5. (6 marks)
    """


def shuffle_index(count, rng):
    """Return a list of the numbers from 0 to count - 1, in an order drawn from rng, a Random.

    (2 marks)
    """


def update_network(network, table, eta, alpha, p):
    """Learn from pattern p of the table, and return the error that it had before.

    That error is half the sum, over the outputs z, of (target - z) squared.

    First find each neuron's delta. An output's is (target - z) * z * (1 - z). That of a hidden
    neuron with the output h is h * (1 - h) times the sum, over the outputs, of the output's delta
    times its weight for that hidden neuron.

    Only then change the weights, in both layers. A weight's change is

        eta * its neuron's delta * its input + alpha * its last change

    Add that to the weight, and store it for next time. A bias is a weight whose input is 1.
    (6 marks)
    """


def learn(network, table, eta, alpha, epochs, rng):
    """Train for so many epochs, and return a list with the summed error of each.

    An epoch calls update_network once for every pattern, in a new random order. (6 marks)
    """


# The rest is given.


class Layer:
    """Neuron j has the bias biases[j], and the weight weights[j][i] for its input i."""

    def __init__(self, inputs, neurons, rng):
        self.weights = [[rng.uniform(-0.5, 0.5) for _ in range(inputs)] for _ in range(neurons)]
        self.biases = [rng.uniform(-0.5, 0.5) for _ in range(neurons)]
        self.weight_changes = [[0.0] * inputs for _ in range(neurons)]
        self.bias_changes = [0.0] * neurons

    def outputs(self, x):
        return [neuron(x, w, b) for w, b in zip(self.weights, self.biases, strict=True)]


class Network:
    def __init__(self, inputs, hidden, outputs, rng):
        self.hidden = Layer(inputs, hidden, rng)
        self.output = Layer(hidden, outputs, rng)

    def outputs(self, x):
        return self.output.outputs(self.hidden.outputs(x))


def main():
    table = read_data("in.csv", "out.csv")
    if table is None:
        raise SystemExit("read_data gave no table.")
    inputs, targets = table
    rng = Random()
    network = Network(len(inputs[0]), 2, len(targets[0]), rng)
    errors = learn(network, table, eta=0.5, alpha=0.9, epochs=2000, rng=rng)
    print(f"The error went from {errors[0]:.4f} to {errors[-1]:.4f}.")
    for x, target in zip(inputs, targets, strict=True):
        print(x, "should give", target, "and gives", [round(z, 3) for z in network.outputs(x)])


if __name__ == "__main__":
    main()
