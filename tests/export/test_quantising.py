from copy import copy

import numpy as np
import pytest
from exporting import dataset, for_pictures, for_rows, noise
from hypothesis import given
from hypothesis import strategies as st

from numerink import InputError, nn
from numerink.export import quantise
from numerink.export.integer import IntegerLayer
from numerink.export.stages import Stage


def test_the_rounding_rule_by_hand():
    layer = IntegerLayer(Stage(np.array([[1.0, 5.0]]), np.array([-2.0, 0.0])), np.array([4, 3]))
    inputs = np.array([[0], [3], [4], [7], [8], [255]])
    # −2/4, 1/4, 2/4, 5/4, 6/4, 253/4 and 0/3, 15/3, 20/3, 35/3, 40/3, 1275/3.
    assert layer.forward(inputs).T.tolist() == [[0, 0, 1, 1, 2, 63], [0, 5, 7, 12, 13, 255]]
    assert layer.largest_sum == 5 * 255 + 1


@given(st.integers(0, 10**6), st.integers(-8, 8), st.integers(-8, 8))
def test_integers_fit_their_types_at_any_scale(seed, weight_power, bias_power):
    rng = np.random.default_rng(seed)
    first, last = nn.DenseLayer(6, 5, rng), nn.DenseLayer(5, 2, rng)
    for layer in first, last:
        layer.w *= 10.0**weight_power
        layer.b += rng.standard_normal(layer.outputs) * 10.0**bias_power
    first.w[:, 0] = first.b[0] = 0
    classifier, rows = for_rows([first, nn.ReLULayer(), last]), rng.standard_normal((40, 6))
    net = quantise(classifier, dataset(rows))

    assert all(np.abs(layer.stage.w).max() <= 127 for layer in net.layers)
    assert 1 <= net.layers[0].divisors.min() <= net.layers[0].divisors.max() < 2**16
    hidden = np.maximum(rows @ first.w + first.b, 0)
    size = hidden.max() * np.abs(last.w).sum() + np.abs(last.b).max()
    assert np.abs(net.scores(rows) * net.score_unit - (hidden @ last.w + last.b)).max() < size / 20


@pytest.mark.parametrize(("inputs", "fits"), [(66_311, True), (66_312, False)])
def test_overflow_is_refused_exactly_where_it_begins(inputs, fits):
    layer = nn.DenseLayer(inputs, 2)
    layer.w[:] = 1
    rows = np.repeat([[0.0], [1.0]], inputs, axis=1)
    if fits:
        assert quantise(for_rows([layer]), dataset(rows)).scores(rows).max() == inputs * 255 * 127
    else:
        with pytest.raises(InputError, match=r"layer 1 could reach 2,147,514,120, which overflows"):
            quantise(for_rows([layer]), dataset(rows))


FLAT, RELU, DENSE = nn.FlattenLayer(), nn.ReLULayer(), nn.DenseLayer(4, 4)


@pytest.mark.parametrize(
    ("layers", "named"),
    [
        ([FLAT, DENSE, RELU, nn.TanhLayer(), DENSE], "TanhLayer that follows no"),
        ([FLAT, DENSE, nn.SigmoidLayer()], "SigmoidLayer at the end"),
        (
            [
                nn.ConvLayer(1, 1),
                nn.TanhLayer(),
                nn.ConvLayer(1, 1),
                RELU,
                FLAT,
                nn.DenseLayer(16, 4),
            ],
            "cannot pad a picture after tanh",
        ),
        ([FLAT, DENSE, RELU, nn.BatchNormLayer(4), DENSE], "BatchNormLayer;"),
        ([FLAT, DENSE, DENSE], "DenseLayer that no activation follows"),
        ([FLAT, DENSE, RELU], "ReLULayer at the end"),
        ([nn.MaxPoolLayer(), FLAT, DENSE], "MaxPoolLayer that follows no"),
        ([nn.ConvLayer(1, 4, (4, 4), (0, 0)), FLAT], "ConvLayer at the end"),
        ([FLAT, nn.DenseLayer(4, 1)], "a score for each label"),
    ],
)
def test_other_layers_are_refused_by_name(layers, named, rng):
    with pytest.raises(InputError, match=named):
        quantise(
            for_pictures([copy(layer) for layer in layers], (4, 4), "abcd"),
            dataset(noise(rng, 3, (4, 4))),
        )


@pytest.mark.parametrize("bias", [2**24 - 256, 2**24 - 254, 2**30])
def test_a_sum_is_exact_on_either_side_of_what_float32_holds(bias):
    layer = IntegerLayer(Stage(np.ones((1, 1)), np.array([float(bias)])))
    assert layer.forward(np.array([[255]])).tolist() == [[bias + 255]]
