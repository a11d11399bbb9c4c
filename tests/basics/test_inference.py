import doctest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerink.basics import inference as basics
from numerink.errors import InputError


def test_the_examples_print_as_shown():
    results = doctest.testmod(basics)
    assert results.attempted and not results.failed


@given(st.lists(st.integers(1, 6), min_size=2, max_size=5), st.integers(0, 999))
def test_any_network_agrees_with_matrix_products(sizes, seed):
    rng = np.random.default_rng(seed)
    w = [rng.normal(size=shape) for shape in zip(sizes[1:], sizes, strict=False)]
    b = [rng.normal(size=size) for size in sizes[1:]]
    x = rng.normal(size=sizes[0])
    expected = w[0] @ x + b[0]
    for weights, biases in zip(w[1:], b[1:], strict=True):
        expected = weights @ np.maximum(expected, 0) + biases
    scores = basics.inference(x.tolist(), [m.tolist() for m in w], [v.tolist() for v in b])
    assert scores == pytest.approx(expected)


def test_lists_of_different_lengths_are_not_cut_to_fit():
    with pytest.raises(ValueError, match="zip"):
        basics.linear([1, 2, 3], [1, 2], 0)


def test_the_example_files(examples):
    w, b = basics.read_weights_biases(examples / "example_weights_biases.txt")
    assert w == [[[2.1, -3.1], [-0.7, 4.1]], [[3.8, 1.5], [-1.2, 1.1]]]
    assert b == [[-1.1, 4.2], [-1.7, 2.5]]
    x = basics.read_image(examples / "image.txt")
    assert (len(x), set(x)) == (784, {0, 1})


def test_an_image_that_does_not_fit_the_network(examples):
    with pytest.raises(InputError, match=r"image\.txt: the image has 784 pixels .* takes 2"):
        basics.predict_number(examples / "image.txt", examples / "example_weights_biases.txt")


def test_a_network_trained_elsewhere_gives_its_published_scores(real_data, examples):
    folder = real_data / "course" / "inference"
    network = folder / "weights_biases.txt"
    x = basics.read_image(folder / "image.txt")
    scores = basics.inference(x, *basics.read_weights_biases(network))
    assert scores[:5] == pytest.approx([-2.166686, -5.867823, -1.673018, -4.412667, 5.710625])
    assert scores[5:] == pytest.approx([-6.022383, -2.174282, 0.378930, -2.267785, 3.912823])
    images = [folder / "image.txt", folder / "another_image.txt", examples / "image.txt"]
    assert [basics.predict_number(image, network) for image in images] == [4, 8, 4]
