import doctest
from itertools import product
from random import Random

import numpy as np
import pytest

from numerink import nn
from numerink.basics import momentum
from numerink.basics.truth_table import XOR, TruthTable
from numerink.errors import InputError

BITS = [list(bits) for bits in product((0, 1), repeat=3)]
ADDER = TruthTable(BITS, [list(divmod(sum(bits), 2)) for bits in BITS])


def answers(network, table):
    return np.round([network.outputs(x) for x in table.inputs]).tolist()


def test_the_examples_print_as_shown():
    results = doctest.testmod(momentum)
    assert results.attempted and not results.failed


def test_updates_equal_the_engines_gradients_with_momentum():
    network = momentum.Network(ADDER, 4, Random(0))
    pairs = [(network.hidden, nn.DenseLayer(3, 4)), (network.output, nn.DenseLayer(4, 2))]
    for plain, dense in pairs:
        dense.w, dense.b = np.array(plain.weights).T, np.array(plain.biases)
    layers = [layer for _, dense in pairs for layer in (dense, nn.SigmoidLayer())]
    net = nn.NeuralNet(layers, nn.L2LossLayer())
    changes = dict.fromkeys(net.learnt(), 0)
    for p in (5, 3, 6, 5):
        output, _ = net.compute_activations([ADDER.inputs[p]], ADDER.targets[p])
        net.compute_gradients()
        for layer, name in changes:
            changes[layer, name] = 0.8 * changes[layer, name] - 0.3 * getattr(layer, f"d{name}")
            getattr(layer, name)[...] += changes[layer, name]
        error = momentum.update_network(network, ADDER, 0.3, 0.8, p)
        assert error == pytest.approx(np.sum((output - ADDER.targets[p]) ** 2) / 2)
    for plain, dense in pairs:
        assert pytest.approx(dense.w) == np.array(plain.weights).T
        assert plain.biases == pytest.approx(dense.b)


def test_an_epoch_visits_every_pattern_in_a_fresh_order_and_sums_the_errors(monkeypatch):
    visits, rng = [], Random(0)
    monkeypatch.setattr(momentum, "update_network", lambda *given: visits.append(given[-1]) or 1.5)
    assert [momentum.learn_epoch(None, ADDER, 0.5, 0.9, rng) for _ in range(2)] == [12, 12]
    assert visits[:8] != visits[8:]
    assert sorted(visits[:8]) == sorted(visits[8:]) == list(range(8))


def test_xor_is_learnt_for_every_seed_by_restarting():
    learnings = [momentum.learn(XOR, seed=seed) for seed in range(16)]
    assert all(answers(learning.network, XOR) == XOR.targets for learning in learnings)
    stuck = [errors[-1] for learning in learnings for errors in learning.errors[:-1]]
    assert len(stuck) == sum(learning.restarts for learning in learnings) > 0
    assert min(stuck) > 0.1


def test_a_table_with_several_outputs():
    assert answers(momentum.learn(ADDER, hidden=5).network, ADDER) == ADDER.targets


def test_too_few_hidden_neurons(monkeypatch):
    monkeypatch.setattr(momentum, "MAX_STARTS", 2)
    with pytest.raises(InputError, match=r"all 2 starts got stuck.*more hidden neurons than 1"):
        momentum.learn(XOR, hidden=1)
