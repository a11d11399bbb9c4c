import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from numerink import nn
from numerink.nn import frozen
from numerink.nn.kernels import inference


@pytest.fixture(params=[False, True], ids=["NumPy", "kernels"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(frozen._rent, "kernels_pay", lambda: request.param)


def test_a_frozen_net_predicts_what_its_original_did(either_way, u_net, rng):
    x = rng.normal(size=(300, 24, 40, 1))
    expected, net = u_net.predict(x), nn.FrozenNet(u_net)
    u_net.layers[0].w[:] = 0
    np.testing.assert_allclose(net.predict(x), expected, atol=1e-4)
    np.testing.assert_allclose(pickle.loads(pickle.dumps(net)).predict(x), expected, atol=1e-4)


def test_threads_may_share_a_frozen_net(either_way, u_net, rng):
    net = nn.FrozenNet(u_net)
    batches = [rng.normal(size=(9, 64, 4 * width, 1)) for width in range(1, 25)]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(net.predict, batches))
    np.testing.assert_equal(together, list(map(net.predict, batches)))


@pytest.mark.parametrize(("is_compiled", "seconds"), [(True, 0), (False, frozen.COMPILING_SECONDS)])
def test_loaded_kernels_take_over_once_numpy_has_cost_as_much_as_compiling(
    monkeypatch, is_compiled, seconds
):
    monkeypatch.setattr(inference, "is_mostly_compiled", lambda: is_compiled)
    rent = frozen._Rent()
    assert rent.kernels_pay() is is_compiled
    rent.seconds = seconds + 0.1
    assert rent.kernels_pay()


def test_numba_is_loaded_only_after_much_prediction():
    program = """
import sys, numpy as np
from numerink import nn
net = nn.FrozenNet(nn.NeuralNet([nn.ConvLayer(1, 16)], nn.L2LossLayer()))
net.predict(np.ones((1, 8, 8, 1)))
print("numba" in sys.modules)
nn.frozen.LOADING_SECONDS = 0
for _ in range(20):
    net.predict(np.ones((100, 32, 32, 1)))
print("numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"False", b"True"]
