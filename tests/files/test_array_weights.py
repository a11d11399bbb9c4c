import numpy as np
import pytest
from scipy.special import expit

from numerink import InputError
from numerink.digits import load_classifier, load_predictor
from numerink.files.datasets import load_data

LAYERS = {"w1": np.ones((3, 4)), "b1": np.ones((1, 4)), "w2": np.ones((4, 2)), "b2": np.ones(2)}


@pytest.fixture
def load(tmp_path):
    def load(**arrays):
        np.savez(tmp_path / "net.npz", **arrays)
        return load_classifier(tmp_path / "net.npz")

    return load


@pytest.mark.parametrize(
    ("name", "function"), [("relu", lambda z: z.clip(0)), ("Sigmoid", expit), ("tanh", np.tanh)]
)
def test_the_scores_are_those_of_the_formula(load, rng, name, function):
    w1, b1, w2, b2 = (rng.normal(size=array.shape) for array in LAYERS.values())
    classifier = load(W1=w1, b1=b1, W2=w2, b2=b2, activation=name, labels=["no", "yes"])
    x = rng.normal(size=(5, 3))
    np.testing.assert_allclose(classifier.net.predict(x), function(x @ w1 + b1) @ w2 + b2)
    assert classifier.labels == ("no", "yes")


def test_one_output_for_rows_is_an_estimate_unless_it_has_labels(load, tmp_path, rng):
    layers = {"w1": rng.normal(size=(1, 5)), "b1": np.ones(5), "w2": np.ones((5, 1)), "b2": [-4]}
    assert load(**layers, labels=["no", "yes"]).labels == ("no", "yes")
    np.savez(tmp_path / "net.npz", **layers)
    x = rng.normal(size=(3, 1))
    expected = expit(x @ layers["w1"] + 1).sum(axis=1, keepdims=True) - 4
    assert load_predictor(tmp_path / "net.npz").predict_rows(x) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (LAYERS, "activation is unknown; save it with activation='relu' or"),
        (LAYERS | {"activation": "gelu"}, "activation is unknown"),
        (LAYERS | {"w3": np.ones((2, 2))}, "it holds w1, b1, w2, b2, w3; name the arrays"),
        ({"x": [1], "y": [1]}, "it holds x, y; name the arrays w1, b1"),
        (LAYERS | {"w2": np.ones((2, 4))}, r"w2 has the shape \(2, 4\)"),
        (LAYERS | {"b2": [0, np.nan]}, "b2 is not an array of finite numbers"),
        (LAYERS | {"b2": [None, 1]}, "never opens a pickle"),
        (LAYERS | {"activation": "relu", "labels": ["a"]}, "1 labels for 2 classes"),
    ],
)
def test_a_fault_is_named(load, arrays, message):
    with pytest.raises(InputError, match=f"net.npz: .*{message}"):
        load(**arrays)


def test_a_students_prime_network_scores_its_known_accuracy(real_data):
    classifier = load_classifier(real_data / "course/primes/prime_net_weights.npz")
    test = load_data(real_data / "mnist").test
    stored, prepare = classifier.preparation.from_dataset(test)
    answers = classifier.probabilities(classifier.net.predict(prepare(stored))).argmax(axis=1)
    assert np.mean(answers == np.isin(test.labels, list("2357"))) == 0.9708
