import numpy as np
import pytest

from numerink.errors import InputError
from numerink.files.text_images import read_text_image


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "image.txt").write_bytes(text.encode())
        return read_text_image(tmp_path / "image.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "001\n110",
        "\ufeff001 \r\n\r\n110\r\n",
        "001110",
        "Title\n001\n110\n",
        "0 0 1\n1 1 0\n",
        "0.0,0.0,1.0\n1.0,1.0,0.0\n",
        "0\n0\n1\n1\n1\n0\n",
        "[0,0,1,1,\N{NO-BREAK SPACE}\n1,\n0]",
        "[[0, 0, 1], [1, 1, 0]]",
        "[\n  [0, 0, 1],\n  [1, 1, 0]\n]",
        str(np.array([[0.0, 0, 1], [1, 1, 0]])),
        "[001]\n[110]",
    ],
)
def test_every_layout_gives_the_same_ints(read, text):
    assert repr(read(text)) == "[0, 0, 1, 1, 1, 0]"


def test_grey_values_are_kept(read):
    assert read("0\n255\n10\n128\n") == [0, 255, 10, 128]
    assert read("[\N{MINUS SIGN}1, 0.5]") == [-1.0, 0.5]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("000\n01\n000\n", "line 2: the row's length is 2"),
        ("0O0\n010\n000\n", "line 1: column 2 holds 'O'"),
        ("[0,1,\n0,nan]", "line 2: column 2 holds 'nan'"),
        ("[0,1,\n0,1", "line 2: the brackets do not match"),
        ("[]", "nothing between the brackets"),
    ],
)
def test_a_fault_is_placed_and_named(read, text, message):
    with pytest.raises(InputError, match=f"image.txt.*{message}"):
        read(text)
