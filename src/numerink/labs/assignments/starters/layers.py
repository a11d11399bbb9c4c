"""Assignment: backpropagation through layers, for a parabola and for prime digits.

A network is a row of layers with a loss at the end. One step of training runs them forwards,
passes the loss's gradient backwards, and moves each weight against its gradient. Arrays have a
row for each example of the batch.

Write the three empty methods of DenseLayer, and the three of NeuralNet. SigmoidLayer and
L2LossLayer show the pattern. Ten more marks are for all six working together. Check your work,
and then train two networks with it:

    numerink check layers layers.py
    python layers.py

The first network learns y = x * x from the noisy points in points.csv. The second learns whether
a handwritten digit is prime, from the 5,000 pictures in digits.npz, which are MNIST's (LeCun,
Cortes and Burges). Then try other learning rates, hidden sizes and numbers of epochs.
"""

import numpy as np


class DenseLayer:
    """Every output is a weighted sum of all the inputs, plus a bias."""

    def __init__(self, inputs, outputs):
        self.w = np.random.default_rng().normal(0, inputs**-0.5, (inputs, outputs))
        self.b = np.zeros((1, outputs))

    def compute_activations(self, x):
        """Return the outputs, (batch, outputs), for the inputs x, (batch, inputs).

        Keep whatever compute_gradients will need. (15 marks)
        """

    def compute_gradients(self):
        """Work backwards from self._output_error_gradient, the loss's gradient at the outputs.

        Store the loss's gradient at the weights in self.dw, at the biases in self.db, and at the
        inputs in self._input_error_gradient. Each has the shape of the array that it belongs to,
        so dw and db are sums over the batch. (20 marks)
        """

    def update_weights(self, learning_rate):
        """Subtract from w and from b the learning rate times its gradient. (10 marks)"""


class SigmoidLayer:
    """Squeezes each value into the range from 0 to 1."""

    def compute_activations(self, x):
        self._output = 0.5 + 0.5 * np.tanh(0.5 * x)  # 1 / (1 + exp(-x)), but it cannot overflow.
        return self._output

    def compute_gradients(self):
        slope = self._output * (1 - self._output)
        self._input_error_gradient = self._output_error_gradient * slope

    def update_weights(self, learning_rate):
        """There is nothing to learn."""


class L2LossLayer:
    """Reports the mean squared error, and passes back the gradient of half the summed one."""

    def compute_activations(self, prediction, target):
        self._error = prediction - target
        return np.mean(self._error**2)

    def compute_gradients(self):
        self._input_error_gradient = self._error


class NeuralNet:
    def __init__(self, layers, loss):
        self.layers = layers
        self.loss = loss

    def compute_activations(self, x, target):
        """Pass x through each layer in turn. Return the last output and its loss. (10 marks)"""

    def compute_gradients(self):
        """Have the loss compute its gradient, and then each layer, from the last to the first.

        A layer's _output_error_gradient is the _input_error_gradient of what follows it.
        (10 marks)
        """

    def update_weights(self, learning_rate):
        """Have every layer update its weights. (5 marks)"""


# The rest is given.


def train(net, x, y, learning_rate, batch_size, epochs):
    rng = np.random.default_rng()
    for _ in range(epochs):
        for batch in np.array_split(rng.permutation(len(x)), len(x) // batch_size):
            net.compute_activations(x[batch], y[batch])
            net.compute_gradients()
            net.update_weights(learning_rate)


def regression():
    x, y = np.hsplit(np.loadtxt("points.csv", delimiter=",", skiprows=1), 2)
    net = NeuralNet([DenseLayer(1, 5), SigmoidLayer(), DenseLayer(5, 1)], L2LossLayer())
    train(net, x[:200], y[:200], learning_rate=0.01, batch_size=20, epochs=1000)
    _, loss = net.compute_activations(x[200:], y[200:])
    print(f"Parabola: the loss on 200 new points is {loss:.4f}. Aim for less than 0.013.")


def primes():
    digits = np.load("digits.npz")
    x, y = digits["images"].reshape(-1, 784) / 255, np.isin(digits["labels"], [2, 3, 5, 7])[:, None]
    is_test = digits["split"] == "test"
    layers = [DenseLayer(784, 20), SigmoidLayer(), DenseLayer(20, 1), SigmoidLayer()]
    net = NeuralNet(layers, L2LossLayer())
    train(net, x[~is_test], y[~is_test], learning_rate=0.03, batch_size=64, epochs=50)
    output, _ = net.compute_activations(x[is_test], y[is_test])
    print(f"Primes: {np.mean((output > 0.5) == y[is_test]):.1%} of new pictures are right.")


if __name__ == "__main__":
    regression()
    primes()
