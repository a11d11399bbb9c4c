"""What the experiments find, against values that are known from elsewhere."""

import json
from itertools import islice
from statistics import mean, stdev

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from numerink.basics import xor as plain_xor
from numerink.labs import distances, momentum, perceptron, primes, regression, xor
from numerink.labs.digit_data import Part, load_digits
from numerink.labs.running import run_lab
from numerink.labs.scoring import scored


def test_distances_on_the_16_by_16_digits(real_data, quickly, tmp_path):
    run_lab("distances", tmp_path, real_data / "course" / "digits16")
    results = json.loads((tmp_path / "results.json").read_text())
    pairs = [("".join(pair["labels"]), round(pair["distance"], 4)) for pair in results["pairs"]]
    assert pairs[:3] == [("79", 5.4265), ("49", 6.0104), ("35", 6.1188)]
    assert pairs[-1] == ("01", 14.4496)
    accuracies = {
        name: [round(100 * scores[part]["accuracy"], 2) for part in ("train", "test")]
        for name, scores in results["classifiers"].items()
    }
    assert accuracies == {
        "nearest mean": [86.35, 80.4],
        "1-NN": [100, 91.5],
        "3-NN": [97.89, 91.4],
        "5-NN": [96.60, 90.8],
    }


def test_the_perceptron_on_the_16_by_16_digits(real_data):
    results = perceptron.run(load_digits(real_data / "course" / "digits16"))
    assert results.weights_shape == (257, 10)
    assert results.train_accuracy.mean == 1
    assert results.test_accuracy.mean == pytest.approx(0.876, abs=0.007)
    assert 0 < results.test_accuracy.deviation < 0.015
    assert results.epochs.mean == pytest.approx(33, abs=6)


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
def test_centres_and_classifiers_agree_with_scikit_learn(quickly, saved):
    data = load_digits(saved())
    results = distances.run(data)
    centres = np.array([data.train.x[data.train.y == digit].mean(axis=0) for digit in range(10)])
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    assert results.distances == pytest.approx(gaps, abs=1e-4)
    assert gaps[tuple(map(int, results.pairs[0].labels))] == gaps[gaps > 0].min()
    for name, peer in {"nearest mean": NearestCentroid(), "3-NN": KNeighborsClassifier(3)}.items():
        peer.fit(data.train.x, data.train.y)
        ours = results.classifiers[name]
        assert ours.train.accuracy == peer.score(data.train.x, data.train.y)
        assert ours.test.accuracy == peer.score(data.test.x, data.test.y)


def test_a_confusion_matrix_has_a_row_for_each_true_class():
    scores = scored(np.array([0, 0, 2, 2]), np.array([0, 0, 2, 1]), ["a", "b", "c"])
    assert scores.confusion.tolist() == [[2, 0, 0], [0, 0, 0], [0, 1, 1]]
    assert scores.hardest == [("c", 0.5), ("a", 1)]


def test_each_perceptron_run_has_its_own_chance(quickly, saved):
    results = perceptron.run(load_digits(saved()))
    first, second = results.runs
    assert first.mistakes != second.mistakes and first.mistakes[-1] == second.mistakes[-1] == 0
    tests = [run.scores.test.accuracy for run in results.runs]
    assert results.test_accuracy.mean == pytest.approx(mean(tests))
    assert results.test_accuracy.deviation == pytest.approx(stdev(tests))


def test_a_map_that_loses_nothing_agrees_fully(quickly, saved, rng):
    labels = np.arange(100) % 5
    places = rng.normal(size=(5, 2))[labels] + rng.normal(0, 0.001, (100, 2))
    flat = distances.run(load_digits(saved(places @ rng.normal(size=(2, 64)), labels))).maps["PCA"]
    assert (flat.agreement, flat.purity) == pytest.approx((1, 1))


def test_purity_leaves_out_the_point_itself():
    assert distances.purity(Part(np.array([[0], [1], [3], [9]]), np.array([0, 0, 1, 1]))) == 0.75


