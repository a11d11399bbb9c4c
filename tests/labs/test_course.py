from pathlib import Path

import pytest

from numerink.labs.course import Course, find_course

IDX = "train-images-idx3-ubyte.gz"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a/train_in.csv", "b/in.csv", f"c/{IDX}", "d/notes.txt"], ("a", "c", "b")),
        (["train_in.csv"], (".", None, None)),
        (["a/Train_in - Copy.csv", "b/in (1).csv"], ("a", None, "b")),
        (["a/data.zip", "a/slides.zip"], ("a/data.zip", None, None)),
        (["data.zip", "data/train_in.csv"], ("data", None, None)),
        (["in.csv"], (None, None, ".")),
        ([IDX], (".", ".", None)),
        ([f"train/{IDX}", "test/t10k-images-idx3-ubyte.gz"], (".", ".", None)),
        (["0/a.png", "1/a.png"], (".", ".", None)),
    ],
)
def test_each_kind_of_data_is_found(tmp_path, files, expected):
    for file in files:
        Path(tmp_path, file).parent.mkdir(exist_ok=True)
        Path(tmp_path, file).touch()
    assert find_course(tmp_path) == Course(*(name and tmp_path / name for name in expected))
