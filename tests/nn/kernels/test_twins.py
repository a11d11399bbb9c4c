import copy
import ctypes
import mmap
import sys

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from numerink import nn
from numerink.nn.folding import folded
from numerink.nn.kernels import arrays, compiled_twin, convolution, cores, inference, offsets, twins


@st.composite
def blocks(draw):
    """Any convolution with any of its followers, behind another so that it must pass back dx."""
    channels = st.sampled_from([1, 3, 8, 16, 21, 32])
    inputs, outputs = draw(channels), draw(channels)
    window = draw(st.sampled_from([1, 2, 3, 3, 3, 4])), draw(st.integers(1, 5))
    padding = tuple(draw(st.integers(0, side - 1)) for side in window)
    pool = draw(st.sampled_from([None, (2, 2), (2, 1), (1, 3)]))
    shape = draw(st.integers(1, 9)), draw(st.integers(5, 15)), draw(st.integers(7, 20)), 2
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    stride = (1, 1) if pool else draw(st.sampled_from([(1, 1), (2, 2), (1, 2), (4, 1)]))
    layers = [
        nn.ConvLayer(2, inputs, rng=rng),
        nn.ConvLayer(inputs, outputs, window, padding, rng, stride=stride),
    ]
    if draw(st.booleans()):
        layers.append(nn.BatchNormLayer(outputs))
        layers[-1].gain = rng.normal(size=outputs).astype(np.float32)
        layers[-1].shift = rng.normal(size=outputs).astype(np.float32)
    layers[1].b = rng.normal(size=outputs).astype(np.float32)
    layers += [nn.ReLULayer()] * draw(st.booleans())
    layers += [nn.MaxPoolLayer(pool)] if pool else []
    return nn.NeuralNet(layers, nn.L2LossLayer()), rng.normal(size=shape).astype(np.float32)


@st.composite
def dense_pairs(draw):
    count, *widths = (draw(st.integers(1, 200)) for _ in range(4))
    rng = np.random.default_rng(count)
    layers = [nn.DenseLayer(*widths[:2], rng), nn.TanhLayer(), nn.DenseLayer(*widths[1:], rng)]
    return nn.NeuralNet(layers, nn.L2LossLayer()), rng.normal(size=(count, widths[0])).astype("f4")


def assert_twin_agrees(net, x, training):
    other = copy.deepcopy(net)
    y, backward = net.forward(x.astype(np.float64), nn.Mode(training))
    twin_y, twin_backward = compiled_twin(other).forward(x, nn.Mode(training))
    np.testing.assert_allclose(twin_y, y, atol=2e-4)

    dy = np.random.default_rng(0).normal(size=y.shape).astype(np.float32)
    backward(dy)
    twin_backward(dy)
    for (layer, name), (twin_layer, _) in zip(net.learnt(), other.learnt(), strict=True):
        expected = getattr(layer, f"d{name}")
        tolerance = 1e-3 * max(1, np.abs(expected).max())
        np.testing.assert_allclose(getattr(twin_layer, f"d{name}"), expected, atol=tolerance)
    for name, array in net.arrays().items():
        np.testing.assert_allclose(other.arrays()[name], array, atol=1e-4)


@given(blocks() | dense_pairs(), st.booleans())
@settings(max_examples=150)
def test_twins_compute_what_the_layers_define(case, training):
    assert_twin_agrees(*case, training)


def assert_fused_layers_agree(net, x):
    fused = nn.NeuralNet(inference.fused(folded(net).layers), net.loss)
    np.testing.assert_allclose(fused.predict(x), net.predict(x.astype(np.float64)), atol=2e-4)


@given(blocks() | dense_pairs(), st.sampled_from([1, 1500, offsets.SLAB_VALUES]))
@settings(max_examples=150)
def test_fused_layers_predict_the_same_in_slabs_of_any_size(case, values):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(offsets, "SLAB_VALUES", values)
        patch.setattr(inference, "slabs_of", offsets.slabs_of.__wrapped__)
        assert_fused_layers_agree(*case)


