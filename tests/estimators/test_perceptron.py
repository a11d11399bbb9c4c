import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.exceptions import ConvergenceWarning

from numerink.estimators import Perceptron
from numerink.estimators.perceptron import SparseRows, learn_epoch


@given(st.integers(0, 999), st.sampled_from([0, 0.03, 1]), st.sampled_from([2, 16, 37]))
def test_the_kernel_equals_the_plain_rule(seed, mislabelled, classes):
    rng = np.random.default_rng(seed)
    x = (rng.integers(-9, 9, (150, 4)) * (rng.random((150, 4)) < 0.6)).astype(np.float32)
    weights, order = rng.integers(-9, 9, (4, classes)).astype(np.float32), rng.permutation(150)
    y = (x @ weights).argmax(axis=1)
    y = np.where(rng.random(150) < mislabelled, rng.integers(0, classes, 150), y)
    expected = weights.copy()
    for i in order:
        winner = (x[i] @ expected).argmax()
        expected[:, y[i]] += x[i]
        expected[:, winner] -= x[i]
    learn_epoch(weights, SparseRows.of(x), y, order, np.empty(classes, np.float32))
    assert np.array_equal(weights, expected)


def test_separable_data_is_learnt_by_one_matrix_with_a_bias_row():
    x, y = load_digits(return_X_y=True)
    x, y = x[:500] / 16, y[:500]
    model = Perceptron(random_state=0).fit(x, y)
    assert model.separated_ and model.weights_.shape == (65, 10)
    assert ((x @ model.weights_[:-1] + model.weights_[-1]).argmax(axis=1) == y).all()


def test_it_stops_and_says_so_when_no_line_separates_the_classes():
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    with pytest.warns(ConvergenceWarning, match="of 4 examples wrong.*linearly separable"):
        model = Perceptron(random_state=0).fit(x, y)
    assert not model.separated_
    assert model.score(x, y) == 1 - min(model.mistakes_) / 4
