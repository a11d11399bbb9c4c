import numpy as np
import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files.datasets import load_data
from numerink.labs.digit_data import Part, load_digits


def test_a_fifth_of_each_class_is_held_out_if_there_is_no_test_part(saved, rng):
    data = load_digits(saved(rng.integers(0, 256, (60, 8, 8)), np.arange(60) % 3 + 9))
    assert data.labels == ["9", "10", "11"] and data.test_is_held_out
    assert np.bincount(data.test.y).tolist() == [4, 4, 4]
    assert len(np.unique(np.vstack([data.train.x, data.test.x]), axis=0)) == 60
    assert data.train.x.max() == 1


def test_a_choice_of_examples_keeps_a_rare_class():
    y = np.array([0] * 500 + [1] * 2 + [2] * 500)
    assert np.bincount(Part(y, y).at_most(12, seed=0).y).tolist() == [5, 2, 5]


def test_scans_in_a_folder_per_class_are_framed(tmp_path):
    sample = load_data().train
    for label in "237":
        (tmp_path / label).mkdir()
        for number, ink in enumerate(sample.inputs[sample.labels == label][:5]):
            Image.fromarray(255 - ink).resize((90, 99)).save(tmp_path / label / f"{number}.png")
    data = load_digits(tmp_path)
    assert (data.shape, data.train_count, data.test_count) == ((28, 28), 12, 3)
    assert 0.02 < data.train.x.mean() < 0.3


@pytest.mark.parametrize(
    ("shape", "labels", "message"),
    [
        ((4,), [0, 1, 2] * 5, "rows of measurements"),
        ((8, 8), [0, 1] * 5, "there are 2 classes"),
        ((8, 8), list(range(27)) * 5, "there are 27 classes"),
        ((8, 8), [0, 1] * 5 + [2], r"'2' has too few examples \(1\)"),
    ],
)
def test_data_that_suits_no_lab(saved, rng, shape, labels, message):
    with pytest.raises(InputError, match=message):
        load_digits(saved(rng.random((len(labels), *shape)), labels))
