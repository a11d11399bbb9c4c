"""The three methods for stepping through a network, and the check of a layer of one's own."""

import numpy as np
import pytest

from numerink import nn


class OneNeuron(nn.NeuralNet):
    def __init__(self):
        self.dense = nn.DenseLayer(2, 1)
        self.dense.w, self.dense.b = np.array([[1.0], [-1.0]]), np.array([0.0])
        super().__init__([self.dense, nn.SigmoidLayer()], nn.L2LossLayer())


def test_a_dense_layer_worked_by_hand():
    layer = nn.DenseLayer(2, 2)
    layer.w, layer.b = np.array([[1, 2], [3, 4]]), np.array([10, 20])
    assert layer.compute_activations([[1, 0], [1, 1]]).tolist() == [[11, 22], [14, 26]]
    layer._output_error_gradient = np.array([[1, 0], [0, 2]])
    layer.compute_gradients()
    assert layer.dw.tolist() == [[1, 2], [0, 2]]
    assert layer.db.tolist() == [1, 2]
    assert layer._input_error_gradient.tolist() == [[1, 3], [4, 8]]
    layer.update_weights(0.5)
    assert layer.w.tolist() == [[0.5, 1], [3, 3]]
    assert layer.b.tolist() == [9.5, 19]


def test_a_network_step_worked_by_hand():
    net = OneNeuron()
    output, loss = net.compute_activations([[2, 2]], [[1]])
    assert (output.item(), loss) == (0.5, 0.25)
    net.compute_gradients()  # (0.5 − 1) · 0.5 · (1 − 0.5) = −0.125 reaches the dense layer.
    net.update_weights(learning_rate=1)
    assert net.dense.w.tolist() == [[1.25], [-0.75]]
    assert net.dense.b.tolist() == [0.125]


class Scale(nn.Layer):
    learnt = ("factor",)

    def __init__(self, slip=1.0):
        self.factor, self.slip = np.array([2.0, 3.0]), slip

    def forward(self, x, mode):
        def backward(dy):
            self.dfactor = self.slip * (dy * x).sum(axis=0)
            return dy * self.factor

        return x * self.factor, backward


def test_a_layer_of_ones_own_is_checked_and_trained(rng):
    x = rng.normal(size=(64, 2))
    assert len(nn.check_gradients(Scale(), x)) == 2
    net = nn.NeuralNet([Scale()], nn.L2LossLayer())
    nn.fit(net, nn.Examples(x, x * [-1, 5]), nn.Plan(100, 0.1, optimiser=nn.SGD()))
    np.testing.assert_allclose(net.layers[0].factor, [-1, 5], atol=0.01)


def test_a_slightly_wrong_gradient_is_named(rng):
    with pytest.raises(nn.GradientError, match=r"factor of layer 0 \(Scale\)"):
        nn.check_gradients(Scale(slip=1.001), rng.normal(size=(4, 2)))


def test_a_check_in_which_all_gradients_are_zero_fails():
    with pytest.raises(nn.GradientError, match="proves nothing"):
        nn.check_gradients(nn.ReLULayer(), -np.ones((2, 2)))
