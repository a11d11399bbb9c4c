import numpy as np
import pytest

from numerink.errors import InputError
from numerink.files.text_weights import read_text_weights, write_text_weights

NETWORK = [[[2.1, -3.1], [-0.7, 4.1]], [[3.8, 1.5]]], [[-1.1, 4.2], [-1.7]]
TEXT = "#w\n2.1,-3.1\n-0.7,4.1\n#b\n-1.1,4.2\n#w\n3.8,1.5\n#b\n-1.7\n"


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("-", "\N{HYPHEN}").replace("\n", "\N{NO-BREAK SPACE}\r\n"),
        TEXT.replace("#w", '"# W",').replace("#b", "#b,"),
        TEXT.replace("-1.1,4.2", "-1.1\n# a comment\n4.2"),
        "My network\n" + TEXT.replace(",", " "),
        TEXT.replace(",", ";").replace(".", ","),
    ],
)
def test_marked_text(tmp_path, text):
    (tmp_path / "net.txt").write_bytes(text.encode())
    assert read_text_weights(tmp_path / "net.txt") == NETWORK


@pytest.mark.parametrize("name", ["weights.txt", "biases.txt", ""])
def test_a_pair_is_found_from_either_file_or_the_folder(tmp_path, name):
    (tmp_path / "weights.txt").write_text("#\n2.1,-3.1\n-0.7,4.1\n#\n3.8,1.5\n")
    (tmp_path / "biases.txt").write_text("-1.1,4.2\n#\n-1.7\n#\n")
    assert read_text_weights(tmp_path / name) == NETWORK


def test_the_real_pair_equals_the_real_marked_file(real_data):
    folder = real_data / "course" / "inference"
    weights, biases = read_text_weights(folder / "weights_biases.txt")
    assert [np.shape(w) for w in weights] == [(16, 784), (16, 16), (10, 16)]
    assert read_text_weights(folder / "biases.txt") == (weights, biases)


@pytest.mark.parametrize("sizes", [(1, 1), (3, 1, 4), (20, 5, 5, 2)])
def test_what_is_written_reads_back_exactly(tmp_path, rng, sizes):
    weights = [rng.normal(size=shape).tolist() for shape in zip(sizes[1:], sizes, strict=False)]
    biases = [rng.normal(size=size).tolist() for size in sizes[1:]]
    write_text_weights(tmp_path / "net.txt", weights, biases)
    assert read_text_weights(tmp_path / "net.txt") == (weights, biases)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("-0.7,4.1", "-0.7"), "line 3: the row's length is 1"),
        (TEXT.replace("3.8", "NaN"), "line 7: column 1 holds 'NaN'"),
        (TEXT.replace("3.8", "#REF!"), "line 7: column 1 holds '#REF!'"),
        (
            TEXT.replace("3.8", "3.8,0"),
            "line 6: layer 2 takes 3 inputs but the layer before gives 2",
        ),
        (TEXT.replace("4.2", "4.2,0"), "line 4: layer 1 has 2 rows of weights but 3 biases"),
        (TEXT.removesuffix("#b\n-1.7\n"), "line 6: these weights have no biases"),
        (TEXT.removesuffix("-1.7\n"), "line 8: no numbers follow"),
        (TEXT.removeprefix("#w\n"), "line 1: #w should come here"),
        ("#\n1,2\n", "no #w and #b lines"),
    ],
)
def test_a_fault_is_placed_and_named(tmp_path, text, message):
    (tmp_path / "weights.txt").write_text(text)
    with pytest.raises(InputError, match=f"weights.txt.*{message}"):
        read_text_weights(tmp_path / "weights.txt")


def test_a_pair_must_agree_on_the_layers(tmp_path):
    (tmp_path / "weights.txt").write_text("#\n1,2\n#\n3\n")
    (tmp_path / "biases.txt").write_text("#\n1\n")
    with pytest.raises(InputError, match=r"layers is 1, but in weights\.txt it is 2"):
        read_text_weights(tmp_path)
