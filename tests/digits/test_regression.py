import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_friedman1

from numerink import InputError
from numerink.digits import Task, evaluate, load_classifier, load_predictor, prepare_training
from numerink.digits.tasks import task_of
from numerink.files.datasets import Dataset, load_data


def labelled(labels, target=""):
    return Dataset(np.zeros((len(labels), 1)), np.array(labels, str), "made", target=target)


@pytest.mark.parametrize(
    ("data", "has_pictures", "task"),
    [
        (labelled([0, 1, 2] * 50), False, Task.classification),
        (labelled([2, 40] * 50), False, Task.classification),
        (labelled(["cat", "dog", "7"]), False, Task.classification),
        (labelled([*range(26)] * 9, "class"), False, Task.classification),
        (labelled([*range(62)]), True, Task.classification),
        (labelled([0, 0.5, 1] * 50), False, Task.regression),
        (labelled(range(0, 300, 7)), False, Task.regression),
        (labelled([*range(150)] * 9, "label"), False, Task.regression),
        (labelled([[0.5, 1], [2, 3]]), False, Task.regression),
    ],
)
def test_the_labels_tell_the_task(data, has_pictures, task):
    assert task_of(data, has_pictures) is task


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([*range(18, 70)] * 9, "52 different labels from 18 to 69 could be classes or quantities"),
        ([1, 4, 9, 16, 25], "--task regression"),
        ([0, 1, 2] * 50 + [1.5], "--task classification"),
        ([[1, 5], [2, 25]], "2 to an example"),
        ([*range(50)] * 9 + ["12kg"], "'12kg' is no number"),
        ([f"${price}" for price in range(50)], r"'\$0' is no number"),
    ],
)
def test_labels_that_could_be_either_are_asked_about(labels, message):
    with pytest.raises(InputError, match=message):
        prepare_training(labelled(labels))


def test_a_word_is_no_target():
    with pytest.raises(InputError, match="in example 2, the target 'two'"):
        prepare_training(labelled(["1", "two"]), task="regression")


def test_targets_of_any_scale_are_learnt_saved_and_scored_as_scikit_learn_does(tmp_path):
    rows, y = make_friedman1(900, 5, random_state=0)
    targets = np.column_stack([1e9 + y, 1e-6 * rows[:, 0] ** 2])
    train, test = (Dataset(rows[at], targets[at].astype(str), "") for at in np.s_[:700, 700:])
    prepare_training(train).finish().save(tmp_path / "model")
    regressor = load_predictor(tmp_path / "model")

    result, pair = evaluate(regressor, test), (targets[700:], regressor.predict_rows(rows[700:]))
    assert min(result.r2) > 0.95
    for ours, theirs in [
        (result.r2, metrics.r2_score),
        (result.rmse, metrics.root_mean_squared_error),
        (result.mae, metrics.mean_absolute_error),
    ]:
        assert ours == pytest.approx(theirs(*pair, multioutput="raw_values"))
    with pytest.raises(InputError, match="is a regressor"):
        load_classifier(tmp_path / "model")


def test_pictures_have_quantities_too():
    pictures = load_data("sample").test.inputs
    data = Dataset(pictures, pictures.mean(axis=(1, 2)).astype(str), "ink")
    regressor = prepare_training(data, "784-8-1").finish()
    assert regressor.predict(255 - np.pad(pictures[0], 9)) == pytest.approx(pictures[0].mean(), 0.2)


def test_a_saved_classifier_doubts_a_row_far_beyond_its_training(tmp_path):
    rows = np.c_[np.linspace(0, 10, 200), np.full(200, 0.1)]
    data = Dataset(rows, np.where(rows[:, 0] > 5, "high", "low"), "made")
    prepare_training(data, epochs=1).finish().save(tmp_path / "model")
    asked = np.array([[0, 0.1], [19, 0.1], [21, 0.1], [-11, 0.1], [9, 3]])
    answers = load_classifier(tmp_path / "model").predict_rows(asked)
    assert ["out of range" in one.doubts for one in answers] == [False, False, True, True, True]
