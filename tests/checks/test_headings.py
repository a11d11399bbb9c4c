import pytest
from made_up import cell, changed, table_of, worded

from numerink.checks import Checks
from numerink.checks.rules import FieldRules
from numerink.page import Role, Status

MARKS = "'2|Bob|14|9", "'3|Cyd|11|17", "'4|Dee|8|12"


def heading_rows(page):
    (table,) = Checks().checked(page).tables
    return [row for row, role in table.roles if role is Role.HEADING]


@pytest.mark.parametrize(
    ("top", "rows"),
    [
        (["'No|'Name|'Maths|'Art"], [1]),
        (["No|Name|Maths|Art"], [1]),
        (["'No|'Name|'Maths|'Art", "||'of 20|'of 20"], [1, 2]),
        (["'Class|5||", "'No|'Name|'Maths|'Art"], [2]),
        (["'No|'Name|'Maths|'Art", "|Ann||"], [1]),
        (["'No|'Name|'Maths|'Art", "|Ann|absent|absent"], [1]),
        (["'No|'Name|'Maths|'Art", "'1|'Ann|'absent|'absent"], [1]),
        (["No|Name|Maths|Art", "1|Ann|absent|absent"], [1]),
        (["'1|Ann|absent|absent"], []),
        (["|Ann||"], []),
        ([], []),
    ],
)
def test_a_heading_is_told_from_a_pupil_who_was_absent(top, rows):
    assert heading_rows(table_of(*top, *MARKS)) == rows


def test_a_printed_count_is_a_heading_but_other_numbers_are_data():
    rows = "'Par|'4|'3|'5|'4", "Ann|5|3|7|4"
    assert heading_rows(table_of("'Hole|'1|'2|'3|'4", *rows)) == [1]
    assert heading_rows(table_of("Bob|3|4|5|6", *rows)) == heading_rows(table_of(*rows)) == []


def test_a_title_and_merged_headings_belong_to_it_even_unread():
    page = table_of("'Ward||", "'Day|'Heat|", "|'Max|'Min", "1|31|18", "2|29|17")
    page = changed(changed(page, 1, 1, column_span=3), 2, 2, column_span=2)
    for row, column in (1, 1), (2, 1), (2, 2), (3, 2), (3, 3):
        page = changed(page, row, column, words=None)
    assert heading_rows(page) == [1, 2, 3]


def test_a_long_name_is_no_instruction_where_its_row_reaches_into_the_heading():
    page = table_of("'Day|'" + "Heat of the air " * 4 + "|", "|'Max|'Min", "1|31|18", "2|29|17")
    page = changed(page, 1, 2, column_span=2)
    assert (heading_rows(page), heading_rows(changed(page, 1, 1, row_span=2))) == ([2], [1, 2])


@pytest.mark.parametrize("typed", ["Pulse", "Week 1"])
def test_typing_over_a_heading_leaves_it_one(typed):
    assert heading_rows(changed(table_of("w", "72", "80"), 1, 1, typed=typed)) == [1]


def test_a_number_in_a_heading_s_phrase_is_part_of_its_words():
    writings = worded("Game").writings + cell("2").writings
    page = table_of("'Name|'Game 2", "Ann|184", "Bob|205")
    (table,) = Checks().checked(changed(page, 1, 2, writings=writings)).tables
    assert (table.cells[1].value.words, table.cells[1].value.text) == ("Game 2", "")


def test_printed_years_are_a_heading_though_they_are_ticked_off():
    page = table_of("'Year|'1941|'1942|'1943", "'May|3.72|8.98|5.92", "'June|2.06|.31|4.44")
    for column in 2, 3:
        writings = cell(str(1939 + column), is_printed=True).writings + cell({"1": 0.4}).writings
        page = changed(page, 1, column, writings=writings)
    top = Checks().checked(page).tables[0].rows[0][1:]
    assert [(c.value.text, c.value.flags) for c in top] == [(str(n), ()) for n in range(1941, 1944)]


def test_no_rule_applies_to_a_heading():
    page = table_of("'Hole|'1|'2|'3", "Ann|45|53|47", fields="abcd")
    fields = [FieldRules("a"), *(FieldRules(name, pattern=r"\d\d") for name in "bcd")]
    assert not any(cell.value.flags for cell in Checks(fields=fields).checked(page).cells)


def test_a_doubtful_handwritten_number_in_a_heading_is_still_reviewed():
    page = changed(table_of("'A|'B|'C|", "1|7|4|9", "5|2|6|2"), 1, 4, said={"12": 0.6, "17": 0.4})
    assert heading_rows(page) == [1]
    assert list(Checks().checked(page).cells)[3].value.status is Status.REVIEW
