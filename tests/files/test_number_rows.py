import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from numerink.errors import InputError
from numerink.files import text
from numerink.files.number_rows import read_rows


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.csv"

    def read(content, encoding="utf-8"):
        path.write_bytes(content.encode(encoding))
        return read_rows(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "0 ,-1.5\n2 , 1.125",
        "\ufeff0,-1.5\r\n\r\n2,1.125\r\n,\r\n",
        "0,-1.5\r2,1.125\r",
        "0;-1,5\n2;1,125\n",
        "0\t-1,5\n2\t1,125\n",
        "  0   -1.5\n  2 1.125e0\n",
        '"0","-1,5"\n"2","1,125"\n',
        "0,\N{MINUS SIGN}1.5\N{NO-BREAK SPACE}\n2,1.125\n",
        "0,\N{HYPHEN}1.5\n2,1.125\n",
        "Run 3,,\n\na,b,\n0,-1.5,\n2,1.125,\n",
        "sep=;\na;b\n0;-1.5\n2;1.125\n",
        "# 2 2\n0 -1.5\n2 1.125\n",
        ",0,1\n0,0,-1.5\n1,2,1.125\n",
        ",,a,b\n,,0,-1.5\n,,2,1.125\n",
        "０,－１．５\n\x0b\n2,1.125\n",
        "٠,-١.٥\n2,1.125\n",
        '0, "-1,5"\n2, "1,125"\n',
        '"0"  "-1.5"\n"2" 1.125\n',
        "a,gap,b,note\n0,,-1.5,\n2,,1.125,\n",
        "Ann,Lab 2,May\nRun,3,,\na,b,id\n0,-1.5,7\n2,1.125,8\n",
        "a,b,ID\n0,-1.5,7\n2,1.125,8\n",
        "id,a,b\nno.,cm,kg\n7,0,-1.5\n8,2,1.125\n",
        "id,a,b\n7,0,-1.5\n8,2,1.125\nTotal,2,-0.38\n",
        "```csv\n0,-1.5\n2,1.125\n```\n",
    ],
)
def test_every_way_of_saving_gives_the_same_rows(read, content):
    assert read(content) == [[0, -1.5], [2, 1.125]]


@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([",", ";", "\t", " ", ", ", "|"]),
)
def test_numbers_come_back_exactly(read, values, delimiter):
    rows = values.tolist()
    assert read("\n".join(delimiter.join(map(repr, row)) for row in rows)) == rows


@pytest.mark.parametrize("count", [5, 400])
def test_a_last_row_of_totals_needs_no_name(read, rng, count):
    rows = rng.integers([1, 20, -99], [6, 200, 99], (count, 3)).tolist()
    totals = np.sum(rows, axis=0).tolist()
    assert read("\n".join(",".join(map(str, row)) for row in [*rows, totals])) == rows


@pytest.mark.parametrize(
    "rows",
    [
        [[0, 0], [0, 1], [1, 0], [1, 1]],
        [[1, 2], [2, 4], [3, 6], [6, 12]],
        [[1, -1], [-1, 1], [1, -1], [-1, 1], [1, -1], [1, -1]],
        [[1, 2], [2, 3], [3, 4], [4, 5], [5, 6], [90, 200]],
    ],
)
def test_a_last_row_that_is_large_or_a_sum_by_chance_is_data(read, rows):
    assert read("\n".join(",".join(map(str, row)) for row in rows)) == rows


def test_a_late_fraction_is_not_squeezed_into_a_byte(read):
    rows = np.array(read("1,2\n" * 2500 + "256,0.5\n"))
    assert rows.sum(axis=0).tolist() == [2756, 5000.5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1,2\n\n3\n4,5\n", "line 3: the row's length is 1, but that of line 1 is 2"),
        ("1,2\n" * 1500 + "3,4,5\n", "line 1501: the row's length is 3"),
        ("1,2\n3,nan\n", "line 2: column 2 holds 'nan'"),
        ("1,2\n3,1e999\n", "line 2: column 2 holds '1e999'"),
        ("1,2\n3,1e300\n", "line 2: column 2 holds '1e300', which is not within"),
        ("1,2\n3,1_2\n", "line 2: column 2 holds '1_2'"),
        ("1,2\n3,10²\n", "line 2: column 2 holds '10²'"),
        ("1,2,3\n4,,6\n", "line 2: column 2 is empty"),
        ('1,2\n3,"4\n5,6\n', "line 2: a quotation mark is not closed"),
        ("1,O\n3,4\n", "line 1: column 2 holds 'O'"),
        ("NA,NA,1\n3,4,5\n", "line 1: column 1 holds 'NA'"),
        ("#DIV/0!,2\n3,4\n", "line 1: column 1 holds '#DIV/0!'"),
        ("1,200\t3\n4\t5\n", "line 1: column 1 holds '1,200', which could be thousands"),
        ("1.200;3\n4,5;6\n", "line 1: column 1 holds '1.200', which could be thousands"),
        ("a,b\n", "no rows of numbers"),
        ("\n \n", "only blank lines"),
        ("", "is empty"),
    ],
)
def test_a_fault_is_placed_and_named(read, content, message):
    with pytest.raises(InputError, match=f"rows.csv.*{message}"):
        read(content)


def test_another_encoding_is_named(read):
    with pytest.raises(InputError, match="not UTF-8"):
        read("1,2\n", "utf-16")


@pytest.mark.parametrize(
    ("limit", "needed", "message"),
    [
        ("MAX_TEXT_BYTES", 8, "larger than"),
        ("MAX_LINES", 2, "more than 1 lines"),
        ("MAX_LINE_LENGTH", 4, "line 1: it has over 3"),
    ],
)
def test_a_file_or_pipe_past_a_limit_is_refused(read, monkeypatch, limit, needed, message):
    monkeypatch.setattr(text, limit, needed)
    assert read("1,2\n3,4\n") == [[1, 2], [3, 4]]
    monkeypatch.setattr(text, limit, needed - 1)
    with pytest.raises(InputError, match=message):
        read("1,2\n3,4\n")
    with pytest.raises(InputError, match=message):
        text.decoded(io.BytesIO(b"1,2\n3,4\n"), "pipe")
