import numpy as np
import pytest
from sklearn.metrics import log_loss

from numerink import nn


def test_gradient_matches_finite_differences(rng):
    prediction, target = rng.normal(size=(2, 3, 4, 5)), rng.random((2, 2, 3, 4, 5))
    assert max(nn.check_gradients(nn.MapLossLayer(2), prediction, target).values()) < 1e-6


def test_binary_maps_are_scored_as_scikit_learn_does(rng):
    logits, wanted = rng.normal(size=(2, 3, 4, 1)), rng.integers(0, 2, (2, 3, 4, 1))
    loss, _ = nn.MapLossLayer(1).forward(logits, np.stack([wanted, np.ones_like(logits)], 1))
    assert loss == pytest.approx(log_loss(wanted.ravel(), 1 / (1 + np.exp(-logits.ravel()))))


def test_quantities_count_by_their_weight():
    target = np.array([[3.0, 9.0], [2.0, 0.0]]).reshape(1, 2, 1, 1, 2)
    loss, _ = nn.MapLossLayer().forward(np.ones((1, 1, 1, 2)), target)
    assert loss == pytest.approx(2 * np.log(np.cosh(2)))
