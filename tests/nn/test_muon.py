import numpy as np
import pytest

from numerink import nn
from numerink.nn.optimisers import orthogonalised


@pytest.mark.parametrize("shape", [(40, 12), (12, 40)])
def test_orthogonalising_keeps_the_singular_vectors(shape, rng):
    matrix = rng.normal(size=shape) * np.geomspace(1, 20, shape[1])
    left, _, right = np.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalised(matrix) @ right.T
    np.testing.assert_allclose(values, np.eye(12), atol=0.35)
    np.testing.assert_allclose(values, np.diag(np.diag(values)), atol=1e-9)


@pytest.mark.parametrize("compiled", [False, True])
def test_it_learns_through_a_skip_connection(compiled, rng):
    x = rng.uniform(-1, 1, (256, 2))
    hidden = nn.SkipLayer([nn.ReLULayer(), nn.DenseLayer(16, 16, rng)])
    layers = [nn.DenseLayer(2, 16, rng), hidden, nn.ReLULayer(), nn.DenseLayer(16, 1, rng)]
    plan = nn.Plan(30, 0.02, optimiser=nn.Muon(), compiled=compiled)
    history = nn.fit(nn.NeuralNet(layers, nn.L2LossLayer()), nn.Examples(x, x.prod(axis=1)), plan)
    assert history[-1].loss < 0.002
