import pytest
from hypothesis import given
from hypothesis import strategies as st

from numerink.errors import InputError
from numerink.files.results.columns import Column, Kind, Survey, parse_columns


def typing_of(texts, *options):
    survey = Survey()
    for text in texts:
        survey.add(text)
    return survey.typing(*options)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        ("12 -6 +5 0", [12, -6, 5, 0]),
        ("12.5 6,3 .5 012,5", [12.5, 6.3, 0.5, 12.5]),
        ("08 12 7 00", [8, 12, 7, 0]),
        ("08 12", [8, 12]),
        ("7½ ½ -2½ 3", [7.5, 0.5, -2.5, 3]),
        ("150.- 15000= 7-", [150, 15000, 7]),
        ("1.990 2.5", [1.99, 2.5]),
        ("1.990 0.125", [1.99, 0.125]),
        ("1.990 1.234.567", [1990, 1234567]),
        ("1.990 1,990 2.500,75", [1990, 1.99, 2500.75]),
    ],
)
def test_numbers_whose_marks_the_column_explains(texts, values):
    typing = typing_of(texts.split())
    assert [typing.value(text) for text in texts.split()] == values


@pytest.mark.parametrize(
    ("texts", "notice"),
    [
        ("1.990 250", "1.990 could mean two things"),
        ("1,990 2.5", "1,990 could mean two things"),
        ("1.990 2.5 1.234.567", "1.990 could mean two things"),
        ("1.990 " * 9 + "1.99", "1.990 could mean two things"),
        ("007 12", "007 would lose its leading zero"),
        ("1234 " * 99 + "0123", "0123 would lose its leading zero"),
        ("1234567890123456 5", "1234567890123456 is not"),
        ("28.04 03.05", "03.05 would lose its leading zero"),
        ("12.03.2024 5", "12.03.2024 is not"),
        ("120/80 5", "120/80 is not"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_stays_text_and_why(texts, notice):
    typing = typing_of(texts.split())
    assert typing.notice.startswith(notice)
    assert {typing.value(text) for text in texts.split()} == {None}


def test_a_few_strays_do_not_turn_a_long_column_into_text():
    typing = typing_of(["7", "15"] * 50 + ["1-5", "05", "1.500", "0123", "03.05"])
    assert [typing.value(text) for text in ("15", "05")] == [15, 5]
    assert {typing.value(text) for text in ("1-5", "1.500", "0123", "03.05")} == {None}


def test_one_misreading_does_not_turn_a_short_column_into_text():
    assert typing_of(["1.81", "10-92", "4.19", "4.67", "2.91"]).kind is Kind.NUMBER


def test_a_kind_that_is_asked_for_holds():
    assert typing_of(["007"], Kind.NUMBER).value("007") == 7
    assert typing_of(["7"], Kind.TEXT).value("7") is None


@given(st.integers(-(10**10), 10**10), st.integers(0, 4), st.booleans(), st.sampled_from(".,"))
def test_with_the_mark_given_any_formatted_number_comes_back(whole, places, grouped, mark):
    value = whole / 10**places
    text = f"{value:{',' * grouped}.{places}f}"
    text = text.translate(str.maketrans(".,", ",.")) if mark == "," else text
    assert typing_of([text], None, mark).value(text) == value


def test_names_and_kinds_are_parsed():
    assert parse_columns("roll:text, at 8:30 ,text") == [
        Column("roll", Kind.TEXT), Column("at 8:30"), Column("text"),
    ]  # fmt: skip


def test_a_skipped_column_needs_no_name_but_one_must_be_kept():
    assert [kind for _, kind in parse_columns(":skip,a:words,:skip")] == ["skip", "words", "skip"]
    with pytest.raises(InputError, match="every column"):
        parse_columns("a:skip")


@pytest.mark.parametrize("names", ["", "a,,b", "a,a:text"])
def test_empty_and_repeated_names_are_refused(names):
    with pytest.raises(InputError, match="empty or repeated"):
        parse_columns(names)
