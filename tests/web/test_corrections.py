import shutil
from pathlib import Path

import pytest
from PIL import Image

from numerink.errors import InputError
from numerink.files.labelled import read_labels
from numerink.web.corrections import Correction, Corrections

KEY = "0123456789abcdef-1"


def labels_in(folder):
    return [picture.text for picture in read_labels(folder)]


def test_format_1_opens_whole(tmp_path):
    """Never change the fixture: users have such folders."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "corrections")
    assert Corrections(folder).of(KEY) == [
        Correction((100, 40, 200, 80), "012,5"),
        Correction((200, 40, 300, 80), None),
        Correction((300, 40, 400, 80), ""),
        Correction((400, 40, 500, 80), "Zoë"),
    ]
    assert labels_in(folder) == ["012,5"]


def test_only_what_the_reader_can_write_is_taught(tmp_path):
    corrections = Corrections(tmp_path)
    for n, text in enumerate(["12.5", "?", "-", "", None, "6 7", "5 kg", '"', "9" * 41]):
        corrections.put(KEY, "a.jpg", Correction((n, 0, 99, 9), text), Image.new("L", (9, 9)))
    assert labels_in(tmp_path) == ["12.5", "?", "-"]
    corrections.take_back(KEY, "a.jpg", (1, 0, 99, 9))
    assert labels_in(tmp_path) == ["12.5", "-"]
    assert len(list(tmp_path.glob("crops/*"))) == 2
    assert Corrections(tmp_path).of(KEY) == corrections.of(KEY)


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"format": 2}', "newer numerink"), ('{"format": 1, "corr', "damaged"), ("[]", "damaged")],
)
def test_a_file_that_cannot_be_opened_is_named_and_left_alone(tmp_path, content, cause):
    path = tmp_path / "pages" / f"{KEY}.json"
    path.parent.mkdir()
    path.write_text(content)
    with pytest.raises(InputError, match=f"{KEY}.json: .*{cause}"):
        Corrections(tmp_path)
    assert path.read_text() == content
