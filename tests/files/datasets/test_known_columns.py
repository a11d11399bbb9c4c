"""Data for a model that knows the headings of its inputs."""

import pytest

from numerink import InputError
from numerink.files.datasets import load_data


def loaded(folder, text, target):
    (folder / "flats.csv").write_text(text)
    return load_data(folder / "flats.csv", target, numeric=True, columns=("area", "age")).train


@pytest.mark.parametrize("target", ["price", "3", ""])
def test_the_column_to_predict_is_never_an_input(target, tmp_path):
    data = loaded(tmp_path, "price,age,area\n900,5,30\n700,9,20\n", target)
    assert (data.inputs.tolist(), data.labels.tolist()) == ([[30, 5], [20, 9]], ["900", "700"])


@pytest.mark.parametrize("target", ["3", ""])
@pytest.mark.parametrize(
    "text", ["area,age\n3,5\n2,9\n", "area,age,floor,price\n3,5,1,8\n2,9,4,7\n"]
)
def test_without_a_heading_to_go_by_there_must_be_one_other_column(text, target, tmp_path):
    with pytest.raises(InputError, match=r"beside the model's inputs|no column is headed"):
        loaded(tmp_path, text, target)
