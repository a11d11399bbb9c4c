import doctest

import pytest

from numerink.basics import truth_table
from numerink.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(inputs, targets):
        (tmp_path / "in.csv").write_bytes(inputs.encode())
        (tmp_path / "out.csv").write_bytes(targets.encode())
        return truth_table.read_data(tmp_path / "in.csv", tmp_path / "out.csv")

    return read


def test_the_examples_print_as_shown():
    results = doctest.testmod(truth_table)
    assert results.attempted and not results.failed


@pytest.mark.parametrize(
    ("inputs", "targets"),
    [
        ("0 ,0\n0 ,1\n1 ,0\n1 ,1", "0\n1\n1\n0"),
        ("\ufeffA;B\r\n0;0\r\n0;1\r\n\r\n1;0\r\n1;1\r\n", "A xor B\r\n0\r\n1\r\n1\r\n0\r\n\r\n"),
    ],
)
def test_files_as_people_save_them(read, inputs, targets):
    assert read(inputs, targets) == truth_table.XOR


@pytest.mark.parametrize(
    ("inputs", "targets", "message"),
    [
        ("0,0\n0,1", "0", r"out\.csv: there are 1 rows, but .*in\.csv has 2"),
        ("0,0\n0,x", "0\n1", r"in\.csv, line 2: column 2 holds 'x'"),
        ("0,0\n0,1", "0\n2", "pattern 2 has a target that no sigmoid reaches"),
        ("0,0\n0,1\n0,0", "0\n1\n1", "patterns 1 and 3 have the same inputs"),
        ("0,0\n" * 257, "0\n" * 257, "at most 256 rows"),
        ("", "0", r"in\.csv: the file is empty"),
    ],
    ids=["short", "word", "range", "contradiction", "long", "empty"],
)
def test_a_table_that_cannot_be_learnt(read, inputs, targets, message):
    with pytest.raises(InputError, match=message):
        read(inputs, targets)
