import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale

from numerink import InputError, nn
from numerink.estimators import NetworkClassifier, NetworkRegressor
from numerink.estimators.weighting import LONGEST_EPOCH, WeightedExamples

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def parabola(rng, count):
    x = rng.uniform(-1, 1, (count, 1))
    return x, x[:, 0] ** 2


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_it_matches_scikit_learns_mlp(name):
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    kinds = NetworkClassifier, MLPClassifier
    if name == "diabetes":
        kinds, y = (NetworkRegressor, MLPRegressor), scale(y)
    folds = KFold(2 if name == "digits" else 4, shuffle=True, random_state=0)
    ours, theirs = (cross_val_score(kind(random_state=0), scale(x), y, cv=folds) for kind in kinds)
    assert ours.mean() > theirs.mean() - 0.02


@pytest.mark.parametrize("activation", nn.ACTIVATIONS)
def test_each_activation_fits_a_curve(activation, rng):
    model = NetworkRegressor(epochs=60, learning_rate=0.05, activation=activation, random_state=0)
    assert model.fit(*parabola(rng, 1000)).score(*parabola(rng, 100)) > 0.99
    assert type(model.net_.layers[1]) is nn.ACTIVATIONS[activation]


def test_targets_may_be_in_any_units(rng):
    x, y = parabola(rng, 500)
    targets = np.column_stack([1.7e12 + 100 * y, 1e-9 * x[:, 0]])
    errors = NetworkRegressor(random_state=0).fit(x, targets).predict(x) - targets
    assert (np.abs(errors).mean(axis=0) < 0.05 * targets.std(axis=0)).all()


@given(st.lists(st.integers(0, 5), min_size=1, max_size=20).filter(any), st.integers(0, 99))
def test_an_epoch_draws_each_example_as_often_as_its_weight(weights, seed):
    places = np.arange(len(weights))
    examples = WeightedExamples.merging(places[:, None], places, np.array(weights, float))
    _, drawn = examples.take(np.arange(len(examples)), np.random.default_rng(seed))
    assert np.bincount(drawn, minlength=len(weights)).tolist() == weights


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_answer_is_the_weighted_mean(unit, rng):
    x, y = np.zeros((400, 1)), rng.normal(np.arange(400) % 2, 0.01)
    weights = unit * np.where(y > 0.5, 3, 1)
    assert len(WeightedExamples.merging(x, y, weights)) <= LONGEST_EPOCH
    model = NetworkRegressor(epochs=5, random_state=0).fit(x, y, weights)
    assert model.predict([[0]]) == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize(
    ("class_weight", "share"), [(None, 0.1), ("balanced", 0.5), ({"rare": 3}, 0.25)]
)
def test_class_weights_move_the_probabilities(class_weight, share):
    model = NetworkClassifier(class_weight=class_weight, random_state=0)
    model.fit(np.zeros((1000, 1)), ["common"] * 900 + ["rare"] * 100)
    assert model.predict_proba([[0]])[0, 1] == pytest.approx(share, abs=0.02)


def test_early_stopping_keeps_the_best_epoch_and_learns_less_noise(rng):
    x = rng.normal(size=(1200, 20))
    y = x[:, 0] + rng.normal(size=1200)
    stopped, unstopped = (
        NetworkRegressor(epochs=100, early_stopping=early, random_state=0).fit(x[:200], y[:200])
        for early in (True, False)
    )
    losses = [epoch.validation.loss for epoch in stopped.history_]
    assert np.argmin(losses) + 1 == stopped.best_epoch_ == len(losses) - stopped.patience < 90
    assert stopped.score(x[200:], y[200:]) > unstopped.score(x[200:], y[200:]) + 0.05


def test_a_stream_of_small_batches_learns_as_well_as_fit(rng):
    x, y = datasets.load_digits(return_X_y=True)
    x, test_x, y, test_y = train_test_split(x / 16, y, random_state=0)
    model = NetworkClassifier(random_state=0)
    for batch in rng.integers(0, len(x), (300, 64)):
        model.partial_fit(x[batch], y[batch], classes=range(10))
    whole = NetworkClassifier(random_state=0).fit(x, y)
    assert model.score(test_x, test_y) > whole.score(test_x, test_y) - 0.02


def test_partial_fit_goes_on_from_fit_and_through_a_pickle(rng):
    model = NetworkRegressor(epochs=50, random_state=0).fit(*parabola(rng, 300))
    copy, more = pickle.loads(pickle.dumps(model)), parabola(rng, 50)
    assert model.partial_fit(*more).score(*more) > 0.98
    assert np.array_equal(copy.partial_fit(*more).predict(more[0]), model.predict(more[0]))
    assert len(model.history_) == model.epochs + 1


@pytest.mark.parametrize(
    ("settings", "classes", "message"),
    [
        ({}, None, "classes is missing"),
        ({}, [0, 2], "the label 1 is not among classes"),
        ({"class_weight": "balanced"}, [0, 1], "give class weights"),
        ({"early_stopping": True}, [0, 1], "turn early_stopping off"),
    ],
)
def test_what_partial_fit_cannot_do_is_named(settings, classes, message):
    with pytest.raises(InputError, match=message):
        NetworkClassifier(**settings).partial_fit([[0], [1]], [0, 1], classes)
