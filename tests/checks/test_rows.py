from collections import Counter
from decimal import Decimal
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import page_of

from numerink.checks import Checks
from numerink.checks.beliefs import SLIP, Beliefs
from numerink.checks.equations import Equation
from numerink.checks.repeats import Repeats
from numerink.forms.form import Form, FormField
from numerink.page import Candidate, Status
from numerink.records import readings_of

ADDED = FormField("a"), FormField("b"), FormField("total", sum=("a", "b"))
MARKS = Decimal(0), Decimal(20)


def checked(fields, *entries, file="a.jpg"):
    """An entry is a clear text, or the chances of several."""
    page = page_of(entries, fields=[field.name for field in fields], file=file)
    return Checks(fields=fields).checked(page)


def shown(fields, *entries):
    return [reading.marked_text for reading in readings_of(checked(fields, *entries))]


@pytest.mark.parametrize(
    ("rule", "keeps", "breaks", "reason"),
    [
        ({"pattern": r"\d{3}"}, "012", "12", r"does not fit \d{3}"),
        ({"range": MARKS}, "19,5", "79", "is not from 0 to 20"),
        ({"range": MARKS}, "20", "1/2", "is not one plain number"),
        ({"step": Decimal("0.1")}, "0.3", "0.35", "is not in steps of 0.1"),
        ({"step": Decimal(2), "range": (Decimal(1), Decimal(9))}, "7", "4", "is not in steps of 2"),
        ({"one_of": ("041", "047")}, "047", "47", "is not in the form's list"),
    ],
)
def test_a_rule_chooses_between_close_readings_but_keeps_a_clear_one(rule, keeps, breaks, reason):
    fields = [FormField("a", **rule)]
    assert shown(fields, {breaks: 0.55, keeps: 0.45}) == [keeps]
    (clear,) = readings_of(checked(fields, {breaks: 0.995, keeps: 0.005}))
    assert (clear.text, clear.status, clear.reason) == (breaks, Status.REVIEW, reason)


@pytest.mark.parametrize("other", ["", "?", "1#"])
def test_a_rule_does_not_make_a_smudge_or_a_crossing_out_sure(other):
    assert shown([FormField("a", range=MARKS)], {"1": 0.6, other: 0.4}) == ["1?"]


def test_only_a_required_field_may_not_be_blank():
    fields = FormField("a", required=True), FormField("b", range=MARKS)
    assert shown(fields, "", "") == ["?", ""]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (({"17": 0.6, "11": 0.4}, "5", "16"), ["11", "5", "16"]),
        (({"125": 0.6, "12,5": 0.4}, "5.5", "18"), ["12,5", "5.5", "18"]),
        (("0.1", "0.2", "0.3"), ["0.1", "0.2", "0.3"]),
        (("1.500", "2.250", "3.750"), ["1.500", "2.250", "3.750"]),
        (("", "5", "5"), ["", "5", "5"]),
        (("4", "5", ""), ["4", "5", ""]),
        (("4", "5", {"10": 0.995, "9": 0.005}), ["4?", "5?", "10?"]),
        (("4", "5", {"10": 0.93, "9": 0.07}), ["4?", "5?", "10?"]),
        (("12345678901", "1", "12345678902"), ["12345678901", "1", "12345678902"]),
        (("", "5", "9"), ["?", "5?", "9?"]),
        # Two ways to mend it are as good as none.
        (({"1": 0.55, "7": 0.45}, {"7": 0.55, "1": 0.45}, "8"), ["1?", "7?", "8"]),
    ],
)
def test_a_sum_mends_close_readings_and_reports_wrong_addition(entries, expected):
    assert shown(ADDED, *entries) == expected


def test_a_failed_sum_says_what_the_parts_add_up_to():
    *_, total = readings_of(checked(ADDED, "4,5", "15.5", "21"))
    assert total.reason == "is not the sum of its parts, which is 20"


@pytest.mark.parametrize(
    ("mark", "reason"),
    [(None, "keeps its rule only if it means 1.25"), (",", None), (".", "is not from 0 to 20")],
)
def test_a_rule_takes_a_number_as_the_spreadsheet_will(mark, reason):
    fields = Form((FormField("a", range=MARKS),)).with_decimal_mark(mark).fields
    (reading,) = readings_of(checked(fields, "1,250"))
    assert (reading.text, reading.reason) == ("1,250", reason)


@pytest.mark.parametrize(("mark", "doubts"), [(None, "?.?"), (",", "..."), (".", "???")])
def test_a_sum_takes_its_numbers_as_the_spreadsheet_will(mark, doubts):
    texts = shown(Form(ADDED).with_decimal_mark(mark).fields, "1.500", "250", "1.750")
    assert "".join("?" if "?" in text else "." for text in texts) == doubts


def test_a_subtotal_passes_on_what_the_grand_total_says():
    fields = *ADDED, FormField("c"), FormField("grand", sum=("total", "c"))
    entries = {"1": 0.6, "7": 0.4}, "2", {"3": 0.6, "9": 0.4}, "10", "19"
    assert shown(fields, *entries) == ["7", "2", "9", "10", "19"]


chances = st.dictionaries(st.integers(0, 6), st.floats(0.01, 1), min_size=1, max_size=3)


@given(st.lists(chances, min_size=2, max_size=5))
def test_one_sum_gives_what_trying_every_combination_gives(fields):
    fields = [{value: p / sum(each.values()) for value, p in each.items()} for each in fields]
    exact = [Counter() for _ in fields]
    for values in product(*fields):
        weight = prod(each[value] for each, value in zip(fields, values, strict=True))
        for counter, value in zip(exact, values, strict=True):
            counter[str(value)] += weight * (1 if values[0] == sum(values[1:]) else SLIP)
    readings = [[Candidate(str(v), p) for v, p in field.items()] for field in fields]
    beliefs = Beliefs([Equation(tuple(range(1, len(fields))), 0)], readings, ".")
    for place, counter in enumerate(exact):
        candidates = beliefs.weighed(place, readings[place])
        assert dict(candidates) == pytest.approx(
            {t: p / counter.total() for t, p in counter.items()}
        )


def test_all_rows_that_share_a_unique_value_are_doubted():
    fields = FormField("roll", unique=True), FormField("mark")
    rolls = "12", "30", {"012": 0.6, "72": 0.4}, "", ""
    stack = [checked(fields, roll, "30", file=f"{n}.jpg") for n, roll in enumerate(rolls)]
    repeats = Repeats(fields)
    for page in stack:
        repeats.note(page)
    rolls, marks = zip(*(readings_of(repeats.marked(page)) for page in stack), strict=True)
    assert [roll.marked_text for roll in rolls] == ["12?", "30", "012?", "", ""]
    assert {mark.marked_text for mark in marks} == {"30"}
    assert rolls[0].reason == "is also in 2.jpg"
    assert rolls[2].reason == "is not clear, and is also in 0.jpg"