def test_twins_reach_into_skip_connections(u_net, rng):
    assert_twin_agrees(u_net, rng.normal(size=(3, 8, 12, 1)).astype(np.float32), training=True)


def fenced(size, at_end):
    """Floats that touch a page which no access survives."""
    pages = -(-size * 4 // mmap.PAGESIZE) + 2
    memory = np.frombuffer(mmap.mmap(-1, pages * mmap.PAGESIZE), np.float32)
    for page in (0, pages - 1):
        address = ctypes.c_void_p(memory.ctypes.data + page * mmap.PAGESIZE)
        assert ctypes.CDLL(None).mprotect(address, mmap.PAGESIZE, 0) == 0
    inside = memory[mmap.PAGESIZE // 4 : -mmap.PAGESIZE // 4]
    return inside[len(inside) - size :] if at_end else inside[:size]


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
@given(blocks() | dense_pairs(), st.booleans())
def test_kernels_stay_within_their_arrays(case, at_end):
    def fenced_copy(array):
        copied = fenced(array.size, at_end)
        copied[:] = array.ravel()
        return copied

    with pytest.MonkeyPatch.context() as patch:
        for module in arrays, convolution:
            patch.setattr(module, "aligned_zeros", lambda size: fenced(size, at_end))
        for module in twins, inference:
            patch.setattr(module, "flat", fenced_copy)
        patch.setattr(inference, "_local", inference._Local())
        assert_fused_layers_agree(*case)
        assert_twin_agrees(*case, training=True)


def test_equal_values_pass_the_gradient_back_once():
    layers = [nn.ConvLayer(1, 16, (1, 1), (0, 0)), nn.MaxPoolLayer()]
    assert_twin_agrees(nn.NeuralNet(layers, nn.L2LossLayer()), np.ones((2, 4, 4, 1), "f4"), True)


def test_weights_do_not_depend_on_the_number_of_cores(monkeypatch, rng):
    monkeypatch.setattr(cores, "SMALLEST_SHARE", 1)
    examples = nn.Examples(rng.random((70, 12, 12, 1)), rng.integers(0, 3, 70))

    def trained_on(count):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", count)
        rng = np.random.default_rng(1)
        block = nn.ConvLayer(1, 8, rng=rng), nn.BatchNormLayer(8), nn.ReLULayer()
        head = nn.ConvLayer(8, 5, rng=rng), nn.FlattenLayer(), nn.DenseLayer(720, 3, rng)
        net = nn.NeuralNet([*block, *head], nn.CrossEntropyLossLayer())
        nn.fit(net, examples, nn.Plan(2, 0.01))
        return net.arrays()

    np.testing.assert_equal(trained_on(1), trained_on(3))


@pytest.mark.parametrize(
    ("layers", "shape"),
    [
        ([nn.DenseLayer(4, 2)], (3, 5)),
        ([nn.ConvLayer(2, 2)], (1, 5, 5, 3)),
        ([nn.ConvLayer(2, 2, (4, 4), (0, 0))], (1, 3, 3, 2)),
        ([nn.ConvLayer(2, 4), nn.BatchNormLayer(3)], (1, 5, 5, 2)),
    ],
)
def test_an_input_that_does_not_fit_never_reaches_a_kernel(layers, shape):
    with pytest.raises(ValueError, match="does not fit"):
        compiled_twin(nn.NeuralNet(layers, nn.L2LossLayer())).predict(np.zeros(shape))


@given(st.integers(1, 200), st.integers(1, 300), st.sampled_from([128, 256]), st.booleans())
def test_a_fused_layer_that_skips_zeros_predicts_the_same(count, inputs, outputs, has_relu):
    rng = np.random.default_rng(count)
    layer = nn.DenseLayer(inputs, outputs, rng)
    layer.b = rng.normal(size=outputs).astype(np.float32)
    x = rng.normal(size=(count, inputs)) * (rng.random((count, inputs)) < 0.15)
    net = nn.NeuralNet([layer, *[nn.ReLULayer()] * has_relu], nn.L2LossLayer())
    assert_fused_layers_agree(net, x.astype(np.float32))
