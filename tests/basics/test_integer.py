import doctest
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from numerink.basics import integer
from numerink.errors import InputError

SMALL = "2 1 2\n1 1\n0\n-1\n1\n0 0\n2\n1 2\n-1 -2\n"
sizes = st.integers(1, 50)


def as_text(w1, b1, w2, b2, x):
    rows = [[w1.shape[1], len(b1), len(b2)], *w1, b1, *w2, b2, [len(x)], *x]
    return "\n".join(" ".join(map(str, row)) for row in rows)


def test_the_examples_print_as_shown():
    results = doctest.testmod(integer)
    assert results.attempted and not results.failed


@given(sizes, sizes, sizes, sizes, st.sampled_from([1, 100]))
@example(50, 50, 50, 1000, 100)
def test_any_network_agrees_with_int64(d, h, c, q, largest):
    rng = np.random.default_rng([d, h, c, q])
    shapes = [(h, d), h, (c, h), c, (q, d)]
    w1, b1, w2, b2, x = (rng.integers(-largest, largest + 1, shape) for shape in shapes)
    expected = (np.maximum(x @ w1.T + b1, 0) @ w2.T + b2).argmax(axis=1)
    assert integer.answer(as_text(w1, b1, w2, b2, x)) == expected.tolist()


def test_scores_past_two_to_the_31_differ_by_one():
    w2 = np.array([[1] * 50, [100] * 50, [100] * 50])
    full = np.full((50, 50), 100)
    assert integer.answer(as_text(full, full[0], w2, [0, 99, 100], full[:1])) == [2]


def test_pasted_text_and_a_tie():
    pasted = "\ufeff" + SMALL.replace("-", "\N{MINUS SIGN}").replace("\n", " \r\n\r\n")
    assert integer.answer(pasted) == integer.answer(SMALL) == [1, 0]


def test_the_example_file(examples):
    assert integer.answer((examples / "integer_network.txt").read_text()) == [0, 1, 2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends before D H C"),
        ("2 0 2\n", "line 1: D H C holds 0"),
        ("2 999999999999 2\n1 1\n", "line 2: the text ends before row 2 of W1"),
        (SMALL.replace("1 1", "1 1 1"), "line 2: row 1 of W1 has length 3"),
        (SMALL.replace("0 0", "0 0.5"), "line 6: b2 holds '0.5'"),
        (SMALL.removesuffix("-1 -2\n"), "line 8: the text ends before input 2 of 2"),
        (SMALL + "3 4\n", "line 10: there are more than Q inputs"),
    ],
)
def test_a_fault_is_placed_and_named(text, message):
    with pytest.raises(InputError, match=message):
        integer.answer(text)


def test_numpy_is_not_imported():
    script = "import sys, numerink.basics.integer; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"
