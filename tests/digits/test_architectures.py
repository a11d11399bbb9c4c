import numpy as np
import pytest

from numerink import InputError
from numerink.digits.architectures import build_network


@pytest.mark.parametrize("shape", [(20, 20, 1), (23, 31, 1), (26, 32, 1)])
def test_tiny_fits_other_frames(shape, rng):
    assert build_network("tiny", shape, 3, rng).predict(np.zeros((1, *shape))).shape == (1, 3)


def test_tiny_refuses_a_frame_that_it_would_use_up(rng):
    with pytest.raises(InputError, match="not 19×28; use cnn"):
        build_network("tiny", (19, 28, 1), 3, rng)
