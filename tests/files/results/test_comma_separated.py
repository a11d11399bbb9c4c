import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import error, grid, reading

from numerink.files.results.columns import parse_columns
from numerink.files.results.comma_separated import write_csv


def table_of(readings, names=None):
    file = io.StringIO()
    notices = write_csv(readings, file, parse_columns(names) if names else ())
    return list(csv.reader(io.StringIO(file.getvalue()))), notices


def test_alike_tables_stack_and_the_rest_stands_apart():
    readings = [
        *grid("1|2|3", file="odd.jpg"),
        *grid("w|w", "|12,5?", file="a.jpg"),
        reading("2021", table=None, file="a.jpg"),
        error("bad.jpg"),
        reading("", table=None, file="empty.jpg"),
        *grid("150.-|-", file="b.jpg"),
    ]
    rows, notices = table_of(readings, "age,weight")
    assert ["|".join(row) for row in rows] == [
        "file|page|table|row|age|weight|other 1|other 2|other 3|note",
        "odd.jpg|1|1|1|||1|2|3|",
        "a.jpg|1|1|1|[text]|[text]||||only words",
        "a.jpg|1|1|2||12,5?||||check weight: is not clear",
        "a.jpg|1||1|||2021|||",
        "bad.jpg|||||||||error: bad.jpg: bad",
        "empty.jpg|1||||||||blank page",
        "b.jpg|1|1|1|150|-||||",
    ]
    assert notices == [
        "No table was found in: empty.jpg.",
        "Set apart as tables of width 3: odd.jpg.",
        "Set apart as loose writing: a.jpg.",
    ]


def test_a_merged_cell_shifts_nothing():
    rows, _ = table_of([reading("9", row_span=2, column_span=2), reading("4", 1, 3)])
    assert [row[4:7] for row in rows[1:]] == [["9", "", "4"], ["", "", ""]]
    assert "spans 2 rows" in rows[1][-1]


def test_names_go_only_on_lines_that_have_every_column():
    rows, _ = table_of(grid("1|2", "3", table=None), "a,b")
    assert [row[4:7] for row in rows] == [["a", "b", "other 1"], ["1", "2", ""], ["", "", "3"]]


def test_names_that_fit_no_table_are_not_used():
    rows, notices = table_of(grid("1|2"), "a,b,c")
    assert rows[0][4:6] == ["column 1", "column 2"]
    assert notices == ["No table has width 3, so the names are not used."]


@pytest.mark.parametrize(
    ("text", "cell"),
    [("-6", "-6"), ("-6,5", "-6,5"), ("-6?", "'-6?"), ("-1-2", "'-1-2"), ("=5?", "'=5?")],
)
def test_no_reading_is_a_formula(text, cell):
    assert table_of(grid(text))[0][1][4] == cell


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "+A1", "-A1", " =1"])
def test_no_name_is_a_formula(name):
    (heading, row), _ = table_of(grid("1", file=name), name)
    assert (heading[4], row[0]) == ("'" + name.strip(), "'" + name)


def test_a_name_cannot_break_into_a_new_cell():
    assert table_of(grid("1", file="a;=1\r=2"))[0][1][0] == "a;'=1\n'=2"


def test_readings_that_can_be_gone_through_only_once_are_refused():
    with pytest.raises(TypeError, match="several times"):
        table_of(iter(grid("1")))


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 3), st.booleans()), max_size=6))
def test_every_number_stands_once_in_order_in_a_rectangle(pages):
    readings = [
        reading(f"{page}{row}{column}", row, column, is_table or None, page=page)
        for page, (width, height, is_table) in enumerate(pages, start=1)
        for row in range(1, height + 1)
        for column in range(1, width + 1)
    ]
    heading, *rows = table_of(readings)[0]
    assert all(len(row) == len(heading) for row in rows)
    cells = [
        (name, text) for row in rows for name, text in list(zip(heading, row, strict=True))[4:]
    ]
    assert [(name[-1], text) for name, text in cells if text] == [
        (str(r.column), r.text) for r in readings
    ]


def test_no_two_columns_share_a_heading():
    (headings, _), _ = table_of(grid("1|2"), "page,note")
    assert headings[4:] == ["page (column 1)", "note (column 2)", "note"]


def test_the_named_columns_stand_though_every_page_failed():
    (headings, _), notices = table_of([error("bad.jpg")], "age,weight")
    assert (headings[4:], notices) == (["age", "weight", "note"], [])
