import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from numerink.errors import InputError
from numerink.estimators import (
    NearestMean,
    NearestNeighbours,
    NetworkClassifier,
    NetworkRegressor,
    Perceptron,
)

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.ConvergenceWarning", "ignore::sklearn.exceptions.SkipTestWarning"
)


@pytest.mark.parametrize(
    "kind", [NearestMean, NearestNeighbours, Perceptron, NetworkClassifier, NetworkRegressor]
)
def test_scikit_learns_own_checks(kind):
    check_estimator(kind())


def test_a_grid_search_finds_that_rings_need_a_hidden_layer():
    x, y = make_circles(300, noise=0.05, factor=0.4, random_state=0)
    labels = np.array(["outer", "inner"])[y]
    pipeline = make_pipeline(StandardScaler(), NetworkClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"networkclassifier__hidden": [(), (16,)]}, cv=3)
    linear, hidden = search.fit(1000 * x, labels).cv_results_["mean_test_score"]
    assert linear < 0.75 and hidden > 0.95
    assert search.predict([[0, 0], [1000, 0]]).tolist() == ["inner", "outer"]


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (NearestNeighbours(k=0), "k is 0"),
        (NearestNeighbours(k=3), "k is 3, but there are only"),
        (Perceptron(patience=0), "patience is 0"),
        (NetworkClassifier(hidden=(4, 2.5)), "hidden is"),
        (NetworkRegressor(activation="gelu"), "activation is 'gelu'; make it one of 'relu'"),
        (NetworkRegressor(early_stopping=True), "validation_fraction of 0.1 cannot part"),
        (NetworkClassifier(class_weight={"0": 2}), "class_weight is"),
        (NetworkClassifier(class_weight={0: -1}), "weights are negative"),
        (NetworkClassifier(learning_rate=0), "learning_rate is 0"),
    ],
)
def test_a_bad_setting_is_named(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit([[0], [1]], [0, 1])
