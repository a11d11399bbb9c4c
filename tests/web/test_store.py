import shutil
from pathlib import Path

import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files.labelled import read_labels
from numerink.web.corrections.edits import Correction, Edits
from numerink.web.corrections.store import EditStore
from numerink.web.mending.mends import Mends

KEY = "0123456789abcdef-1"


def labels_in(folder):
    return [picture.text for picture in read_labels(folder)]


def test_format_1_opens_whole(tmp_path):
    """Never change the fixture: users have such folders."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "corrections")
    assert list(EditStore(folder).of(KEY).corrections) == [
        Correction((100, 40, 200, 80), "012,5"),
        Correction((200, 40, 300, 80), None),
        Correction((300, 40, 400, 80), ""),
        Correction((400, 40, 500, 80), "Zoë"),
    ]
    assert labels_in(folder) == ["012,5"]


def test_format_2_opens_whole(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-2"), tmp_path / "corrections")
    outline = (100, 41), (200, 40), (199, 80), (101, 80)
    assert EditStore(folder).of(KEY) == Edits(
        (
            Correction((100, 40, 200, 80), "186", True, outline),
            Correction((200, 40, 300, 80), None),
        ),
        Mends(90, (5, 5, 500, 300), ((((0, 0), (90, 0)), ((0, 40), (90, 40))),)),
        is_removed=True,
        counted_copies=("log (2).jpg",),
        settled=("fedcba9876543210-1",),
        width=600,
    )


def put(store, key, *texts):
    corrections = tuple(Correction((n, 0, 99, 9), text) for n, text in enumerate(texts))
    for correction in corrections:
        store.save_crop(key, correction.box, Image.new("L", (9, 9)))
    store.save(key, "a.jpg", Edits(corrections))


def test_only_what_the_reader_can_write_is_taught(tmp_path):
    store = EditStore(tmp_path)
    put(store, KEY, "12.5", "?", "-", "", None, "6 7", "5 kg", '"', "9" * 41)
    assert labels_in(tmp_path) == ["12.5", "?", "-"]
    put(store, KEY, "12.5", None, "-")
    assert labels_in(tmp_path) == ["12.5", "-"]
    assert EditStore(tmp_path).of(KEY) == store.of(KEY)


@pytest.mark.parametrize(
    "content", ["", "\0" * 9, '{"format": 1, "corr', "[]", "[" * 5000], ids=len
)
def test_a_damaged_file_costs_only_itself_and_is_kept(tmp_path, content, caplog):
    put(EditStore(tmp_path), "other-1", "5")
    path = tmp_path / "pages" / f"{KEY}.json"
    for _ in range(2):
        path.write_text(content)
        corrections = EditStore(tmp_path)
        assert (corrections.of(KEY), labels_in(tmp_path)) == (Edits(), ["5"])
        put(corrections, KEY, "6")
    assert f"{KEY}.json are damaged" in caplog.text
    assert [kept.read_text() for kept in path.parent.glob("*.damaged-*")] == [content] * 2
    assert EditStore(tmp_path).of(KEY).corrections[0].text == "6"


def test_an_emptied_crop_costs_only_its_example(tmp_path):
    corrections = EditStore(tmp_path)
    put(corrections, "other-1", "5")
    put(corrections, KEY, "6")
    next(tmp_path.glob(f"crops/{KEY}*")).write_bytes(b"")
    assert EditStore(tmp_path).of(KEY).corrections[0].text == "6"
    assert labels_in(tmp_path) == ["5"]


def test_a_later_format_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "pages" / f"{KEY}.json"
    path.parent.mkdir()
    path.write_text('{"format": 3}')
    with pytest.raises(InputError, match=f"{KEY}.json: a newer numerink"):
        EditStore(tmp_path)
    assert path.read_text() == '{"format": 3}'
