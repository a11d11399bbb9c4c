import doctest
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit

from numerink.basics import xor

CURVES = {xor.SIGMOID: expit, xor.TANH: np.tanh, xor.RELU: lambda x: x.clip(min=0)}


def test_the_examples_print_as_shown():
    results = doctest.testmod(xor)
    assert results.attempted and not results.failed


@given(st.integers(0, 999), st.sampled_from(list(CURVES)))
def test_the_error_and_its_gradient_agree_with_matrix_products(seed, activation):
    curve, targets = CURVES[activation], np.array([0, 1, 1, 0])

    def outputs(weights):
        hidden = curve(
            np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]]) @ weights[:6].reshape(2, 3).T
        )
        return curve(weights[6] + hidden @ weights[7:])

    def error(weights):
        return np.mean((outputs(weights) - targets) ** 2)

    weights = np.random.default_rng(seed).normal(size=9)
    plain = weights.tolist()
    assert xor.mse(plain, activation) == pytest.approx(error(weights))
    assert xor.misclassified(plain, activation) == np.sum((outputs(weights) > 0.5) != targets)
    assert xor.grdmse(plain, activation) == pytest.approx(approx_fprime(weights, error), abs=1e-4)


def test_descent_solves_xor(rng):
    first, *_, last = islice(xor.descend(rng.uniform(-1, 1, 9).tolist(), eta=3), 2000)
    assert first.misclassified > 0 and last.misclassified == 0
    assert last.mse < 0.01


def test_arrays_give_arrays_and_lists_give_lists(rng):
    weights = rng.uniform(-1, 1, 9)
    _, by_array = islice(xor.descend(weights, 3), 2)
    _, by_list = islice(xor.descend(weights.tolist(), 3), 2)
    weights = weights - 3 * xor.grdmse(weights)
    assert weights.tolist() == by_array.weights.tolist() == by_list.weights
    assert type(xor.grdmse(weights.tolist())) is list


def test_huge_weights_do_not_overflow():
    assert xor.xor_net((1, 1), [-1e6] * 9) == 0
