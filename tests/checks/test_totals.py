import itertools

import numpy as np
import pytest
from made_up import changed, page_of, table_of

from numerink.checks import Checks
from numerink.checks.candidates import candidates_of
from numerink.checks.equations import ONE, Equation
from numerink.checks.totals import Totals, totals_of
from numerink.doubts import reason_of
from numerink.forms.form import load_form
from numerink.page import Role

MARKS = table_of(
    "'No|'Name|'A|'B|'C|'Sum",
    "'1|Ann|12|31|7|50",
    "'2|Bob|25|-|18|43",
    "'3|Cyd|9|14|38|61",
    "'4|Dee|33|27|16|76",
    "'5|Eve|41|22|29|92",
    "'6|Fay|17|8|11|36",
)
CROSSED = table_of(
    "1.12|.31|.07|1.50",
    ".25|.46|2.18|2.89",
    ".09|3.14|.38|3.61",
    ".33|.27|.16|.76",
    "1.79|4.18|2.79|8.76",
)
BILL = table_of(
    "'Item|'Qty|'Rate|'Amount",
    "Tea|3|12.50|37.50",
    "Rice|2.5|1.99|4.98",
    "Oil|1|14|14",
    "Salt|12|.85|10.20",
    "Ink|7|1.35|9.45",
    "'Total|||76.13",
)


def value_at(page, row, column):
    return next(c.value for c in Checks().checked(page).cells if (c.row, c.column) == (row, column))


def doubts_in(page, **options):
    cells = Checks(**options).checked(page).cells
    return {(c.row, c.column): reason_of(c.value.flags) for c in cells if c.value.flags}


def totals_in(rows):
    (table,) = page_of(*rows).tables
    candidates = list(map(candidates_of, table.cells))
    return totals_of(table, candidates, (), 0.9)


@pytest.mark.parametrize(
    ("page", "place", "said", "right"),
    [
        (MARKS, (4, 4), {"14": 0.6, "19": 0.4}, "14"),
        (MARKS, (4, 4), {"19": 0.7, "14": 0.3}, "14"),
        (MARKS, (5, 6), {"70": 0.7, "76": 0.3}, "76"),
        (CROSSED, (2, 2), {"46": 0.8, ".46": 0.2}, ".46"),
        (BILL, (2, 2), {"8": 0.6, "3": 0.4}, "3"),
        (BILL, (7, 4), {"16.13": 0.6, "76.13": 0.4}, "76.13"),
    ],
)
def test_a_relation_confirms_or_chooses_among_close_candidates(page, place, said, right):
    page = changed(page, *place, said=said)
    assert (value_at(page, *place).text, doubts_in(page)) == (right, {})


def test_a_clear_value_stays_as_written_and_is_reviewed_with_the_expected_sum():
    page = changed(MARKS, 4, 4, said={"19": 0.95, "14": 0.05})
    assert value_at(page, 4, 4).text == "19"
    assert doubts_in(page) == {
        (4, 4): "may be misread, as its line comes to 66, not 61",
        (4, 6): "is not the sum of its parts, which is 66",
    }


def test_a_cell_that_is_doubtful_anyway_takes_the_blame_alone():
    assert list(doubts_in(changed(MARKS, 4, 4, said={"19": 0.5, "79": 0.2}))) == [(4, 4)]


def test_a_lost_point_that_explains_it_all_is_not_hidden_by_another_doubt():
    page = changed(changed(CROSSED, 1, 2, said="31"), 1, 3, said={".07": 0.8})
    page = changed(changed(page, 5, 2, said=""), 5, 3, said="")
    assert "comes to 32.19, not 1.5" in doubts_in(page)[1, 2]


def test_two_failing_sums_point_to_where_they_cross():
    assert list(doubts_in(changed(CROSSED, 2, 2, said=".96"))) == [(2, 2)]


def test_a_wrong_product_is_named():
    page = changed(changed(BILL, 4, 4, said="19"), 7, 4, said="")
    assert doubts_in(page)[4, 4] == "is not the product of its factors, which is 14"


