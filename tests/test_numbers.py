import pytest

from numerink.numbers import is_ambiguous, meanings, transcribed, without_fillers


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("-58-", "58"),
        ("=7=", "7"),
        ("xx4", "4"),
        ("xxx", "-"),
        ("-58", "-58"),
        ("58-", "58-"),
        ("5x3", "5?3"),
        ("/", "-"),
    ],
)
def test_guards_and_crosses_are_no_part_of_a_number(written, text):
    assert without_fillers(written) == text


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("8½", {8.5}),
        ("-½", {-0.5}),
        ("150/-", {150}),
        ("1,250", {1.25, 1250}),
        (".58", {0.58}),
        ("3/4", set()),
    ],
)
def test_what_a_text_is_worth(text, values):
    assert set(meanings(text).values()) == values
    assert is_ambiguous(text) == (len(values) > 1)


@pytest.mark.parametrize(
    ("written", "label"), [("12 kg", "12?"), ("Total", "?"), ("1 000.", "1000")]
)
def test_a_label_keeps_only_what_is_writable(written, label):
    assert transcribed(written) == label
