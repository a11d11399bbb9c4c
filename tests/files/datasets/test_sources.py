from collections import Counter

import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files.datasets import load_data


def save_pictures(folder, *names):
    for width, name in enumerate(names, start=1):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (width, 5), "white").save(folder / name)


def test_the_sample_is_balanced_shuffled_and_has_no_overlap():
    splits = load_data()
    assert Counter(splits.train.labels) == dict.fromkeys("0123456789", 400)
    assert Counter(splits.test.labels) == dict.fromkeys("0123456789", 100)
    assert len(set(splits.train.labels[:100])) == 10
    assert not set(map(bytes, splits.train.inputs)) & set(map(bytes, splits.test.inputs))
    assert splits.train.name == "sample"


def test_the_sample_holds_only_mnist_training_digits_with_their_labels(real_data):
    mnist, sample = load_data(real_data / "mnist").train, load_data("sample")
    labels = dict(zip(map(bytes, mnist.inputs), mnist.labels, strict=True))
    for data in (sample.train, sample.test):
        assert [labels[bytes(image)] for image in data.inputs] == data.labels.tolist()


def test_a_folder_per_class_is_read_lazily(tmp_path):
    save_pictures(tmp_path, "2/a.png", "10/a.jpg", "10/more/b.png", ".thumbnails/a.png")
    (tmp_path / "2" / "broken.png").write_text("not a picture")
    (tmp_path / "notes.csv").write_text("who,when")
    data = load_data(tmp_path).train
    assert data.is_pictures
    assert data.labels.tolist() == ["2", "2", "10", "10"]
    assert [picture.shape for picture in data.inputs[2:]] == [(5, 2), (5, 3)]
    with pytest.raises(InputError, match=r"broken\.png"):
        data.inputs[1]


def test_class_folders_under_train_and_test(tmp_path):
    save_pictures(tmp_path, "Training/0/a.png", "Training/1/a.png", "test/1/a.png", "val/1/a.png")
    splits = load_data(tmp_path)
    assert (splits.train.labels.tolist(), splits.test.labels.tolist()) == (["0", "1"], ["1"])


def test_files_named_train_and_test_are_the_splits(tmp_path):
    save_pictures(tmp_path, "figures/loss.png")
    (tmp_path / "mnist_train.csv").write_text("label,a\n1,0\n2,0\n")
    (tmp_path / "mnist_test.csv").write_text("label,a\n3,0\n")
    splits = load_data(tmp_path)
    assert (len(splits.train), len(splits.test)) == (2, 1)


@pytest.mark.parametrize(
    ("files", "source", "message"),
    [
        ([], "", "no data set is here"),
        ([], "typo", "no such file or folder"),
        (["a.csv", "b.npz"], "", r"several data sets here \(a.csv, b.npz\)"),
        (["a.xlsx"], "a.xlsx", "not a data set"),
    ],
)
def test_what_is_no_data_set_is_refused(tmp_path, files, source, message):
    for name in files:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        load_data(tmp_path / source)
