import gzip
import struct

import numpy as np
import pytest

from numerink.errors import InputError
from numerink.files.datasets import load_data

IMAGES = struct.pack(">4I", 2051, 2, 2, 3) + bytes(range(12))
LABELS = struct.pack(">2I", 2049, 2) + bytes([7, 0])


@pytest.mark.parametrize(
    ("pattern", "pack"),
    [
        ("{}-{}-idx{}-ubyte", bytes),
        ("{}-{}.idx{}-ubyte", bytes),
        ("{}-{}-idx{}-ubyte.gz", gzip.compress),
        ("{}-{}-idx{}-ubyte.gz", bytes),
    ],
)
def test_the_usual_names_plain_or_packed(tmp_path, pattern, pack):
    for split in ("train", "t10k"):
        (tmp_path / pattern.format(split, "images", 3)).write_bytes(pack(IMAGES))
        (tmp_path / pattern.format(split, "labels", 1)).write_bytes(pack(LABELS))
    splits = load_data(tmp_path)
    assert splits.train.inputs.dtype == np.uint8
    assert splits.train.inputs.tolist() == [[[0, 1, 2], [3, 4, 5]], [[6, 7, 8], [9, 10, 11]]]
    assert splits.train.labels.tolist() == ["7", "0"]
    assert "t10k" in splits.test.name
    assert load_data(tmp_path / pattern.format("t10k", "images", 3)).test is None


def test_emnist_is_stood_upright(tmp_path, rng):
    (tmp_path / "emnist-digits-test-images-idx3-ubyte.gz").write_bytes(gzip.compress(IMAGES))
    (tmp_path / "emnist-digits-test-labels-idx1-ubyte").write_bytes(LABELS)
    assert load_data(tmp_path).train.inputs[0].tolist() == [[0, 3], [1, 4], [2, 5]]

    picture, table = rng.integers(0, 256, (8, 8)), tmp_path / "emnist-letters-train.csv"
    table.write_text(",".join(map(str, [*picture.T.flat, "a"])))
    assert np.array_equal(load_data(table).train.inputs, [picture])


def test_wide_values_are_big_endian(tmp_path):
    (tmp_path / "images.idx").write_bytes(struct.pack(">3I2f", 0x0D02, 2, 1, 0.5, -3))
    (tmp_path / "labels.idx").write_bytes(LABELS)
    assert load_data(tmp_path).train.inputs.tolist() == [[0.5], [-3]]


@pytest.mark.parametrize(
    ("images", "labels", "message"),
    [
        (IMAGES[:-1], LABELS, "promises 12 bytes of values but the file is cut short at 11"),
        (IMAGES + b"\0", LABELS, "has more"),
        (IMAGES[:6], LABELS, "cut short"),
        (gzip.compress(IMAGES)[:-9], LABELS, "cut short"),
        (b"<html>Not found</html>", LABELS, "does not start as an IDX file"),
        (struct.pack(">4I", 2051, 10**9, 28, 28), LABELS, "more than 4 GB"),
        (struct.pack(">4I", 2051, 0, 28, 28), LABELS, "no examples"),
        (IMAGES, struct.pack(">2IB", 2049, 1, 7), "2 examples but 1 labels"),
        (IMAGES, None, "put train-labels-idx1-ubyte in the same folder"),
    ],
)
def test_a_fault_is_named(tmp_path, images, labels, message):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(images)
    if labels:
        (tmp_path / "train-labels-idx1-ubyte").write_bytes(labels)
    with pytest.raises(InputError, match=f"train-images-idx3-ubyte: .*{message}"):
        load_data(tmp_path)


def test_real_mnist(real_data):
    splits = load_data(real_data / "mnist")
    assert splits.train.inputs.shape == (60_000, 28, 28)
    assert splits.train.inputs.mean() / 255 == pytest.approx(0.1307, abs=1e-4)
    assert "".join(splits.test.labels[:10]) == "7210414959"
