import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruling import contents, fill, paper, rule, size_of, tables_in, write

from numerink.files.pictures import open_picture
from numerink.reader.compose import Chance
from numerink.reader.compose.sheets import Ruling, compose_sheet, photograph_sheet
from numerink.vision.tables import covered, find_tables
from numerink.vision.views import View

RULINGS = {
    "printed": Ruling(),
    "faint": Ruling(darkness=0.15, thickness=0.02),
    "broken": Ruling(darkness=0.5, broken=0.1),
    "doubled": Ruling(thickness=0.02, is_doubled=True),
    "hand-drawn": Ruling(wobble=0.035),
}
TEXTS = {(1, 1): "12", (2, 3): "345", (4, 2): "7"}
COUNTS = {place: [len(text)] for place, text in TEXTS.items()}


@pytest.mark.parametrize("ruling", RULINGS.values(), ids=RULINGS)
@settings(max_examples=4)
@given(seed=st.integers(0, 10**6), rows=st.integers(3, 8), columns=st.integers(3, 6))
def test_every_cell_of_a_photographed_table_is_in_its_place(ruling, seed, rows, columns):
    chance = Chance(seed)
    texts = [[chance.choice([None, "1", "48", "711"]) for _ in range(columns)] for _ in range(rows)]
    photo = photograph_sheet(compose_sheet(texts, chance, ruling), chance)
    (table,) = tables_in(cv2.cvtColor(photo.picture, cv2.COLOR_RGB2GRAY))
    assert [(field.row, field.column) for field in table.fields] == list(photo.cells)
    for field in table.fields:
        corners = photo.cells[field.row, field.column]
        assert np.linalg.norm(field.corners.mean(axis=0) - corners.mean(axis=0)) < 10
        assert bool(field.picture.size) == bool(texts[field.row - 1][field.column - 1])


@pytest.mark.parametrize("degrees", [-12, 9])
def test_a_tilt_that_was_not_taken_out_is_followed(degrees):
    (table,) = tables_in(View(fill(rule(paper(), 4, 4), TEXTS)).turned(degrees).grey)
    assert (size_of(table), contents(table)) == ((4, 4), COUNTS)


def test_cells_are_cut_from_the_original_and_not_from_the_smaller_view():
    page = fill(rule(paper(), 4, 4), TEXTS)
    (table,) = find_tables(View(page).scaled(0.4).turned(4), page)
    assert contents(table) == COUNTS
    assert len(table.fields[0].picture) > 40


def test_two_grids_on_a_page_keep_their_own_columns():
    page = rule(rule(paper(), 3, 5), 2, 3, at=(80, 300), cell=(200, 60))
    write(page, "12", 140, 330)
    assert sorted(map(size_of, tables_in(page))) == [(2, 3), (3, 5)]


def test_two_grids_with_the_same_columns_stay_two():
    page = rule(rule(paper(), 3, 5), 2, 5, at=(80, 285))
    write(page, "12", 140, 315)
    assert sorted(map(size_of, tables_in(page))) == [(2, 5), (3, 5)]


def test_a_row_and_a_column_whose_borders_are_cut_off_still_count():
    (table,) = tables_in(fill(rule(paper(), 4, 4), TEXTS)[86:, 90:])
    assert (size_of(table), contents(table)) == ((4, 4), COUNTS)


def test_a_dotted_rule_parts_rows():
    page = fill(rule(paper(), 4, 4), TEXTS)
    page[197:204, 84:556][:, np.arange(472) % 6 < 3] = 235
    (table,) = tables_in(page)
    assert size_of(table) == (4, 4)


def test_tall_ones_under_each_other_are_no_rule():
    page = rule(paper(), 6, 3)
    for top in range(88, 440, 60):
        cv2.line(page, (260, top), (260, top + 44), 40, 2)
    (table,) = tables_in(page)
    assert size_of(table) == (6, 3)
    assert contents(table) == {(row, 2): [1] for row in range(1, 7)}


def test_close_print_is_no_rule():
    page, cell = paper(), (76, 22)
    texts = {(row, column): "112714" for row in range(1, 16) for column in range(1, 8)}
    (table,) = tables_in(fill(rule(page, 15, 7, cell=cell), texts, cell=cell, height=13))
    assert size_of(table) == (15, 7)


def squared(side):
    return rule(paper(), 600 // side + 1, 900 // side + 1, (-7, -9), (side, side), level=195)


@pytest.mark.parametrize(("side", "height"), [(20, 60), (40, 70), (50, 28)])
def test_squared_paper_with_a_few_numbers_is_no_table(side, height):
    page = write(write(squared(side), "125", 300, 215, height), "47", 600, 415, height)
    assert tables_in(page) == []
    assert len(tables_in(page, insist=True)) == 1


def test_a_table_drawn_on_squared_paper_has_only_its_own_rules():
    (table,) = tables_in(rule(squared(25), 4, 4))
    assert size_of(table) == (4, 4)


def test_ruled_paper_with_a_margin_is_no_table():
    page = rule(paper(), 14, 1, (-5, 30), (1000, 40), level=150)
    cv2.line(page, (120, 0), (120, 600), 150, 2)
    assert tables_in(write(page, "2024", 300, 130)) == []


def test_columns_without_rows_are_left_to_be_aligned():
    page = rule(rule(paper(), 1, 4), 1, 4, at=(80, 140), cell=(120, 420))
    texts = {(row, column): "25" for row in range(1, 9) for column in range(1, 5)}
    assert tables_in(fill(page, texts)) == []


@given(st.integers(1, 90), st.integers(1, 90), st.integers(0, 100))
def test_noise_of_any_size_has_no_table(height, width, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)
    assert tables_in(noise) == []


def test_the_cover_takes_in_the_border_and_nothing_beside_it():
    page = rule(paper(), 4, 4)
    mask = covered(tables_in(page), page.shape)
    assert mask[page < 200].all()
    assert not mask[:70].any()


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("17.png", [(8, 8)]), ("18.jpg", [(9, 8), (10, 8)]), ("56.jpg", [(22, 28)]),
        ("57.jpeg", [(10, 6)]), ("59.jpeg", [(9, 9)]), ("60.jpg", [(9, 9)]),
        ("03.jpg", []), ("04.jpg", []), ("11.jpg", []), ("52.jpg", []), ("61.jpg", []),
    ],
)  # fmt: skip
def test_real_photos(real_data, name, sizes):
    grey = np.asarray(open_picture(real_data / "photos" / name).convert("L"))
    view = View(grey).scaled(min(1, 1600 / max(grey.shape)))
    assert sorted(map(size_of, find_tables(view, grey))) == sizes
