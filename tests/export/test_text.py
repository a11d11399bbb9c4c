import numpy as np
import pytest
from exporting import dataset, for_rows, trained

from numerink import InputError, nn
from numerink.basics.inference import inference, read_weights_biases
from numerink.digits import load_classifier, load_predictor, prepare_training
from numerink.export import export_text
from numerink.files.datasets import load_data


def test_plain_lists_give_the_engines_scores(tmp_path):
    classifier, ink = trained("784-16-16-10"), load_data("sample").test.inputs[0] / 255
    export_text(classifier, tmp_path / "weights.txt")
    scores = inference(ink.ravel().tolist(), *read_weights_biases(tmp_path / "weights.txt"))
    assert scores == pytest.approx(classifier.net.predict(ink[None])[0], abs=1e-4)
    assert (tmp_path / "weights.txt").read_text().startswith("#w\n")


def test_rows_go_in_their_own_units(rng, tmp_path):
    rows = rng.normal([1000, -3, 0], [50, 0.01, 1], (40, 3))
    classifier = prepare_training(dataset(rows, ["no", "yes"] * 20), epochs=1).finish()
    export_text(classifier, tmp_path / "weights.txt")
    scores = [inference(row, *read_weights_biases(tmp_path / "weights.txt")) for row in rows[:3]]
    expected = classifier.net.predict(classifier.preparation.from_rows(rows[:3]))
    assert np.allclose(scores, expected, atol=1e-5)
    again = load_classifier(tmp_path / "weights.txt").predict_rows(rows)
    assert list(map(str, again)) == list(map(str, classifier.predict_rows(rows)))


def test_a_regressor_gives_its_own_units(rng, tmp_path):
    rows = rng.normal(5, 2, (40, 3))
    regressor = prepare_training(dataset(rows, 100 * rows[:, 0]), epochs=1).finish()
    export_text(regressor, tmp_path / "weights.txt")
    estimate = inference(rows[0], *read_weights_biases(tmp_path / "weights.txt"))
    assert estimate == pytest.approx(regressor.predict_rows(rows)[0])
    again = load_predictor(tmp_path / "weights.txt")
    assert again.predict_rows(rows) == pytest.approx(regressor.predict_rows(rows), rel=1e-4)


def test_other_activations_are_refused(rng, tmp_path):
    with pytest.raises(InputError, match="only ReLU, not tanh"):
        export_text(for_rows(nn.dense_stack([3, 3, 2], rng, "tanh")), tmp_path / "weights.txt")


def test_text_weights_come_back_unchanged(examples, tmp_path):
    original = examples / "weights_biases.txt"
    export_text(load_classifier(original), tmp_path / "again.txt")
    assert read_weights_biases(tmp_path / "again.txt") == read_weights_biases(original)


def test_convolutions_are_refused_by_name(tmp_path):
    with pytest.raises(InputError, match="ConvLayer"):
        export_text(trained("tiny"), tmp_path / "weights.txt")