def test_the_best_of_two_tries_is_no_sum_though_most_had_only_one(rng):
    tries = rng.integers(100, 999, (20, 2))
    rows = [[str(a), str(b) * (n < 3), str(max(a, b * (n < 3)))] for n, (a, b) in enumerate(tries)]
    assert totals_in(rows) == Totals()


def test_a_short_bill_of_round_prices_is_found():
    assert totals_in([["3", "40", "120"], ["2", "270", "540"], ["5", "15", "75"]]).confirmed


def test_a_bill_of_three_lines_is_trusted_only_with_its_total():
    lines = "'1|Tea|270|2|540", "'2|Oil|140|1|140", "'3|Ink|140|1|140", "'4||||"
    bill = changed(table_of(*lines, "'5||||820", "'6||||"), 3, 4, said={"1": 0.7, "7": 0.3})
    assert doubts_in(bill) == {}
    assert Checks().checked(bill).tables[0].roles == ((5, Role.TOTAL),)
    assert list(doubts_in(changed(bill, 5, 5, said=""))) == [(3, 4)]


def test_a_long_sum_restores_a_lost_point_though_a_smudge_and_other_rows_are_near(rng):
    days = rng.integers(10, 99, (30, 3))
    rows = [[f".{n}" for n in day] for day in days]
    rows += [[f"{n / 100:.2f}" for n in days.sum(0)], ["12", "7", "19"]]
    rows.insert(9, ["", {"": 0.5, "4": 0.1}, ""])
    page = changed(page_of(*rows), 3, 2, said={str(days[2, 1]): 0.7, rows[2][1]: 0.2})
    assert (value_at(page, 3, 2).text, value_at(page, 3, 2).flags) == (rows[2][1], ())
    assert Checks().checked(page).tables[0].roles == ((32, Role.TOTAL),)


@pytest.mark.parametrize(
    ("said", "text", "doubts"),
    [
        ({"19": 0.6, "14": 0.4}, "14", {}),
        ({"44": 0.99}, "44", {(4, 1): "breaks the count of its column, which gives 14"}),
    ],
)
def test_serial_numbers_check_each_other(said, text, doubts):
    page = changed(table_of(*(f"{n}|Ann" for n in range(11, 19))), 4, 1, said=said)
    assert (value_at(page, 4, 1).text, doubts_in(page)) == (text, doubts)


@pytest.mark.parametrize("start", [0, 202400000000])
def test_serial_numbers_may_skip_and_start_again(start):
    serials = 1, 2, 3, 4, 5, 8, 9, 10, 11, 1, 2, 3, 4, 7
    assert doubts_in(table_of(*(f"{start + n}|Ann" for n in serials))) == {}


def test_a_total_that_a_person_has_kept_asks_no_more():
    wrong = changed(MARKS, 4, 6, said="62")
    assert (4, 6) in doubts_in(wrong)
    assert not doubts_in(changed(wrong, 4, 6, typed="62", is_confirmed=True))


def test_a_relation_that_holds_clears_a_cell_that_stands_out():
    page = changed(MARKS, 7, 3, said="17.5")
    assert "unlike the rest" in doubts_in(changed(page, 7, 6, said=""))[7, 3]
    assert (7, 3) not in doubts_in(changed(page, 7, 6, said="36.5"))


def test_totals_of_totals_are_found_and_their_rows_marked(rng):
    first, second = rng.integers(10, 99, (2, 4, 5))
    rows = [*first, first.sum(0), *second, second.sum(0), first.sum(0) + second.sum(0)]
    (table,) = Checks().checked(page_of(*np.array(rows).astype(str).tolist())).tables
    assert table.roles == ((5, Role.TOTAL), (10, Role.TOTAL), (11, Role.TOTAL))


