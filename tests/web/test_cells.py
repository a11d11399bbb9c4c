from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import grid, reading

from numerink.files.results.rows import rows_of
from numerink.web.cells import corrected
from numerink.web.corrections import Correction

TABLE = grid("12|7?|", "3?|w|4.5")
LINES = grid("1|2|3", "4", table=None)


def rows(readings, *corrections):
    cells = corrected(readings, [Correction(*correction) for correction in corrections])
    return ["|".join(cell.text for cell in row.cells) for row in rows_of(c.reading for c in cells)]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("7", "7"), ("07", "07"), ("", ""), (None, ""), ("?", "[text]"), ("-", "-")],
)
def test_a_correction_replaces_its_cell_and_ends_its_doubt(typed, shown):
    assert rows(TABLE, (TABLE[1].box, typed)) == [f"12|{shown}|", "3?|[text]|4.5"]


def test_it_follows_a_number_that_another_model_boxes_differently():
    assert rows(LINES, ((208, 43, 305, 78), "9")) == ["1|9|3", "4"]


def test_a_box_inside_an_empty_cell_fills_it():
    assert rows(TABLE, ((320, 50, 350, 70), "8"))[0] == "12|7?|8"


def test_ink_that_may_be_counted_twice_is_doubted():
    assert rows(TABLE, ((120, 50, 150, 70), "13"))[0] == "12? 13|7?|"
    assert rows(TABLE, ((120, 50, 150, 70), "12"))[0] == "12|7?|"


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ((10, 42, 60, 78), ["9|1|2|3", "4"]),
        ((300, 85, 350, 118), ["1|2|3", "4|9"]),
        ((100, 0, 150, 30), ["9", "1|2|3", "4"]),
        ((100, 200, 150, 230), ["1|2|3", "4", "9"]),
    ],
)
def test_an_added_number_takes_its_place_in_reading_order(box, expected):
    assert rows(LINES, (box, "9")) == expected

    def on_its_side(box):  # A page 500 wide that must be turned anticlockwise to be read.
        return 500 - box[3], box[0], 500 - box[1], box[2]

    turned = [replace(one, box=on_its_side(one.box), rotation=90) for one in LINES]
    assert rows(turned, (on_its_side(box), "9")) == expected


def test_a_removed_number_leaves_no_gap_in_its_line():
    assert rows(LINES, (LINES[0].box, None)) == ["2|3", "4"]


def test_a_number_that_was_read_as_one_can_be_split():
    whole = reading("1234", table=None)
    halves = ((100, 40, 155, 80), "12"), ((155, 40, 200, 80), "34")
    assert rows([whole], (whole.box, None), *halves) == ["12|34"]


corners = st.tuples(st.integers(0, 450), st.integers(0, 250))
boxes = st.builds(lambda at, w, h: (*at, at[0] + w, at[1] + h), corners, *[st.integers(1, 150)] * 2)


@given(st.lists(boxes, max_size=8, unique=True))
def test_no_typed_number_is_ever_lost_or_doubled(boxes):
    typed = [(box, f"90{n}") for n, box in enumerate(boxes)]
    page = [*TABLE, reading("5", 4, table=None)]
    written = " ".join(rows(page, *typed)).replace("|", " ").split()
    assert sorted(text for text in written if text.startswith("90")) == [text for _, text in typed]
