import cv2
import numpy as np
import pytest
from ruling import characters_in, contents, fill, paper, rule, size_of, tables_in, write


@pytest.fixture
def page():
    """Rules at x = 80, 200, ... 560 and y = 80, 140, ... 320."""
    return fill(rule(paper(), 4, 4), {(4, 1): "23", (4, 4): "57"})


def cell(page, row, column):
    (table,) = tables_in(page)
    return [field for field in table.fields if (field.row, field.column) == (row, column)]


def ink_size(field):
    return cv2.boundingRect((field.picture < 170).astype(np.uint8))[2:]


def test_rules_leave_nothing_in_empty_cells(page):
    (table,) = tables_in(page)
    assert len(table.fields) == 16
    assert contents(table) == {(4, 1): [2], (4, 4): [2]}


def test_a_stroke_that_crosses_a_rule_stays_whole_and_in_one_cell(page):
    cv2.line(page, (265, 165), (255, 208), 40, 2)
    (field,) = cell(page, 2, 2)
    assert characters_in(field) == 1
    assert ink_size(field)[1] >= 43
    assert field.doubt is None
    assert not cell(page, 3, 2)[0].picture.size


def test_a_comma_that_hangs_through_a_rule_stays_with_its_number(page):
    write(page, "4", 240, 182), write(page, "5", 280, 182)
    cv2.line(page, (261, 196), (258, 208), 40, 2)
    assert [characters_in(field) for field in cell(page, 2, 2)] == [3]


def test_a_one_close_to_a_rule_is_kept(page):
    cv2.line(page, (209, 155), (209, 185), 40, 2)
    assert [characters_in(field) for field in cell(page, 2, 2)] == [1]


def test_a_dash_is_not_blank_but_a_speck_is(page):
    cv2.line(page, (250, 170), (270, 170), 40, 2)
    cv2.circle(page, (380, 170), 1, 40, -1)
    (table,) = tables_in(page)
    assert set(contents(table)) == {(2, 2), (4, 1), (4, 4)}


@pytest.mark.parametrize("x", [320, 312], ids=["digit on the rule", "digits on both sides"])
def test_a_number_across_a_rule_is_doubted(page, x):
    write(page, "0" if x == 320 else "748", x - (x != 320) * 4, 170)
    assert all(cell(page, 2, column)[0].doubt for column in (2, 3))


def test_much_fainter_writing_is_doubted(page):
    write(page, "4", 260, 170, level=205)
    assert "fainter" in cell(page, 2, 2)[0].doubt


def test_merged_cells_have_spans(page):
    page[82:139, 316:324] = page[136:144, 82:199] = 235
    write(write(page, "2024", 320, 110), "85", 140, 140)
    (table,) = tables_in(page)
    spans = {(f.row, f.column): (f.row_span, f.column_span) for f in table.fields}
    assert {place: span for place, span in spans.items() if span != (1, 1)} == {
        (1, 1): (2, 1),
        (1, 2): (1, 2),
    }
    assert len(spans) == 14
    assert contents(table)[1, 2] == [4]


def test_a_missing_wall_does_not_move_a_number_into_the_empty_cell_beside_it(page):
    page[142:199, 316:324] = 235
    (table,) = tables_in(write(page, "64", 380, 170))
    assert len(table.fields) == 16
    assert contents(table)[2, 3] == [2]


@pytest.mark.parametrize("rises", [True, False])
def test_a_diagonal_parts_two_numbers_and_is_no_ink_itself(rises):
    page = rule(paper(), 3, 3, cell=(120, 100))
    for left in 80, 200:
        ends = (left, left + 120) if rises else (left + 120, left)
        cv2.line(page, (ends[0], 280), (ends[1], 180), 40, 2)
    side = 1 if rises else -1
    write(write(page, "735", 260 - 20 * side, 200, 22), "4", 260 + 30 * side, 255, 22)
    (table,) = tables_in(page)
    assert contents(table) == {(2, 2): [3, 1]}


def test_two_lines_and_two_far_numbers_get_a_picture_each():
    page = rule(paper(), 3, 3, cell=(220, 90))
    write(write(page, "735", 190, 105), "4", 190, 147)
    write(write(page, "12", 335, 125), "678", 475, 125)
    (table,) = tables_in(page)
    assert contents(table) == {(1, 1): [3, 1], (1, 2): [2, 3]}


def boxes(style, digits, left=100, top=200):
    page = paper()
    pitch = 50 if style == "joined" else 62
    for place, digit in enumerate(digits):
        x = left + place * pitch
        shade, pen = (212, -1) if style == "shaded" else (60, 2)
        cv2.rectangle(page, (x, top), (x + 50, top + 56), shade, pen)
        if digit != " ":
            write(page, digit, x + 25, top + 28)
    return page


@pytest.mark.parametrize("style", ["joined", "apart", "shaded"])
def test_a_strip_of_boxes_is_one_number(style):
    (table,) = tables_in(boxes(style, " 0147"))
    (field,) = table.fields
    assert table.is_strip
    assert (characters_in(field), field.fewest_characters, field.doubt) == (4, 4, None)


def test_a_point_between_boxes_is_kept():
    page = cv2.circle(boxes("shaded", "855"), (218, 242), 2, 40, -1)
    (table,) = tables_in(page)
    assert contents(table) == {(1, 1): [4]}


def test_an_empty_box_between_digits_is_doubted():
    (table,) = tables_in(boxes("joined", "12 45"))
    assert "empty box" in table.fields[0].doubt


def test_round_noughts_are_no_boxes():
    assert tables_in(write(paper(), "0000", 400, 300, height=70)) == []


@pytest.mark.parametrize(
    ("size", "text", "cells"),
    [((40, 70), "5", 3), ((60, 60), "5", 12), ((52, 80), "25", 12)],
    ids=["narrow boxes", "squares", "narrow cells with whole numbers"],
)
def test_only_narrow_columns_of_single_digits_join(size, text, cells):
    texts = {(row, column): text for row in range(1, 4) for column in range(1, 5)}
    (table,) = tables_in(fill(rule(paper(), 3, 4, cell=size), texts, cell=size, height=22))
    assert len(table.fields) == cells
    assert size_of(table)[0] == 3