@pytest.mark.parametrize(
    ("name", "plain"),
    [("sigmoid", plain_xor.SIGMOID), ("tanh", plain_xor.TANH), ("ReLU", plain_xor.RELU)],
)
def test_networks_side_by_side_take_as_many_steps_as_alone(name, plain, rng, monkeypatch):
    monkeypatch.setattr(xor, "MAX_STEPS", 400)
    weights = rng.uniform(-1, 1, (9, 12))
    rates = np.linspace(0.1, 0.3, 12) * (30 if name == "sigmoid" else 1)
    expected = []
    for start, rate in zip(weights.T.tolist(), rates.tolist(), strict=True):
        steps = enumerate(islice(plain_xor.descend(start, rate, plain), 401))
        expected.append(next((number for number, step in steps if step.mse < 0.01), np.inf))
    assert 0 < np.isfinite(expected).sum() < 12
    assert xor.steps_to_solve(weights, rates, xor.ACTIVATIONS[name]) == pytest.approx(
        expected, abs=1
    )


def test_the_sweep_tells_good_settings_from_hopeless_ones(rng, monkeypatch):
    monkeypatch.setattr(xor, "STARTS", 10)
    monkeypatch.setattr(xor, "MAX_STEPS", 1000)
    solved = {
        (setting.activation, setting.initialisation, setting.learning_rate): setting.success_rate
        for setting in xor.sweep(rng)
    }
    assert len(solved) == 3 * 5 * 5
    assert not any(share for (_, start, _), share in solved.items() if start == "zeros")
    assert solved["sigmoid", "uniform ±1", 0.1] == 0
    assert solved["sigmoid", "uniform ±1", 10] > 0.5 and solved["tanh", "uniform ±1", 0.3] > 0.3


@pytest.mark.parametrize(("weight_range", "known_mean"), [(5, 3300), (10, 1800)])
def test_guessing_takes_the_known_number_of_draws(weight_range, known_mean, rng):
    draws, found = zip(*(xor.lazy_search(weight_range, rng) for _ in range(200)), strict=True)
    assert np.mean(draws) == pytest.approx(known_mean, rel=0.2)
    assert not any(map(plain_xor.misclassified, found))


def test_momentum_speeds_learning_up(quickly):
    none, half, full = (racer.epochs for racer in momentum.run().race)
    assert none > half > full


def test_the_regression_passes_for_nine_seeds_of_ten():
    results = regression.run()
    assert results.passed >= 9 and len(results.fits) == 10
    x = np.linspace(-1, 1, 50)[:, None]
    assert results.fit.net.predict(x) == pytest.approx(x**2, abs=0.1)
    assert [array.shape for array in results.fit.net.arrays().values()][::2] == [(1, 5), (5, 1)]


def test_the_regression_trains_by_the_plain_rule():
    """Two epochs of one batch each, against the same steps written out."""
    got = regression.fit(3, regression.settings_for(4, "tanh", 2, 200, 0.002)).net.arrays()
    net = regression.SimpleNet(np.random.default_rng([3, 1]), 4, "tanh")
    (w1, b1, w2, b2), (points, _) = net.arrays().values(), regression.get_data(3)
    for _ in range(2):
        hidden = np.tanh(points.x @ w1 + b1)
        miss = hidden @ w2 + b2 - points.y
        back = miss @ w2.T * (1 - hidden**2)
        w1, b1 = w1 - 0.002 * points.x.T @ back, b1 - 0.002 * back.sum(axis=0)
        w2, b2 = w2 - 0.002 * hidden.T @ miss, b2 - 0.002 * miss.sum(axis=0)
    for array, expected in zip(got.values(), (w1, b1, w2, b2), strict=True):
        assert array == pytest.approx(expected, abs=1e-5)


def test_primes_on_the_sample(quickly):
    results = primes.run(load_digits("sample", mnist_frame=True))
    assert results.test.accuracy > 0.9
    assert results.test.confusion.sum(axis=1).tolist() == [600, 400]


def test_primes_on_mnist(real_data):
    data = load_digits(real_data / "mnist", mnist_frame=True)
    results = primes.run(data, epochs=10)
    assert results.test.accuracy > 0.97
    assert results.test.confusion.sum(axis=1).tolist() == [6038, 3962]  # Zeros are not prime.

    # PrimeNet means the same as the network that someone else trained.
    theirs, net = np.load(real_data / "course/primes/prime_net_weights.npz"), primes.PrimeNet()
    net.load_arrays(
        {"1.w": theirs["w1"], "1.b": theirs["b1"][0], "3.w": theirs["w2"], "3.b": theirs["b2"][0]}
    )
    right = (net.predict(data.test.x)[:, 0] > 0.5) == np.isin(data.test.y, [2, 3, 5, 7])
    assert right.mean() == pytest.approx(0.9708)
