import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss, mean_squared_error

from numerink import nn


def test_l2_reports_the_mean_and_passes_back_the_error(rng):
    prediction, target = rng.normal(size=(2, 5, 3))
    loss, gradient = nn.L2LossLayer().forward(prediction, target)
    assert loss == pytest.approx(mean_squared_error(target, prediction))
    np.testing.assert_allclose(gradient(), prediction - target)
    nn.check_gradients(nn.L2LossLayer(), prediction, target)


def test_cross_entropy_matches_scikit_learn(rng):
    scores, target = rng.normal(size=(6, 3)), np.array([0, 1, 2, 2, 1, 0])
    loss, _ = nn.CrossEntropyLossLayer().forward(scores + 1000, target)
    assert loss == pytest.approx(log_loss(target, np.exp(scores) / np.exp(scores).sum(1)[:, None]))
    nn.check_gradients(nn.CrossEntropyLossLayer(), scores, target)


def test_smoothing_mixes_in_the_loss_of_every_class(rng):
    scores, target = rng.normal(size=(6, 3)), np.array([0, 1, 2, 2, 1, 0])
    own = log_loss(target, nn.softmax(scores))
    every = np.mean([log_loss([c] * 6, nn.softmax(scores), labels=range(3)) for c in range(3)])
    smoothed = nn.CrossEntropyLossLayer(smoothing=0.2)
    assert smoothed.forward(scores, target)[0] == pytest.approx(0.8 * own + 0.2 * every)
    nn.check_gradients(smoothed, scores, target)


def by_counting_every_path(probabilities):
    totals = Counter()
    for path in itertools.product(range(probabilities.shape[1]), repeat=len(probabilities)):
        spelling = tuple(symbol for symbol, _ in itertools.groupby(path) if symbol)
        totals[spelling] += probabilities[range(len(path)), path].prod()
    return totals


@given(st.lists(st.lists(st.integers(1, 2), max_size=3), min_size=1, max_size=3), st.integers(0, 9))
def test_ctc_sums_every_path(texts, seed):
    scores = np.random.default_rng(seed).normal(size=(len(texts), 1, 5, 3))
    target = np.array([text + [0] * (3 - len(text)) for text in texts])
    expected = [
        -np.log(by_counting_every_path(nn.softmax(frames[0]))[tuple(text)])
        for frames, text in zip(scores, texts, strict=True)
    ]
    assert nn.CTCLossLayer().forward(scores, target)[0] == pytest.approx(np.mean(expected))
    nn.check_gradients(nn.CTCLossLayer(), scores, target)


def test_a_gate_takes_a_whole_strip_and_leaves_its_frames_free(rng):
    scores, target = rng.normal(size=(3, 1, 5, 6)), np.array([[1, 2], [4, 0], [5, 0]])
    odds = np.exp(scores[:, 0, :, 4:]).sum(axis=1)
    gated = np.array([1, odds[1, 0], odds[2, 1]]) / (1 + odds.sum(axis=1))
    text = by_counting_every_path(nn.softmax(scores[0, 0, :, :4]))[1, 2]
    loss, gradient = nn.GatedCTCLossLayer(2).forward(scores, target)
    assert loss == pytest.approx(-np.log(text * gated.prod()) / 3)
    assert not gradient()[1:, ..., :4].any()
    nn.check_gradients(nn.GatedCTCLossLayer(2), scores, target)


def test_ctc_ignores_a_text_too_long_for_its_frames(rng):
    loss, gradient = nn.CTCLossLayer().forward(rng.normal(size=(1, 1, 2, 3)), np.array([[1, 1]]))
    assert loss == 0
    assert not gradient().any()


@given(st.integers(0, 99))
def test_a_wide_beam_finds_every_spelling(seed):
    probabilities = nn.softmax(np.random.default_rng(seed).normal(size=(4, 3)))
    found = nn.beam_search(probabilities, beam=100)
    assert dict(found) == pytest.approx(
        {s: by_counting_every_path(probabilities)[s] for s, _ in found}, abs=2e-3
    )
    assert sum(p for _, p in found) > 0.99
    assert [p for _, p in found] == sorted((p for _, p in found), reverse=True)
