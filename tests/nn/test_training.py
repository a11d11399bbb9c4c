import copy
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neural_network import MLPClassifier

from numerink import nn
from numerink.errors import DivergedError
from numerink.files.checkpoints import CheckpointFile


def conv_net(seed=0):
    rng = np.random.default_rng(seed)
    block = nn.ConvLayer(1, 4, rng=rng), nn.BatchNormLayer(4), nn.ReLULayer(), nn.MaxPoolLayer()
    head = nn.FlattenLayer(), nn.DropoutLayer(0.2), nn.DenseLayer(64, 3, rng)
    return nn.NeuralNet([*block, *head], nn.CrossEntropyLossLayer())


def dense_net(seed=0):
    rng = np.random.default_rng(seed)
    layers = nn.FlattenLayer(), nn.DenseLayer(64, 5, rng), nn.ReLULayer(), nn.DenseLayer(5, 3, rng)
    return nn.NeuralNet(layers, nn.CrossEntropyLossLayer())


@pytest.fixture
def pictures(rng):
    return nn.Examples(rng.random((75, 8, 8, 1)), rng.integers(0, 3, 75), augment=nn.Distortion())


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("optimiser", [nn.SGD(0.9), nn.AdamW(0, 0.9, 0.999)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_steps_match_scikit_learn(optimiser, compiled, rng):
    x, y, net = rng.random((30, 64)), np.arange(30) % 3, dense_net()
    solver = "sgd" if isinstance(optimiser, nn.SGD) else "adam"
    peer = MLPClassifier((5,), solver=solver, alpha=0, nesterovs_momentum=False, max_iter=1)
    peer.set_params(learning_rate_init=0.01, warm_start=True).fit(x, y)
    peer.coefs_ = [layer.w.astype(float) for layer in net.layers[1::2]]
    peer.intercepts_ = [layer.b.astype(float) for layer in net.layers[1::2]]
    peer.set_params(max_iter=5).fit(x, y)

    nn.fit(net, nn.Examples(x, y), nn.Plan(5, 0.01, 30, optimiser, nn.constant, compiled=compiled))
    np.testing.assert_allclose(nn.softmax(net.predict(x)), peer.predict_proba(x), atol=2e-4)


@given(
    widths=st.lists(st.sampled_from([1, 2, 7, 16, 33, 64, 128]), min_size=2, max_size=4),
    activation=st.sampled_from([nn.ReLULayer, nn.SigmoidLayer, nn.TanhLayer]),
    batch_size=st.sampled_from([1, 5, 32, 70]),
    is_classifier=st.booleans(),
    filled=st.sampled_from([0.1, 1]),
)
def test_compiled_dense_training_matches_numpy(
    widths, activation, batch_size, is_classifier, filled
):
    rng = np.random.default_rng(0)
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.DenseLayer(inputs, outputs, rng), activation()]
    net = (
        nn.NeuralNet(layers[:-1], nn.CrossEntropyLossLayer())
        if is_classifier
        else nn.NeuralNet(layers, nn.L2LossLayer())
    )
    x = rng.normal(size=(83, widths[0])) * (rng.random((83, widths[0])) < filled)
    y = rng.integers(0, widths[-1], 83) if is_classifier else rng.random((83, widths[-1]))
    plan, other = nn.Plan(1, 0.002, batch_size, nn.SGD(0.5)), copy.deepcopy(net)

    (compiled,) = nn.fit(net, nn.Examples(x, y), plan)
    (defined,) = nn.fit(other, nn.Examples(x, y), replace(plan, compiled=False))
    assert compiled.loss == pytest.approx(defined.loss, rel=1e-4, abs=1e-6)
    for name, array in net.arrays().items():
        np.testing.assert_allclose(array, other.arrays()[name], atol=1e-5)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("make", [conv_net, dense_net])
def test_a_resumed_run_equals_an_unbroken_one(make, compiled, pictures, tmp_path):
    plan = nn.Plan(3, 0.01, 16, compiled=compiled, batches_per_run=2)
    validation = nn.held_out(pictures, lambda scores: scores.argmax(axis=1))
    unbroken = make()
    history = nn.fit(unbroken, pictures, plan, validation)

    store = CheckpointFile(tmp_path / "checkpoint", "run")
    for progress in nn.train(make(), pictures, plan, validation, store):
        if progress.steps_taken > 7:
            break
    resumed = make(seed=9)
    first, *_, last = nn.train(resumed, pictures, plan, validation, store)
    assert (first.steps_taken, last.history) == (5, history)
    np.testing.assert_equal(resumed.arrays(), unbroken.arrays())
    assert replace(store, run="another").load() is None


def test_another_seed_gives_other_weights(pictures):
    nets = dense_net(), dense_net()
    for seed, net in enumerate(nets):
        nn.fit(net, pictures, nn.Plan(1, 0.01, seed=seed))
    assert not np.array_equal(*(net.layers[1].w for net in nets))


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("make", [conv_net, dense_net])
def test_a_run_that_diverges_says_why(make, compiled, pictures):
    with pytest.raises(DivergedError, match="learning rate well below 1000"):
        nn.fit(make(), pictures, nn.Plan(3, 1000, compiled=compiled))
    pictures.x[70, 4, 4] = np.nan
    with pytest.raises(DivergedError, match="examples hold NaN"):
        nn.fit(make(), pictures, nn.Plan(1, 0.01, compiled=compiled))


@pytest.mark.parametrize("wrong", [3, -1])
def test_a_class_out_of_range_never_reaches_a_kernel(wrong, pictures):
    pictures.y[-1] = wrong
    with pytest.raises(ValueError, match="do not fit"):
        nn.fit(dense_net(), pictures, nn.Plan(1, 0.01))


def test_one_cycle_rises_and_then_falls_to_nothing():
    rates = nn.one_cycle(np.linspace(0, 1, 101))
    peak = rates.argmax()
    assert (rates[peak], rates[-1]) == (1, 0)
    assert (np.diff(rates[: peak + 1]) > 0).all()
    assert (np.diff(rates[peak:]) < 0).all()


def test_distortion_moves_ink_but_keeps_it(rng):
    pictures = np.zeros((200, 28, 28), np.float32)
    pictures[:, 8:20, 12:16] = 1
    np.testing.assert_allclose(nn.Distortion(0, 0, 0, 0, 0)(pictures, rng), pictures, atol=1e-5)
    for distortion in nn.Distortion(elastic=0), nn.Distortion(0, 0, 0, 0, elastic=0.03):
        distorted = distortion(pictures, rng)
        assert np.abs(distorted - pictures).sum(axis=(1, 2)).min() > 1
        assert distorted.sum() == pytest.approx(pictures.sum(), rel=0.05)


def test_sorted_data_is_not_taken_for_divergence():
    x = np.linspace(0, 10, 500)[:, None]
    net = nn.NeuralNet([nn.DenseLayer(1, 1)], nn.L2LossLayer())
    assert len(nn.fit(net, nn.Examples(x, x**2), nn.Plan(2, 0.01, compiled=False))) == 2


@pytest.mark.parametrize("compiled", [False, True])
def test_classes_may_come_as_a_column_or_a_list(compiled, rng):
    x, net = (
        rng.normal(size=(200, 1)),
        nn.NeuralNet([nn.DenseLayer(1, 2, rng)], nn.CrossEntropyLossLayer()),
    )
    nn.fit(net, nn.Examples(x, (1 * (x > 0)).tolist()), nn.Plan(20, 0.1, compiled=compiled))
    assert net.predict([[-1], [1]]).argmax(axis=1).tolist() == [0, 1]


def test_weights_set_by_hand_that_do_not_fit_never_reach_a_kernel(pictures):
    net = dense_net()
    net.layers[1].w, net.layers[1].b = net.layers[1].w[:, :2], np.zeros((1, 2))
    net.layers[3].w = net.layers[3].w[:2]
    with pytest.raises(ValueError, match="do not fit"):
        nn.fit(net, pictures, nn.Plan(1, 0.01))


def test_one_layer_cannot_stand_in_two_places():
    with pytest.raises(ValueError, match="a new one for each place"):
        nn.NeuralNet([nn.TanhLayer()] * 2, nn.L2LossLayer())
