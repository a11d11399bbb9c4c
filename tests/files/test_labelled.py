import pytest

from numerink.errors import InputError
from numerink.files.labelled import read_labels


@pytest.fixture
def read(tmp_path):
    def read(text, *names):
        for name in names:
            (tmp_path / name).touch()
        (tmp_path / "labels.tsv").write_text(text, encoding="utf-8")
        return read_labels(tmp_path)

    return read


@pytest.mark.parametrize(
    ("listed", "stored"),
    [
        ("Scan – 9.41\u202fAM.png", "Scan – 9.41\u202fAM.png"),
        ("e\u0301.png", "\xe9.png"),
        ("\xe9.png", "e\u0301.png"),
        ("#1.png", "#1.png"),
    ],
)
def test_a_picture_is_found_however_its_name_is_spelt(read, tmp_path, listed, stored):
    (picture,) = read(f"file\ttext\n# Monday\n{listed}\t−１2\n", stored)
    assert picture.path.samefile(tmp_path / stored)
    assert picture.text == "-12"


def test_a_crossed_out_number_in_the_first_column_is_no_comment(read):
    pictures = read("text\tfile\n#\ta.png\n7\tb.png\n", "a.png", "b.png")
    assert [picture.text for picture in pictures] == ["#", "7"]


def test_an_impossible_name_is_a_missing_picture(read):
    with pytest.raises(InputError, match="line 2: there is no picture"):
        read("file\ttext\n" + "a" * 5000 + "\t1\n")
