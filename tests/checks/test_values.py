import pytest
from made_up import cell, page_of
from msgspec.structs import replace

from numerink import InputError
from numerink.checks import Checks
from numerink.doubts import Doubt, Flag
from numerink.page import Content, Line, Page, Status


def value_in(one, **checks):
    (checked,) = Checks(**checks).checked(Page("a.jpg", 1, (Line((one,)),))).cells
    return checked.value


def shown(said, **checks):
    value = value_in(cell(said), **checks)
    return value.text, value.status


@pytest.mark.parametrize(
    "text", ["007", "-1,5", "120/80", "09:45", "31.12.2026", ".5", "150.-", "150/-", "8½", "½"]
)
def test_a_clear_number_is_kept_as_written(text):
    assert shown(text) == (text, Status.OK)


@pytest.mark.parametrize(
    ("said", "text", "doubt"),
    [
        ({"": 0.6, "1": 0.4}, "", Doubt.UNCLEAR),
        ({"12": 0.8, "72": 0.2}, "12", Doubt.UNCLEAR),
        ("12?", "12", Doubt.LETTERS),
        ("?5", "5", Doubt.LETTERS),
        ("#", "", Doubt.STRUCK),
        ('"', "", Doubt.DITTO),
        ("(865)", "865", Doubt.BRACKETS),
        ("2.53.5", "2.53.5", Doubt.MALFORMED),
        ("72,85,91", "72,85,91", Doubt.MALFORMED),
        ("1//2", "1//2", Doubt.MALFORMED),
        ("½2", "½2", Doubt.MALFORMED),
        ({"125": 0.95, "12.5": 0.05}, "125", Doubt.SEPARATOR),
    ],
)
def test_what_is_not_a_clear_number_says_why(said, text, doubt):
    value = value_in(cell(said))
    assert (value.text, value.flags) == (text, (Flag(doubt),))


@pytest.mark.parametrize(
    ("said", "content"),
    [("", Content.NOTHING), ("?", Content.WORDS), ({"-": 0.5, "?": 0.3, "": 0.2}, Content.DASH)],
)
def test_what_is_plainly_no_number_needs_no_review(said, content):
    value = value_in(cell(said))
    assert (value.content, value.flags) == (content, ())


def test_a_point_and_a_comma_are_one_only_where_they_give_one_value():
    assert shown({"1,5": 0.55, "1.5": 0.45}) == ("1,5", Status.OK)
    assert shown({"0,250": 0.55, "0.250": 0.45}) == ("0,250", Status.OK)
    assert shown({"1,250": 0.55, "1.250": 0.45}) == ("1,250", Status.REVIEW)


def test_a_pattern_chooses_between_close_readings_but_forces_none():
    five = {"pattern": r"\d{5}"}
    assert shown({"1234": 0.6, "12341": 0.4}, **five) == ("12341", Status.OK)
    assert shown({"1234": 0.999, "12341": 0.001}, **five) == ("1234", Status.REVIEW)
    assert shown({"1234": 0.4, "12341": 0.3, "12347": 0.3}, **five)[1] is Status.REVIEW
    assert shown("1,5", pattern=r"\d\.\d") == ("1.5", Status.OK)
    assert shown({"1": 0.6, "": 0.4}, pattern=r"\d") == ("1", Status.REVIEW)
    assert shown("", **five) == ("", Status.BLANK)
    with pytest.raises(InputError, match="no regular expression"):
        Checks(pattern="(")


@pytest.mark.parametrize(
    ("parts", "text", "status"),
    [
        ([cell("6,3"), cell("5,0")], "6,3 5,0", Status.OK),
        ([cell("6,3"), cell({"5": 0.6, "3": 0.4})], "6,3 5", Status.REVIEW),
        ([cell("25"), cell("?")], "25", Status.REVIEW),
        ([cell("25"), cell("-")], "25", Status.OK),
        ([cell("?"), cell("?")], "", Status.OTHER),
        ([cell("?", is_printed=True), cell("25")], "25", Status.OK),
        ([cell("?1", is_printed=True)], "", Status.OTHER),
    ],
)
def test_a_cell_of_several_writings_has_one_value(parts, text, status):
    value = value_in(replace(parts[0], writings=tuple(part.writings[0] for part in parts)))
    assert (value.text, value.status) == (text, status)


def test_a_typed_text_replaces_the_writing_but_obeys_rules():
    doubtful = cell({"1": 0.5, "7": 0.5})
    typed = replace(doubtful, typed="4")
    assert (value_in(typed).text, value_in(typed).status) == ("4", Status.OK)
    assert value_in(typed, pattern=r"\d\d").status is Status.REVIEW
    assert value_in(replace(typed, is_confirmed=True), pattern=r"\d\d").status is Status.OK


def test_checking_again_changes_nothing():
    once = Checks().checked(page_of(["1.5", "?"], [{"25": 0.6, "2.5": 0.4}, "-"], ["3.5", ""]))
    assert Checks().checked(once) == once
