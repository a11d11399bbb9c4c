import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import page_of

from numerink.checks import Checks
from numerink.records import readings_of

WEIGHTS = ["32.5", "31.8", "33.1", "30.9", "32.2", "31.4"]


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


def test_a_stroke_before_a_closed_amount_may_be_a_minus_or_a_guard():
    assert column("-150.-") == ["-150.-?"]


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


def test_where_each_row_holds_a_quantity_the_row_decides():
    rows = [[f"{n}{decimals}" for n in range(2, 8)] for decimals in ("", ".5", ".25", "00", "000")]
    rows[1][0] = {"25": 0.6, "2.5": 0.4}
    readings = readings_of(Checks().checked(page_of(*rows)))
    assert readings[6].text == "2.5"
    assert not any(reading.reason for reading in readings)


@given(
    st.lists(
        st.from_regex(r"-?[0-9]{1,3}([.,][0-9]{1,2})?", fullmatch=True), min_size=1, max_size=12
    )
)
def test_no_clear_reading_is_ever_changed(texts):
    said = [{text: 0.99, "1.1": 0.01} if text != "1.1" else text for text in texts]
    assert [text.rstrip("?") for text in column(*said)] == texts
