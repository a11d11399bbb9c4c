import io
import tempfile
import zipfile

import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files import arrays
from numerink.files.datasets import load_data

PAIRS = {"train_in": "0,0\n0,1\n", "train_out": "3\n4\n", "test_in": "1,1\n", "test_out": "4\n"}


@pytest.fixture
def load(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def load(members):
        with zipfile.ZipFile(tmp_path / "data.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return load_data(tmp_path / "data.zip")

    yield load
    assert set(tmp_path.rglob("*")) == {scratch, tmp_path / "data.zip"}


@pytest.mark.parametrize("name", ["{}.csv", "data/{} - Copy.csv", "a/b/{}.csv", "../../{}.csv"])
def test_an_archive_is_read_as_its_folder(load, name):
    members = {name.format(stem): text for stem, text in PAIRS.items()}
    splits = load(members | {"__MACOSX/._train_in.csv": "junk", "README.txt": "Digits"})
    assert splits.train.labels.tolist() == ["3", "4"]
    assert splits.test.inputs.tolist() == [[1, 1]]
    assert "data.zip" in splits.test.name


def test_a_fault_is_placed_inside_the_archive(load):
    with pytest.raises(InputError, match=r"data\.zip.data.in\.csv, line 2: column 2"):
        load({"data/in.csv": "0,0\n0,x\n", "data/out.csv": "0\n1\n"})


def test_pictures_are_read_from_the_archive_when_needed(load):
    Image.new("L", (3, 2), 9).save(picture := io.BytesIO(), "PNG")
    data = load({"set/0/a.png": picture.getvalue(), "set/1/b.png": "not a picture"}).train
    assert data.labels.tolist() == ["0", "1"]
    assert data.inputs[:1][0].tolist() == [[9] * 3] * 2
    with pytest.raises(InputError, match=r"data\.zip.set.1.b\.png"):
        data.inputs[1]


def test_an_archive_that_is_cut_short_or_too_large_is_refused(load, tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MAX_ARRAY_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to more than"):
        load({"a.csv": "1,2\n" * 1000})
    path = tmp_path / "data.zip"
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="the archive is damaged"):
        load_data(path)