@pytest.mark.parametrize("order", [(3, 0, 1, 2), (0, 2, 3, 1)], ids=["first", "scattered"])
def test_a_total_may_stand_anywhere(rng, order):
    a, b, c = rng.integers(10, 99, (3, 8))
    columns = a, b, c, a + b + c * (order[0] == 3)
    assert totals_in(np.array(columns)[[*order]].T.astype(str).tolist()).confirmed


def test_thousands_and_halves_add_up():
    rows = "1,250|730|1,980", "2,105|95|2,200", "815|1,300|2,115", "7½|2|9.5", "964|57|1,021"
    assert value_at(changed(table_of(*rows), 2, 2, said={"45": 0.6, "95": 0.4}), 2, 2).text == "95"


def random_table(rng):
    height, width = rng.integers(2, 30), rng.integers(1, 9)
    scales = 10 ** rng.uniform(0.3, 3, width if rng.random() < 0.5 else 1)
    numbers = rng.uniform(rng.choice([0, 0.7]), 1, (height, width)) * scales
    if rng.random() < 0.3:  # People like round numbers.
        numbers = np.ceil(numbers / scales * rng.choice([3, 10, 40], width)) * rng.choice(
            [1, 5, 50], width
        )
    texts = np.char.mod(f"%.{rng.choice([0, 0, 1, 2])}f", numbers).astype(object)
    texts[rng.random(texts.shape) < rng.choice([0, 0.2, 0.6])] = ""
    if rng.random() < 0.4:
        texts[:, 0] = np.arange(1, height + 1).astype(str)
    return texts.tolist()


def test_no_relation_is_found_in_tables_without_totals(rng):
    for _ in range(150):
        totals = totals_in(rows := random_table(rng))
        serials = range(0, len(rows) * len(rows[0]), len(rows[0]))
        assert not (totals.flags or totals.rows or totals.confirmed.keys() - serials), rows


def test_columns_that_add_up_only_by_being_constant_are_no_relation():
    assert totals_in([["1", "1", "2"]] * 30) == Totals()


def test_a_declared_totals_row_needs_no_evidence_and_keeps_no_range(tmp_path):
    (tmp_path / "a.toml").write_text("[fields.name]\n[fields.mark]\nrange = [0, 9]\ntotal = true")
    fields = load_form(tmp_path / "a.toml").fields
    page = table_of("Ann|7", "Bob|8", "Sum|15", fields=("name", "mark"))
    assert not doubts_in(page, fields=fields)
    doubts = doubts_in(changed(page, 3, 2, said="16"), fields=fields)
    assert doubts[3, 2] == "is not the sum of its parts, which is 15"


@pytest.mark.parametrize("is_product", [False, True])
def test_an_equation_s_support_is_that_of_counting_every_case(rng, is_product):
    size = 3 if is_product else 5
    amounts = [(ONE * rng.choice(5 + 4 * n, 4, replace=False)).tolist() for n in range(size)]
    amounts[-1] = list(range(0, 30 * ONE, ONE))
    chances = [dict(zip(own, rng.dirichlet([1] * len(own)), strict=True)) for own in amounts]
    equation = Equation(tuple(range(size - 1)), size - 1, is_product)
    cases = [case for case in itertools.product(*amounts) if equation.holds(case)]
    weights = [np.prod([own[a] for own, a in zip(chances, case, strict=True)]) for case in cases]
    assert equation.chance(chances) == pytest.approx(sum(weights))
    for place, support in enumerate(equation.support(chances)):
        for amount, fit in support.items():
            counted = sum(
                w for case, w in zip(cases, weights, strict=True) if case[place] == amount
            )
            assert fit * chances[place][amount] == pytest.approx(counted)


def test_a_line_of_zeros_leaves_the_other_sums_checked():
    rows = "123|45|168", "67|891|958", "234|56|290", "78|19|97", "311|42|353", "0|0|0", "20|31|59"
    page = Checks().checked(table_of(*rows))
    assert {cell.row for cell in page.cells if cell.value.flags} == {7}
