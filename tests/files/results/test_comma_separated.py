import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import changed, error, grid, headed, page_of, reading, words

from numerink.checks import Checks
from numerink.doubts import Doubt, Flag
from numerink.files.results.columns import parse_columns
from numerink.files.results.formats import Format
from numerink.files.results.writer import Writer
from numerink.page import Role


def table_of(readings, names=None):
    file = io.StringIO()
    notices = Writer(Format.csv, parse_columns(names) if names else ()).write(readings, file)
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
        "Tables of width 3 are set apart, from odd.jpg.",
        "Loose writing is set apart, from a.jpg.",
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


def test_readings_that_can_be_gone_through_only_once_are_all_written():
    assert table_of(iter(grid("1", "2"))) == table_of(grid("1", "2"))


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


def lines_of(readings, names=None):
    """Without the four columns of each row's place."""
    return ["|".join(row[4:]) for row in table_of(readings, names)[0]]


def test_stacked_and_merged_headings_name_the_columns_and_a_title_stands_apart():
    readings = headed("Ward 4||/Day|Temperature|/|Max|Min", "1|31|18")
    readings[0] = replace(readings[0], column_span=3)
    readings[4] = replace(readings[4], column_span=2)
    assert lines_of(readings) == [
        "Day|Temperature Max|Temperature Min|other 1|note",
        "|||Ward 4|heading",
        "1|31|18||",
    ]


def test_what_stands_above_the_heading_stays_out_of_its_columns_but_keeps_its_place():
    readings = grid("|950") + [replace(r, row=r.row + 1) for r in headed("Day|Rain", "1|31")]
    assert lines_of(readings) == ["Day|Rain|other 1|other 2|note", "|||950|", "1|31|||"]


@pytest.mark.parametrize(
    ("first", "second", "do_stack"),
    [
        ("Name|Weight (kg)", "NAME|Welght kg", True),
        ("Day|Max", "Day|Mox", True),
        ("Day|Max", "w|Max", True),
        ("Day?|Pulse?", "Dog?|Pulse?", True),
        ("Day|Max", "Day|Min", False),
        ("Test 1|Test 2", "Test 3|Test 4", False),
        ("Roll|Class|Maths", "Roll|Class|Physics", False),
        ("Day?|Pulse?", "Volts?|Ohms?", False),
        ("Day|Max", "w|w", False),
    ],
)
def test_tables_stack_when_their_headings_agree(first, second, do_stack):
    row = "|".join("5" * len(first.split("|")))
    _, notices = table_of(headed(first, row) + headed(second, row, page=2))
    assert (not notices) == do_stack


def test_a_guessed_heading_that_stacks_but_differs_is_not_lost():
    readings = headed("Name?|Maths?", "1|2") + headed("Nome?|Music?", "3|4", page=2)
    assert lines_of(readings) == ["Name?|Maths?|note", "1|2|", "Nome?|Music?|heading", "3|4|"]


def test_a_doubtful_number_names_no_column():
    readings = headed("Day|w", "1|2")
    readings[1] = reading("2223?", 1, 2, role=Role.HEADING)
    assert lines_of(readings)[0] == "Day|column 2|note"


def test_the_note_gives_print_beside_a_number_and_no_span_of_words():
    readings = [reading("w", column_span=2, **words("Sum")), reading("96", 1, 3, label="Size")]
    assert lines_of(readings)[1] == "Sum||96|printed: Size in column 3"


def test_a_page_s_main_table_is_not_its_larger_block_of_boxes():
    boxes = grid(*["w|1|w||w|"] * 4)
    assert lines_of(boxes + headed("Name|Votes", "w|185", "w|85", table=2))[0].startswith("Name|")


def test_pages_vote_on_a_name_and_one_without_a_heading_goes_on_from_the_last():
    readings = [
        *headed("Dav|Max", "1|2"),
        *headed("Volts|Ohms", "3|4", page=2),
        *grid("5|6", page=3),
        *headed("Day|Max", "7|8", page=4),
        *headed("Day|Max", "9|0", page=5),
    ]
    assert lines_of(readings) == [
        "Day|Max|other 1|other 2|note",
        "1|2|||", "||Volts|Ohms|heading", "||3|4|", "||5|6|", "7|8|||", "9|0|||",
    ]  # fmt: skip


def test_a_table_with_words_in_other_columns_does_not_go_on_from_the_last():
    readings = headed("Name|Age", *["w|1"] * 3) + grid(*["1|w"] * 3, page=2)
    assert table_of(readings)[1] == ["Tables of width 2 are set apart, from a.jpg, page 2."]


def test_a_heading_stays_a_row_until_something_takes_its_place():
    unread = headed("w|w", "1|2")
    assert lines_of(unread) == ["column 1|column 2|note", "[text]|[text]|heading", "1|2|"]
    read = headed("Day|Max", "3|4", page=2)
    assert lines_of(unread + read, "a,b") == ["a|b|note", "1|2|", "3|4|"]


def test_names_that_are_guessed_repeated_or_formulas_are_told_apart():
    assert lines_of(headed("Day?|Max|Max|w|=A1", "1|2|3|4|5"))[0] == (
        "Day?|Max (column 2)|Max (column 3)|column 4|'=A1|note"
    )


def test_columns_can_be_skipped_or_hold_words():
    assert lines_of(grid("1?|10?|7½", "2|w|½?"), ":skip,name:words,mark") == [
        "name|mark|note", "[text]|7.5|", "[text]|0.5?|check mark: is not clear",
    ]  # fmt: skip


@pytest.mark.parametrize("names", [":skip,mark", "name:words,mark"])
def test_a_doubt_about_the_sheet_outlives_its_column(names):
    page = changed(page_of(["12", "7"]), 1, 1, flags=(Flag(Doubt.RETITLED),))
    assert "another title" in lines_of([Checks().checked(page)], names)[1]


def test_each_label_starts_a_row_with_its_numbers():
    def loose(text, column, **rest):
        return reading(text, column=column, table=None, **rest)

    readings = [
        loose("w", 1, **words("Body")), loose("w", 2, **words("weight")),
        loose("72", 3, label="Body weight"), loose("73", 4), loose("180", 5, label="Height"),
    ]  # fmt: skip
    assert lines_of(readings)[1:] == ["Body weight|72|73|", "Height|180||"]


def test_a_note_stays_short_however_many_fields_it_names():
    doubts = [replace(r, reason=f"is odd {r.column % 9}") for r in grid("|".join(["1?"] * 900))]
    note = table_of(doubts)[0][1][-1]
    assert note.startswith("check column 1, column 10, column 19 and 97 more: is odd 1; check")
    assert note.endswith("and 597 more too") and len(note) < 300
