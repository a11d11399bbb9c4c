import os
import signal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from numerink import nn

ROOT = Path(__file__).parent.parent

# A background job ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime is an oracle here, and stays offline.

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def predicting_in_numpy():
    """Tests compare results to the last bit, which must not depend on the tests before."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nn.frozen._rent, "kernels_pay", lambda: False)
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def u_net(rng):
    """Takes pictures of one channel whose height is even and whose width is a multiple of 4."""
    down = nn.ConvLayer(8, 12, rng=rng, stride=(2, 4)), nn.BatchNormLayer(12), nn.ReLULayer()
    up = nn.ConvLayer(12, 64, (1, 1), (0, 0), rng), nn.PixelShuffleLayer((2, 4))
    inner = nn.SkipLayer([nn.ConvLayer(12, 12, rng=rng)])
    layers = [nn.ConvLayer(1, 8, rng=rng), nn.SkipLayer([*down, inner, *up])]
    return nn.NeuralNet(layers, nn.MapLossLayer(binary=3))


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def real_data():
    """The public handwriting sets of docs/data.md, which are too large to keep in the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public handwriting sets are not beside the checkout")
    return folder


def pytest_make_parametrize_id(val, argname):
    """Bytes may hold a time, as gzip's do, and every worker must give a test the same name."""
    return argname if isinstance(val, bytes) else None
