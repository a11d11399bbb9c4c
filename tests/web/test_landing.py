import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import cell, page_of
from msgspec.structs import replace

from numerink.checks import Checks
from numerink.checks.rules import FieldRules
from numerink.page import Cell, Content, Line, Page, Table, outline_of
from numerink.vision.boxes import bounds
from numerink.web.corrections.edits import Correction
from numerink.web.corrections.landing import corrected, without_removed
from numerink.web.corrections.places import frame_round

TABLE = page_of(["12", {"7": 0.5}, ""], [{"3": 0.5}, "?", "4.5"])
LINES = Page("a.jpg", 1, tuple(Line(tuple(row)) for row in page_of("123", "4").tables[0].rows))
SHEET = page_of(["12", "7", ""], fields="abc")


def box(row, column):
    return cell("", row, column).box


def shown(value):
    text = {Content.WORDS: "[text]", Content.DASH: "-"}.get(value.content, value.text)
    return text + "?" * bool(value.flags)


def rows(page, *corrections):
    is_sheet = bool(page.tables and page.tables[0].fields)
    corrections = [Correction(*correction) for correction in corrections]
    checks = Checks(fields=[FieldRules(name) for name in "abc"])
    typed, answers = corrected(checks.checked(page), corrections, is_sheet)
    blocks = without_removed(checks.checked(typed), answers).blocks
    lines = (row for b in blocks for row in (b.rows if isinstance(b, Table) else [b.cells]))
    return ["|".join(shown(one.value) for one in line) for line in lines]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("", ""), (None, ""), ("?", "[text]")]
    + [(text, text) for text in ("7", "07", "-", "Zoë", "5 kg", "(2)", "12.", "=1+1", "#3")],
)
def test_a_correction_replaces_its_cell_to_the_letter_and_ends_its_doubt(typed, expected):
    assert rows(TABLE, (box(1, 2), typed)) == [f"12|{expected}|", "3?|[text]|4.5"]


@pytest.mark.parametrize("moved", [(208, 43, 305, 78), (215, 48, 285, 72), (180, 30, 320, 90)])
def test_it_follows_a_number_that_is_now_boxed_differently(moved):
    assert rows(LINES, (moved, "9")) == ["1|9|3", "4"]
    assert rows(LINES, (moved, None)) == ["1|3", "4"]
    assert rows(TABLE, (moved, "9"))[0] == "12|9|"


def test_a_box_inside_an_empty_cell_fills_it():
    assert rows(TABLE, ((320, 50, 350, 70), "8"))[0] == "12|7?|8"


def test_it_takes_the_place_of_all_the_pieces_of_its_number():
    assert rows(LINES, ((100, 40, 300, 80), "12")) == ["12|3", "4"]


def test_it_takes_the_place_of_as_many_pieces_as_it_has_digits():
    spaced = Page("", 1, (Line(page_of("61418").tables[0].cells),))
    assert rows(spaced, ((100, 40, 600, 80), "61418")) == ["61418"]


@pytest.mark.parametrize("page", [TABLE, LINES], ids=["table", "lines"])
def test_what_was_carried_from_an_earlier_file_is_doubted_unless_it_reads_so_now(page):
    read, moved = next(page.cells).writings[0].candidates[0].text, (103, 42, 201, 79)
    for typed, expected in (read, read), ("9", "9?"):
        assert rows(page, (moved, typed, False, None, None, True))[0].split("|")[0] == expected


def test_ink_that_may_be_counted_twice_or_lost_is_doubted():
    assert rows(LINES, ((100, 40, 140, 80), "9")) == ["9|1?|2|3", "4"]
    assert rows(page_of("123"), ((100, 40, 290, 80), "12")) == ["12?|2?|3"]
    assert rows(TABLE, ((110, 45, 150, 75), "1"), ((150, 45, 190, 75), "2"))[0] == "1 2?|7?|"


