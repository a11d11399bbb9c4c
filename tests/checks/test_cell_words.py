import pytest
from made_up import cell, worded
from msgspec.structs import replace

from numerink.checks import Checks
from numerink.files.results.rows import shown
from numerink.page import Line, Page, Words


def values_of(*lines):
    page = Checks().checked(Page("", 1, tuple(Line(tuple(cells)) for cells in lines)))
    assert Checks().checked(page) == page
    return [cell.value for cell in page.cells]


@pytest.mark.parametrize(
    ("text", "is_printed", "confidence", "result"),
    [
        ("Name", True, 0.99, "Name"),
        ("Name", True, 0.85, "Name?"),
        ("Name", True, 0.5, "[text]"),
        ("Ann", False, 0.99, "Ann?"),
        ("%", True, 0.99, "%"),
        ("414", True, 0.99, "414?"),
        ("414", False, 0.85, "[text]"),
        ("火", False, 0.99, "[text]"),
    ],
)
def test_only_clear_print_is_sure_and_no_words_ask_for_review(text, is_printed, confidence, result):
    (value,) = values_of([worded(text, is_printed=is_printed, confidence=confidence)])
    assert (shown(value), value.text, value.status) == (result, "", "other")


def test_one_unclear_letter_makes_print_a_guess():
    name = cell("?", is_printed=True, words=Words("ERDOČAN", 0.95, weakest=0.6))
    assert [shown(value) for value in values_of([name])] == ["ERDOČAN?"]


@pytest.mark.parametrize(
    ("said", "result", "label"),
    [("31", "31", "Votes"), ({"31": 0.7}, "31?", "Votes"), ("-", "Votes?", "")],
)
def test_print_that_shares_a_cell_with_handwriting_is_not_lost(said, result, label):
    both = replace(worded("Votes"), writings=worded("Votes").writings + cell(said).writings)
    assert [(shown(value), value.label) for value in values_of([both])] == [(result, label)]


def test_words_end_a_doubt_about_print_but_not_about_handwriting():
    said, words = {"151": 0.6, "?": 0.3}, Words("1st", 0.99)
    line = cell(said, is_printed=True, words=words), cell(said, words=words)
    assert [shown(value) for value in values_of(line)] == ["1st", "151?"]


def test_a_printed_code_is_words_but_one_misread_letter_leaves_a_number():
    codes = (cell("63", is_printed=True, words=Words(text, 0.99)) for text in ("63-CN", "6B"))
    assert [shown(value) for value in values_of(codes)] == ["63-CN", "63"]


@pytest.mark.parametrize(
    ("chance", "words", "result"),
    [(0.4, "% Bare", "% Bare?"), (0.4, "9 Bare", "9?"), (0.8, "% Bare", "9?")],
)
def test_a_sign_beside_print_is_told_from_a_handwritten_number(chance, words, result):
    label = worded(words)
    both = replace(label, writings=cell({"9": chance}).writings + label.writings)
    assert [shown(value) for value in values_of([both])] == [result]


def test_handwritten_words_that_are_read_as_a_number_are_reviewed():
    assert [shown(value) for value in values_of([worded("414", is_printed=False)])] == ["?"]


def test_what_is_typed_takes_the_place_of_the_words():
    assert [shown(value) for value in values_of([worded("Nane", typed="Name")])] == ["Name"]


def test_a_number_takes_the_phrase_before_it_or_else_the_one_above():
    first = [worded("Clinic"), worded("Body", 1, 4), worded("weight", 1, 5), cell("72", 1, 9)]
    second = [cell("5", 2, 1), cell("6", 2, 2), worded("Ann", 2, 7, False), cell("7", 2, 8)]
    labels = {value.text: value.label for value in values_of(first, second) if value.text}
    assert labels == {"72": "Body weight", "5": "Clinic", "6": "", "7": ""}
