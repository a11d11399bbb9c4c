import io

import numpy as np
import pytest
from made_up import cell, changed, table_of, worded
from msgspec.structs import replace

from numerink.checks import Checks
from numerink.files.results.formats import Format
from numerink.files.results.headings import names_of
from numerink.files.results.rows import blocks_of, shown
from numerink.files.results.writer import Writer
from numerink.page import Candidate, Writing
from numerink.reader.tidying import tidied

DATA = "Ann|31|18|4", "Bob|29|17|6", "Cyd|25|11|9"
NO_WALL, NO_FLOOR = (True, False), (False, True)


def without_lines(page, lacks_lines, *places):
    for place in places:
        page = changed(page, *place, lacks_lines=lacks_lines)
    return page


def merged_in(page):
    cells = tidied(page).cells
    spans = {(c.row, c.column): (c.row_span, c.column_span, len(c.writings)) for c in cells}
    return {place: own for place, own in spans.items() if own[:2] != (1, 1)}


@pytest.mark.parametrize(("said", "result"), [({"": 0.9}, "1949"), ({"": 0.5, "1": 0.4}, "?")])
def test_a_speck_does_not_hide_print_but_what_may_be_a_number_is_kept(said, result):
    writings = cell("1949", is_printed=True).writings + cell(said).writings
    (own,) = Checks().checked(tidied(changed(table_of(""), 1, 1, writings=writings))).cells
    assert shown(own.value) == result


@pytest.mark.parametrize(("height", "result"), [(30, "00?"), (12, "00")])
def test_a_digit_that_passed_for_print_is_not_dropped_in_silence(height, result):
    last = Writing((200, 60, 20, height, 0), (Candidate("3", 1),), is_printed=True)
    page = changed(table_of(""), 1, 1, writings=(*cell("00").writings, last))
    assert [shown(own.value) for own in Checks().checked(tidied(page)).cells] == [result]


def test_a_group_s_name_goes_over_all_its_columns():
    page = table_of("||'Heat|", "'Name|'Max|'Min|'Range", *DATA)
    page = tidied(without_lines(page, NO_WALL, (1, 3), (1, 4)))
    page = changed(page, 1, 2, words=worded("Heat").words)
    ((_, rows),) = blocks_of(Checks().checked(page))
    assert [name.text for name in names_of(rows)] == ["Name", "Heat Max", "Heat Min", "Heat Range"]
    assert rows[0].cells[1].outline == ((200, 40), (500, 40), (500, 80), (200, 80))


def test_a_name_that_runs_on_to_the_next_row_is_one_cell():
    page = table_of("|'Heat|'Heat|'Total", "'Name|'Max|'Min|'rain", *DATA)
    page = without_lines(page, NO_FLOOR, (2, 1), (2, 4))
    assert merged_in(page) == {(1, 1): (2, 1, 1), (1, 4): (2, 1, 2)}


def test_names_that_stand_apart_above_the_grid_stay_apart():
    page = table_of("|'Heat||'Rain", "'Name|'Max|'Min|'mm", *DATA)
    assert merged_in(without_lines(page, NO_WALL, (1, 2), (1, 3), (1, 4))) == {}


def test_among_data_only_printed_words_join_across_a_missing_line():
    page = table_of("'Name|'Max|'Min|'Rain", *DATA, "'Grand|'total||19")
    page = without_lines(page, (True, True), (2, 2), (3, 1), (3, 2), (5, 2), (5, 3))
    assert merged_in(page) == {(5, 1): (1, 2, 2)}


ODD = "", "", "0", "-", "-5", "0.00", "1.250", "7½", "12.03.24", "9" * 20, "Ann", "'Sum", "'3"


def untidy_table(rng):
    """A table with sums, a count and a heading, in which any cell may be odd or lack its lines."""
    terms = rng.integers(0, rng.choice([2, 99]), (rng.integers(1, 9), 2))
    body = np.c_[
        np.arange(len(terms)), terms, terms.sum(1) if rng.random() < 0.5 else terms.prod(1)
    ]
    rows = np.vstack([[["'Ab"] * 4] * 2, body, body.sum(0)]).astype(object)
    is_odd = rng.random(rows.shape) < rng.choice([0.05, 0.5])
    rows[is_odd] = rng.choice(ODD, is_odd.sum())
    page = table_of(*("|".join(row) for row in rows))
    return page.with_cells(lambda c: replace(c, lacks_lines=tuple(rng.random(2) < 0.4)))


def test_any_table_keeps_each_place_and_number_on_its_way_to_a_spreadsheet(rng):
    for _ in range(100):
        given = untidy_table(rng)
        page = Checks().checked(tidied(given))
        places = [
            (c.row + down, c.column + along)
            for c in page.cells
            for down, along in np.ndindex(c.row_span, c.column_span)
        ]
        assert sorted(places) == [(c.row, c.column) for c in given.cells]
        assert sum(len(c.writings) for c in page.cells) == sum(len(c.writings) for c in given.cells)
        assert Checks().checked(page) == page
        Writer(Format.csv).write([page], file := io.StringIO())
        assert all(c.value.text in file.getvalue() for c in page.cells if "½" not in c.value.text)
