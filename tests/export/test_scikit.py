import numpy as np
import pytest
from exporting import dataset, unseen_sample
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from numerink import InputError
from numerink.digits import load_predictor
from numerink.estimators import (
    NearestMean,
    NearestNeighbours,
    NetworkClassifier,
    NetworkRegressor,
    Perceptron,
)
from numerink.export import export_c, from_sklearn, quantise
from numerink.files.datasets import load_data

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def mlp(**settings):
    return MLPClassifier((12, 8), learning_rate_init=0.01, max_iter=10, random_state=0, **settings)


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize(
    "scalers",
    [[StandardScaler()], [StandardScaler(with_mean=False), MinMaxScaler((-1, 1))]],
)
def test_rows_with_their_scalers(load, scalers):
    rows, classes = load(return_X_y=True)
    pipeline = make_pipeline(*scalers, mlp()).fit(rows, np.array(["z", "y", "x"])[classes])
    classifier = from_sklearn(pipeline)
    scores = classifier.net.predict(classifier.preparation.from_rows(rows))
    assert np.allclose(classifier.probabilities(scores), pipeline.predict_proba(rows), atol=1e-5)
    chosen = quantise(classifier, dataset(rows)).scores(rows).argmax(axis=1)
    assert np.mean(np.array(classifier.labels)[chosen] == pipeline.predict(rows)) > 0.98


@pytest.mark.parametrize(("paper", "ink"), [(0, 1), (0.5, -0.5)])
def test_pictures_in_the_range_that_it_was_fitted_on(paper, ink, tmp_path):
    train, test = load_data("sample").train, load_data("sample").test

    def as_fitted(data):
        return paper + data.inputs.reshape(len(data), -1) / 255 * (ink - paper)

    model = mlp().fit(as_fitted(train), train.labels.astype(float))
    report = export_c(from_sklearn(model, pixels=(paper, ink)), tmp_path, unseen_sample())
    assert report.float_accuracy == model.score(as_fitted(test), test.labels.astype(float)) > 0.5
    assert report.agreement > 0.98


@pytest.mark.parametrize(
    "estimator",
    [
        NetworkClassifier((8,), activation="sigmoid", random_state=0),
        NetworkClassifier((), random_state=0),
        Perceptron(random_state=0),
        NearestMean(),
        mlp(activation="logistic"),
        mlp(activation="tanh"),
    ],
    ids=repr,
)
def test_classifiers_answer_as_they_did(estimator):
    rows, classes = load_wine(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), estimator).fit(rows, classes)
    classifier, wanted = from_sklearn(pipeline), pipeline.predict(rows)
    assert [int(answer.label) for answer in classifier.predict_rows(rows)] == wanted.tolist()
    assert np.mean(quantise(classifier, dataset(rows)).scores(rows).argmax(axis=1) == wanted) > 0.98


def test_nearest_means_far_from_the_origin(rng):
    rows, classes = 1e6 + rng.random((60, 3)), np.arange(60) % 3
    model = NearestMean().fit(rows, classes)
    answers = from_sklearn(model).predict_rows(rows)
    assert [int(answer.label) for answer in answers] == model.predict(rows).tolist()


@pytest.mark.parametrize(
    "estimator",
    [
        NetworkRegressor(activation="tanh", random_state=0),
        MLPRegressor(max_iter=10, random_state=0),
    ],
    ids=repr,
)
def test_regressors_estimate_as_they_did(estimator, tmp_path):
    rows, y = load_diabetes(return_X_y=True, scaled=False)
    pipeline = make_pipeline(StandardScaler(), estimator).fit(rows, np.column_stack([y, -y / 9]))
    from_sklearn(pipeline).save(tmp_path / "model")
    estimates = load_predictor(tmp_path / "model").predict_rows(rows)
    assert estimates == pytest.approx(pipeline.predict(rows), abs=1e-3)


def test_what_cannot_come_in_is_named(rng):
    rows, classes = rng.random((20, 4)), np.arange(20) % 3
    for model, message in [
        (mlp(), "fit it first"),
        (mlp(activation="identity").fit(rows, classes), "'identity'"),
        (mlp().fit(rows, np.eye(3, dtype=int)[classes]), "several labels"),
        (NearestNeighbours().fit(rows, classes), "this is a NearestNeighbours"),
        (NetworkRegressor(), "fit it first"),
        (make_pipeline(PCA(2), mlp()).fit(rows, classes), "PCA"),
        (make_pipeline(MinMaxScaler(clip=True), mlp()).fit(rows, classes), "clip"),
    ]:
        with pytest.raises(InputError, match=message):
            from_sklearn(model)
    with pytest.raises(InputError, match="takes 4 values, not 28×28"):
        from_sklearn(mlp().fit(rows, classes), pixels=(0, 1))
