import numpy as np
import pytest

from numerink.basics import inference, integer

X, W, B = [100, -90], [[100, -100], [-3, 2]], [1, -2]


@pytest.mark.parametrize(
    ("function", "values"),
    [
        (inference.linear_layer, (X, W, B)),
        (inference.inner_layer, (X, W, B)),
        (inference.inference, (X, [W, W], [B, B])),
        (inference.argmax, ([1, 3, 3],)),
        (integer.dot, (X, X)),
        (integer.linear, (X, W, B)),
        (integer.relu, (X,)),
        (integer.neural_network, (X, W, B, W, B)),
    ],
)
def test_arrays_give_what_lists_do_even_where_their_own_type_would_overflow(function, values):
    expected, got = function(*values), function(*(np.array(value, np.int8) for value in values))
    assert type(got) is (np.ndarray if type(expected) is list else int)
    assert np.array_equal(got, expected)
