"""Damaged files give our own error: no other exception, and no change that could be noticed."""

import gzip
import io
import random
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from numerink.basics.integer import answer
from numerink.basics.truth_table import read_data
from numerink.errors import InputError
from numerink.files.checkpoints import CheckpointFile
from numerink.files.datasets import load_data
from numerink.files.documents import open_document
from numerink.files.labelled import read_labels
from numerink.files.models import load_model, read_tensors, save_model
from numerink.files.text_images import read_text_image
from numerink.files.text_weights import read_text_weights

ROUNDS = 200
SLIPS = [*',;\t| "\n\r#[]-_\0\x0c²\u2028', "", "#w", "#b", "label", "nan", "1e999", "9" * 5000]


def outcomes(read, path, contents):
    """What each of the contents gives, or None for a refusal."""
    for content in contents:
        path.write_bytes(content)
        try:
            yield read(path)
        except InputError:
            yield None


def mistyped(text):
    chance = random.Random(0)
    for _ in range(ROUNDS):
        letters = list(text)
        for place in chance.sample(range(len(text)), chance.randint(1, 3)):
            letters[place] = chance.choice(SLIPS)
        yield "".join(letters).encode()


def corrupted(whole):
    chance = random.Random(0)
    for place in np.linspace(0, len(whole) - 1, ROUNDS).astype(int):
        yield whole[:place] + bytes([whole[place] ^ 1 << chance.randrange(8)]) + whole[place + 1 :]


def data_set(path):
    data = load_data(path).train
    return data.inputs.tolist(), data.labels.tolist()


@pytest.mark.parametrize(
    ("name", "text", "read"),
    [
        ("a.csv", 'Title\nid;a;b;label\n1;0,5;2;"x"\n2;1;-3;z\n', data_set),
        ("a.csv", "7,0.5,1.5\n2,1.5,0.5\n", data_set),
        ("out.csv", "id,label\n1,a\n2,b\n", lambda path: data_set(path.with_name("in.csv"))),
        ("a.csv", "0 1\n1 0\n", lambda path: read_data(path.with_name("in.csv"), path)),
        ("labels.tsv", "file\ttext\nin.csv\t1,5\n", lambda path: read_labels(path.parent)),
        ("a.txt", "#w\n2.1,-3\n0,4\n#b\n-1,4\n#w\n3,1\n#b\n2\n", read_text_weights),
        ("a.txt", "[[0, 1],\n [1],\n[0]]", read_text_image),
        ("a.txt", "0110\n1001\n0110\n", read_text_image),
        ("a.txt", "1 1 2\n1\n0\n1\n-1\n0 3\n1\n-50\n", lambda p: answer(p.read_text("utf-8"))),
    ],
    ids=["table", "bare", "outputs", "truth", "labels", "weights", "list", "packed", "integer"],
)
def test_mistyped_text_is_read_or_refused(tmp_path, name, text, read):
    (tmp_path / "in.csv").write_text("0,0\n0,1\n")
    whole, *damaged = outcomes(read, tmp_path / name, [text.encode(), *mistyped(text)])
    assert whole is not None
    assert None in damaged


def archive(path):
    np.savez_compressed(path, x=np.arange(12).reshape(3, 4), y=[0, 1, 2])


def packed_idx(path):
    path.with_name("labels-idx1-ubyte").write_bytes(struct.pack(">HBBI2B", 0, 8, 1, 2, 4, 7))
    path.write_bytes(gzip.compress(struct.pack(">HBB3I8B", 0, 8, 3, 2, 2, 2, *range(8)), mtime=0))


def model(path):
    save_model(load_model(Path(__file__).with_name("format-1.safetensors")), path)


def model_contents(path):
    arrays, header = read_tensors(path)
    return (
        {name: array.tolist() for name, array in arrays.items()},
        load_model(path).kind,
        header["details"],
    )


@pytest.mark.parametrize(
    ("name", "make", "read"),
    [
        ("a.npz", archive, data_set),
        ("images-idx3-ubyte.gz", packed_idx, data_set),
        ("a.safetensors", model, model_contents),
    ],
)
def test_a_flipped_bit_is_refused_or_changes_nothing(tmp_path, name, make, read):
    path = tmp_path / name
    make(path)
    whole = read(path)
    for outcome in outcomes(read, path, corrupted(path.read_bytes())):
        assert outcome in (None, whole)


def test_a_damaged_checkpoint_is_to_be_deleted(tmp_path):
    (tmp_path / "checkpoint").write_bytes(bytes(100))
    with pytest.raises(InputError, match="delete it"):
        CheckpointFile(tmp_path / "checkpoint", "run").load()


@pytest.mark.filterwarnings("ignore:::PIL")
def test_a_damaged_tiff_gives_pages_or_is_refused(tmp_path):
    def pages(path):
        with open_document(path) as document:
            return [document.page(n + 1).picture.mode for n in range(document.page_count)]

    file, picture = io.BytesIO(), Image.new("L", (4, 4))
    picture.save(file, "TIFF", append_images=[picture.convert("1")], dpi=(200, 100))
    found = list(outcomes(pages, tmp_path / "a.tif", corrupted(file.getvalue())))
    assert None in found
    assert ["L", "L"] in found
