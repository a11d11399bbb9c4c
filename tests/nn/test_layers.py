from copy import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from numerink import nn
from numerink.nn.folding import folded

PICTURES = (3, 5, 7, 2)
LAYERS = {
    "dense": (lambda: nn.DenseLayer(4, 3), (5, 4)),
    "sigmoid": (nn.SigmoidLayer, (5, 4)),
    "tanh": (nn.TanhLayer, (5, 4)),
    "relu": (nn.ReLULayer, (5, 4)),
    "dropout": (lambda: nn.DropoutLayer(0.3), (5, 4)),
    "flatten": (nn.FlattenLayer, PICTURES),
    "batch norm of rows": (lambda: nn.BatchNormLayer(4), (5, 4)),
    "batch norm of pictures": (lambda: nn.BatchNormLayer(2), PICTURES),
    "conv": (lambda: nn.ConvLayer(2, 3), PICTURES),
    "conv without padding": (lambda: nn.ConvLayer(2, 3, (4, 2), (0, 1)), PICTURES),
    "conv with strides": (lambda: nn.ConvLayer(2, 3, stride=(2, 3)), PICTURES),
    "pixel shuffle": (lambda: nn.PixelShuffleLayer((2, 3)), (2, 3, 2, 12)),
    "skip": (lambda: nn.SkipLayer([nn.ConvLayer(2, 2), nn.SkipLayer([nn.TanhLayer()])]), PICTURES),
    "pool": (nn.MaxPoolLayer, PICTURES),
    "pool of rows": (lambda: nn.MaxPoolLayer((2, 1)), PICTURES),
}
each_layer = pytest.mark.parametrize(("make", "shape"), LAYERS.values(), ids=LAYERS)


@each_layer
def test_derivative_matches_finite_differences(make, shape, rng):
    assert max(nn.check_gradients(make(), rng.normal(size=shape)).values()) < 1e-6


@each_layer
def test_float32_stays_float32(make, shape, rng):
    y, backward = make().forward(rng.normal(size=shape).astype(np.float32), nn.Mode(True, rng))
    assert y.dtype == backward(y).dtype == np.float32


@each_layer
def test_prediction_stores_nothing(make, shape, rng):
    layer = make()
    before = {name: copy(value) for name, value in vars(layer).items()}
    nn.NeuralNet([layer], nn.L2LossLayer()).predict(rng.normal(size=shape))
    np.testing.assert_equal(vars(layer), before)


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 3), st.integers(0, 3))
def test_convolution_matches_scipy(rows, columns, top, left):
    rng, padding = np.random.default_rng(0), (top % rows, left % columns)
    layer, x = nn.ConvLayer(2, 3, (rows, columns), padding, rng), rng.normal(size=PICTURES)
    padded = np.pad(x[0], [(padding[0],) * 2, (padding[1],) * 2, (0, 0)])
    expected = np.dstack([correlate(padded, layer.w[..., k], "valid") for k in range(3)])
    np.testing.assert_allclose(layer.forward(x, nn.PREDICTING)[0][0], expected, atol=1e-6)


def test_strides_leave_out_the_windows_between(rng):
    strided, plain, x = nn.ConvLayer(2, 3, stride=(2, 3)), nn.ConvLayer(2, 3), rng.random(PICTURES)
    plain.w = strided.w
    expected = plain.compute_activations(x)[:, ::2, ::3]
    np.testing.assert_allclose(strided.compute_activations(x), expected)


def test_pixel_shuffle_deals_channels_row_by_row():
    y = nn.PixelShuffleLayer().compute_activations(np.arange(8).reshape(1, 1, 2, 4))
    assert y[0, ..., 0].tolist() == [[0, 1, 4, 5], [2, 3, 6, 7]]


def test_pooling_gives_a_tie_to_the_first():
    _, backward = nn.MaxPoolLayer().forward(np.ones((1, 2, 3, 1)), nn.PREDICTING)
    assert backward(np.full((1, 1, 1, 1), 5.0))[0, ..., 0].tolist() == [[5, 0, 0], [0, 0, 0]]


def test_sigmoid_does_not_overflow():
    with np.errstate(all="raise"):
        assert nn.SigmoidLayer().compute_activations([[-1e4, 0, 1e4]]).tolist() == [[0, 0.5, 1]]


def test_batch_norm_predicts_with_what_it_measured(rng):
    layer = nn.BatchNormLayer(1)
    for _ in range(100):
        layer.compute_activations(rng.normal(10, 2, (500, 1)))
    assert layer.forward(np.array([[12.0]]), nn.PREDICTING)[0].item() == pytest.approx(1, abs=0.05)


def test_dropout_keeps_the_mean(rng):
    y, _ = nn.DropoutLayer(0.25).forward(np.ones((200, 200)), nn.Mode(True, rng))
    assert (y == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)


def test_folding_changes_no_prediction(rng):
    block = nn.ConvLayer(2, 4), nn.BatchNormLayer(4), nn.ReLULayer(), nn.MaxPoolLayer()
    head = nn.FlattenLayer(), nn.DropoutLayer(0.5), nn.DenseLayer(24, 3), nn.BatchNormLayer(3)
    net, x = nn.NeuralNet([*block, *head], nn.L2LossLayer()), rng.normal(size=PICTURES)
    for array in net.arrays().values():
        array[...] = rng.uniform(0.1, 1, array.shape) * (
            rng.choice([-1, 1]) if array.ndim > 1 else 1
        )
    assert len(folded(net).layers) == 5
    np.testing.assert_allclose(folded(net).predict(x), net.predict(x), rtol=1e-5)
