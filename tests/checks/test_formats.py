import pytest
from made_up import cell, changed, page_of, table_of

from numerink.checks import Checks
from numerink.checks.rules import FieldRules
from numerink.records import readings_of

WEIGHTS = ["32.5", "31.8", "33.1", "30.9", "32.2", "31.4"]
COUNTS = [str(100 + n * 37 % 90) for n in range(30)]


def column(*cells):
    return [one.marked_text for one in readings_of(Checks().checked(page_of(*zip(cells))))]


@pytest.mark.parametrize(
    ("others", "said", "expected"),
    [
        (WEIGHTS, {"325": 0.7, "32.5": 0.3}, "32.5"),
        ([".12", ".03", ".41", ".27", ".09", ".33"], {"-58": 0.6, ".58": 0.4}, ".58"),
        (["07", "03", "09", "01", "04", "02"], {"0.5": 0.6, "05": 0.4}, "05"),
        (["1,250", "2,400", "3,100", "1,900", "2,050"], {"1.750": 0.6, "1,750": 0.4}, "1,750"),
    ],
)
def test_a_column_chooses_between_close_readings(others, said, expected):
    assert column(*others, said) == [*others, expected]


def test_a_column_prefers_a_number_of_its_own_size():
    assert column("12", "14", "11", "15", "13", "12", {"73": 0.6, "13": 0.4})[-1].startswith("13")


@pytest.mark.parametrize(
    ("others", "clear"),
    [
        (WEIGHTS, "325"),
        (["120", "90", "135", "80", "110"], "150-"),
        (["2½", "2.5", "2½", "2½", "2.5", "2½"], "25"),
    ],
)
def test_a_clear_reading_that_stands_out_is_kept_for_review(others, clear):
    assert column(*others, clear) == [*others, clear + "?"]


def test_specks_that_look_like_points_do_not_vouch_for_each_other():
    votes = [str(count) for count in range(2, 18)]
    assert column(*votes, ".1", ".8", ".0", ".3") == [*votes, ".1?", ".8?", ".0?", ".3?"]
    assert column(*votes, "2.1", "3.8") == [*votes, "2.1?", "3.8?"]


@pytest.mark.parametrize("text", ["-150.-", "-150/-", "-150.="])
def test_a_stroke_before_a_closed_amount_may_be_a_minus_or_a_guard(text):
    assert column(text) == [text + "?"]


def test_guards_that_are_found_apart_make_no_minus():
    writings = tuple(cell(text).writings[0] for text in ("-", "58", "-"))
    page = changed(page_of(["58"]), 1, 1, writings=writings)
    assert [one.marked_text for one in readings_of(Checks().checked(page))] == ["58"]


@pytest.mark.parametrize("written", ["(165)", "?165"])
def test_a_column_does_not_erase_brackets_or_letters(written):
    assert column(*COUNTS, {written: 0.85, "165": 0.15})[-1] == "165?"


def test_a_printed_amount_in_brackets_is_not_taken_for_words():
    readings = readings_of(Checks().checked(table_of("'120", "'(865)", "'310")))
    assert [one.marked_text for one in readings] == ["120", "865?", "310"]


@pytest.mark.parametrize(("text", "doubt"), [("7½", ""), ("-7½", "?"), ("3/7½", "?")])
def test_a_half_stands_out_by_anything_but_its_decimal(text, doubt):
    assert column(*"7968597", text)[-1] == text + doubt


@pytest.mark.parametrize("pair", [("1,234,567", "1,234.567"), ("1,250 2,500", "1.250 2.500")])
def test_marks_that_give_other_values_do_not_count_as_one(pair):
    assert column(dict(zip(pair, (0.55, 0.45), strict=True))) == [pair[0] + "?"]


def test_a_column_does_not_choose_between_digits():
    assert column(*WEIGHTS, {"32.1": 0.55, "32.7": 0.45})[-1] == "32.1?"


def test_a_column_of_mixed_habits_doubts_none():
    marks = ["7", "8.5", "6", "9", "7.5", "10", "6½", "0"]
    assert column(*marks) == marks


def test_a_column_of_words_gives_no_numbers_and_no_reviews():
    grades = ["?"] * 8 + [{"8": 0.9, "?": 0.1}, {"13": 0.6, "?": 0.4}, "1?", "#"]
    assert column(*grades) == [""] * len(grades)


def test_words_do_not_silence_a_clear_number_or_a_column_of_quantities():
    assert column(*["?"] * 8, "7")[-1] == "7?"
    assert column(*["12?"] * 5) == ["12?"] * 5


@pytest.mark.parametrize("said", ["(57)", {"57": 0.95, "?": 0.05}, {"57": 0.55, "51": 0.45}])
def test_words_do_not_silence_what_is_surely_some_number(said):
    assert column(*["?"] * 8, said)[-1] == "57?"


def test_unclear_numbers_count_against_a_column_of_words():
    unclear = [{f"{n}1": 0.45, f"{n}7": 0.4, "?": 0.15} for n in (3, 9, 2, 7, 5, 8)]
    assert all(text.endswith("1?") for text in column("?", *unclear, "?", "?")[1:7])


def test_where_each_row_holds_a_quantity_the_row_decides():
    rows = [[f"{n}{decimals}" for n in range(2, 8)] for decimals in ("", ".5", ".25", "00", "000")]
    rows[1][0] = {"25": 0.6, "2.5": 0.4}
    readings = readings_of(Checks().checked(page_of(*rows)))
    assert readings[6].text == "2.5"
    assert not any(reading.reason for reading in readings)


@pytest.mark.parametrize("pattern", [None, r"\d+"])
@pytest.mark.parametrize("clear", ["15.0", "-150", "150-", "1/50"])
def test_no_clear_reading_is_changed_to_fit_a_long_column(clear, pattern):
    said = {clear: 0.98, "150": 0.02}
    page = page_of(*zip([*COUNTS, said]))
    last = readings_of(Checks(pattern=pattern).checked(page))[-1]
    # A pattern may drop a closing stroke, which leaves the value as it is.
    assert last.marked_text == ("150" if pattern and clear == "150-" else clear + "?")


@pytest.mark.parametrize(("total", "pattern"), [(["224.4"], None), ([], r"\d+\.\d")])
def test_a_column_does_not_help_a_sum_or_a_rule_to_change_a_clear_reading(total, pattern):
    page = page_of(*zip([*WEIGHTS, {"325": 0.98, "32.5": 0.004}, *total]))
    assert readings_of(Checks(pattern=pattern).checked(page))[6].marked_text == "325?"


def test_a_half_keeps_a_rule_that_asks_for_its_decimal():
    page, rules = page_of(["7½"], fields=["mark"]), [FieldRules("mark", one_of=("7", "7.5"))]
    assert readings_of(Checks(fields=rules).checked(page))[0].marked_text == "7.5"
