"""The ensemble, with networks that say the same whatever they see."""

import numpy as np
import pytest

from numerink import nn
from numerink.reader.model import Reader
from numerink.vision.strips import HEIGHT


def saying(chance_of_one):
    """A network whose single frame holds a 1 or a 7."""
    layer = nn.ConvLayer(1, 3, (HEIGHT, 4), (0, 0), stride=(1, 1000))
    layer.w[:], layer.b[:] = 0, np.log([1e-9, chance_of_one, 1 - chance_of_one])
    return nn.NeuralNet([layer], nn.CTCLossLayer())


@pytest.mark.parametrize(
    ("first", "second", "text", "chance"),
    [(0.995, 0.1, "1", 0.995), (0.9, 0.7, "1", 0.8), (0.6, 0.1, "7", 0.65)],
)
def test_an_unclear_number_gets_the_mean_of_both_networks(first, second, text, chance):
    crop = np.full((40, 40), 255, np.uint8)
    crop[8:32, 18:22] = 0
    ((best, *_),) = Reader(saying(first), symbols="17", second=saying(second)).recognise([crop])
    assert (best.text, best.probability) == (text, pytest.approx(chance, abs=1e-3))
