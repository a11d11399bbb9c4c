import numpy as np
import pytest

from numerink.errors import InputError
from numerink.files import arrays
from numerink.files.datasets import load_data

X = np.arange(3 * 64, dtype=np.uint8).reshape(3, 8, 8)
Y = np.array([2, 0, 1])


@pytest.fixture
def load(tmp_path):
    def load(**arrays):
        np.savez_compressed(tmp_path / "data.npz", **arrays)
        return load_data(tmp_path / "data.npz")

    return load


@pytest.mark.parametrize("inputs", [X, X.reshape(3, 64), X[..., None], X[:, None]])
@pytest.mark.parametrize("labels", [Y, Y * 1.0, Y[:, None], np.eye(3)[Y], Y.astype("S1")])
def test_every_layout_gives_the_same_data(load, inputs, labels):
    splits = load(X=inputs, y=labels)
    assert splits.train.inputs.dtype == np.uint8
    assert np.array_equal(splits.train.inputs, X)
    assert splits.train.labels.tolist() == ["2", "0", "1"]
    assert splits.test is None


@pytest.mark.parametrize(
    "arrays",
    [
        {"images": X, "labels": Y, "split": ["train", "test", "train"]},
        {"x_train": X[::2], "y_train": Y[::2], "x_test": X[1:2], "y_test": Y[1:2]},
        {"train_images": X[::2], "train_labels": Y[::2], "test_images": X[1:2], "test_labels": [0]},
    ],
)
def test_splits(load, arrays):
    splits = load(**arrays)
    assert splits.train.labels.tolist() == ["2", "1"]
    assert np.array_equal(splits.test.inputs, X[1:2])


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"w1": X}, "it holds w1; name the arrays"),
        ({"x": X, "y": Y.astype(object)}, "'y' is pickled"),
        ({"x": X, "y": Y[:2]}, "3 examples but 2 labels"),
        ({"x": [[0], [np.nan], [1]], "y": Y}, "example 2 holds NaN"),
        ({"x": X, "y": [0, 1, np.inf]}, "in example 3, the label 'inf'"),
        ({"x": np.zeros((3, 8, 8, 3)), "y": Y}, "neither rows nor grey pictures"),
        ({"x": X, "y": Y, "split": [0, 1, 0]}, "'split' must say"),
        ({"x_train": X, "y_train": Y, "x_test": X[:, :4], "y_test": Y}, "have 4×8 values"),
    ],
)
def test_a_fault_is_named(load, arrays, message):
    with pytest.raises(InputError, match=f"data.npz: .*{message}"):
        load(**arrays)


def test_a_truncated_archive_is_refused(load, tmp_path):
    load(x=X, y=Y)
    path = tmp_path / "data.npz"
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="not a whole"):
        load_data(path)


def test_the_limit_applies_to_the_unpacked_size(load, monkeypatch):
    monkeypatch.setattr(arrays, "MAX_ARRAY_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        load(x=np.zeros((3, 1000)), y=Y)
