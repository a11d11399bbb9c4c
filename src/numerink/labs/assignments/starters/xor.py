"""Assignment: teach a network of nine weights to compute XOR, by gradient descent.

The network has two inputs, two hidden nodes and one output node. Each of those three nodes adds
a bias to the weighted sum of its two inputs, and passes the result through the sigmoid,
1 / (1 + exp(-x)). That makes nine weights, which are kept in one NumPy array. Their order is up
to you, as long as all your functions use the same.

Write the body of each function, for a mark each. Check your work at any time with:

    numerink check xor xor.py

Some starts get stuck, so run the file a few times. Then experiment, in a copy of this file:

  - Try other learning rates, and smaller and larger first weights. How often does it get stuck?
  - Put tanh or max(0, x) in place of the sigmoid. What changes, and why?
  - Do not learn at all: draw random weights until none of the four patterns is wrong. How many
    draws does that take?
"""

import numpy as np

PATTERNS = [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]  # Inputs, and the target.


def xor_net(inputs, weights):
    """Return the network's output, a number between 0 and 1, for a pair of inputs.

    If all nine weights are 0, it is 0.5.
    """


def mse(weights):
    """Return the mean, over the four patterns, of (output - target) squared.

    If all nine weights are 0, it is 0.25.
    """


def misclassified(weights):
    """Return how many of the four patterns are wrong. An output above 0.5 means 1, any other 0."""


def grdmse(weights):
    """Return an array of nine numbers: the derivative of mse by each weight, in their order."""


def gradient_descent(weights, eta, steps):
    """Return the weights after so many steps, each of which subtracts eta times the gradient."""


if __name__ == "__main__":
    weights = np.random.default_rng().uniform(-1, 1, 9)
    for step in range(0, 2001, 200):
        print(f"step {step}: error {mse(weights)}, {misclassified(weights)} wrong")
        weights = gradient_descent(weights, eta=3.0, steps=200)