def test_an_emptied_area_does_not_empty_all_that_is_later_found_in_it():
    assert rows(page_of("123", "456"), ((0, 0, 600, 400), "")) == ["1|2|3", "4|5|6"]


def test_what_was_accepted_upside_down_is_doubted():
    upside_down = box(1, 1), "21", True, outline_of(box(1, 1), 180)
    assert rows(TABLE, upside_down)[0] == "21?|7?|"


def test_answers_from_before_a_form_neither_empty_its_fields_nor_add_rows():
    earlier = ((110, 45, 190, 75), None), ((210, 45, 290, 75), "71"), ((0, 300, 50, 330), "5")
    assert rows(SHEET, *earlier) == ["12?|71|"]
    assert rows(SHEET, (box(1, 1), None)) == ["|7|"]


def test_a_scrap_that_was_removed_leaves_the_rest_of_its_cell():
    number, scrap = (
        replace(cell(text).writings[0], frame=(x, 60, 40, 30, 0))
        for text, x in [("12", 125), ("1", 175)]
    )
    both = Page("", 1, (Table((replace(cell(""), writings=(number, scrap)),)),))
    assert rows(both, ((158, 48, 192, 72), None)) == ["12"]
    assert rows(both, ((108, 48, 142, 72), "13")) == ["13?"]


@pytest.mark.parametrize(
    ("added", "expected"),
    [
        ((10, 42, 60, 78), ["9|1|2|3", "4"]),
        ((300, 85, 350, 118), ["1|2|3", "4|9"]),
        ((100, 0, 150, 30), ["9", "1|2|3", "4"]),
        ((100, 200, 150, 230), ["1|2|3", "4", "9"]),
    ],
)
def test_an_added_number_takes_its_place_in_reading_order(added, expected):
    assert rows(LINES, (added, "9")) == expected

    def on_its_side(box):  # A page 500 wide that must be turned anticlockwise to be read.
        return 500 - box[3], box[0], 500 - box[1], box[2]

    turned = LINES.with_cells(lambda c: replace(c, outline=outline_of(on_its_side(c.box), 90)))
    assert rows(replace(turned, rotation=90), (on_its_side(added), "9")) == expected


def test_a_number_is_added_to_a_page_on_which_nothing_was_found():
    blank = Page("", 1, (Line((Cell(outline_of((0, 0, 600, 400), 0)),)),))
    assert rows(blank, (box(1, 1), "9")) == ["9"]


def test_a_removed_number_leaves_no_gap_and_a_removed_table_no_rows():
    assert rows(LINES, (box(1, 1), None)) == ["2|3", "4"]
    assert rows(TABLE, *((one.box, None) for one in TABLE.cells if one.writings)) == [""]


def test_a_number_that_was_read_as_one_can_be_split():
    halves = ((100, 40, 155, 80), "12"), ((155, 40, 200, 80), "34")
    assert rows(LINES, *halves)[0] == rows(LINES, (box(1, 1), None), *halves)[0] == "12|34|2|3"


corners = st.tuples(st.integers(0, 450), st.integers(0, 250))
boxes = st.builds(lambda at, w, h: (*at, at[0] + w, at[1] + h), corners, *[st.integers(1, 150)] * 2)


@given(st.lists(boxes, max_size=8, unique=True))
def test_no_typed_number_is_ever_lost_or_doubled(boxes):
    typed = [(box, f"90{n}") for n, box in enumerate(boxes)]
    page = replace(TABLE, blocks=(*TABLE.blocks, Line((cell("5", 4), cell("6", 4, 2)))))
    written = " ".join(rows(page, *typed)).replace("|", " ").replace("?", "").split()
    assert sorted(text for text in written if text.startswith("90")) == [text for _, text in typed]


def test_a_crop_shows_the_writing_that_leaves_its_cell():
    sliver = Cell(outline_of((0, 56, 900, 64)), writings=cell("12").writings)
    left, top, right, bottom = bounds(frame_round(sliver))
    assert (top, bottom) == (45, 75)
    assert 0 < left < 110 < 190 < right < 300
