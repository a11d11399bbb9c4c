import numpy as np
import pytest
from drawing import written
from sklearn.datasets import load_digits, load_wine
from sklearn.metrics import confusion_matrix

from numerink import InputError
from numerink.digits import evaluate, load_classifier, prepare_training
from numerink.files.datasets import Dataset, load_data
from numerink.vision.framing import Framing


@pytest.fixture(scope="module")
def sample():
    return load_data("sample")


@pytest.fixture(scope="module")
def dense(sample):
    return prepare_training(sample.train, "784-32-10").finish()


def test_both_kinds_of_network_learn_the_sample(sample, dense):
    assert evaluate(dense, sample.test).accuracy > 0.9
    assert evaluate(prepare_training(sample.train, epochs=2).finish(), sample.test).accuracy > 0.95


def test_framing_is_measured_from_the_data(dense):
    assert dense.preparation.framing == Framing(28, 28, 20, "mass")


def test_evaluation_matches_scikit_learn(sample, dense):
    predicted = dense.net.predict(sample.test.inputs / 255).argmax(axis=1).astype(str)
    result = evaluate(dense, sample.test)
    assert result.confusion == confusion_matrix(sample.test.labels, predicted).tolist()
    worst = result.worst_mistakes[0]
    place = int(worst.example) - 1
    assert (sample.test.labels[place], predicted[place]) == (worst.label, worst.predicted)


@pytest.mark.parametrize("rescale", [lambda x: 255 - x, lambda x: x / 127.5 - 1])
def test_range_and_polarity_of_data_do_not_matter(rescale, sample, dense):
    rescaled = Dataset(rescale(sample.test.inputs), sample.test.labels, "rescaled")
    assert evaluate(dense, rescaled).confusion == evaluate(dense, sample.test).confusion


def test_pictures_framed_otherwise_are_reframed(sample, dense):
    pictures = np.pad(sample.test.inputs[:200].repeat(2, 1).repeat(2, 2), ((0, 0), (30, 0), (0, 9)))
    assert evaluate(dense, Dataset(pictures, sample.test.labels[:200], "big")).accuracy > 0.85


def test_a_saved_model_frames_photos_as_its_own_data_was(tmp_path):
    digits = load_digits()
    data = Dataset(digits.images, digits.target.astype(str), "digits")
    prepare_training(data, "64-32-10", augment=True).finish().save(tmp_path / "model")
    prediction = load_classifier(tmp_path / "model").predict(written("0"))
    assert prediction.label == "0"
    assert prediction.seen.shape == (8, 8, 1)
    assert prediction.seen[[0, -1]].any(axis=1).all()


def test_rows_of_any_scale_are_learnt():
    wine = load_wine()
    data = Dataset(wine.data, np.array(["10", "9", "red"])[wine.target], "wine")
    classifier = prepare_training(data).finish()
    assert classifier.labels == ("9", "10", "red")
    assert evaluate(classifier, data).accuracy == 1


def test_what_does_not_fit_is_refused_with_the_remedy(sample, dense):
    rows = Dataset(np.eye(2), np.array(["0", "1"]), "rows.csv")
    letters = Dataset(sample.test.inputs[:2], np.array(["a", "b"]), "letters")
    for attempt, message in [
        (lambda: prepare_training(sample.train, "256-16-10"), "use 784-16-10"),
        (lambda: prepare_training(sample.train, "resnet"), "no network 'resnet'"),
        (lambda: prepare_training(sample.train, "784-999999-10"), "narrower"),
        (lambda: prepare_training(rows, "cnn"), "like 2-32-2"),
        (lambda: evaluate(dense, rows), "rows.csv: the model takes 28×28 pictures"),
        (lambda: evaluate(dense, letters), "but not 'a'"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_a_table_with_64_columns_is_no_picture(rng):
    rows = rng.normal(size=(150, 64))
    rows[:, 5] = rng.normal(50_000, 5000, 150)
    data = Dataset(rows.reshape(-1, 8, 8), (rows[:, 0] > 0).astype(str), "table")
    assert evaluate(prepare_training(data).finish(), data).accuracy == 1
