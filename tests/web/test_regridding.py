from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import cell, page_of

from numerink.doubts import Doubt, Flag
from numerink.page import Cell, Line, Page, Table, outline_of
from numerink.web.mending.meshes import Mesh
from numerink.web.mending.regridding import mesh_of_outline, with_table


@given(st.integers(0, 10**6))
def test_flat_coordinates_lead_back_on_a_turned_and_bent_mesh(seed):
    rng = np.random.default_rng(seed)
    xs, ys = (np.cumsum(rng.uniform(30, 120, rng.integers(2, 9))) for _ in "xy")
    bent = np.stack(np.meshgrid(xs, ys), axis=-1) + rng.uniform(-4, 4, (len(ys), len(xs), 2))
    turned = (bent @ [1, 1j]) * np.exp(1j * rng.uniform(0, 7))
    mesh = Mesh(np.stack([turned.real, turned.imag], axis=-1))
    flat = rng.uniform(0, mesh.size, (20, 2))
    assert not mesh.is_folded
    np.testing.assert_allclose(mesh.from_picture(mesh.to_picture(flat)), flat, atol=0.1)


def test_lines_go_on_through_a_merged_cell():
    merged = Cell(outline_of((0, 0, 100, 10)), column_span=2)
    under = Cell(outline_of((0, 10, 20, 20)), 2, 1), Cell(outline_of((20, 10, 100, 20)), 2, 2)
    table = Table((merged, *under, Cell(outline_of((0, 20, 100, 30)), 3, column_span=2)))
    assert Mesh.of(table).rounded() == tuple(((0, y), (20, y), (100, y)) for y in (0, 10, 20, 30))


@given(st.lists(st.integers(0, 9), min_size=4, max_size=4, unique=True).map(sorted))
def test_all_writing_outside_a_new_table_stays_once(edges):
    page, (top, left, bottom, right) = page_of("abcd", "efgh", "ijkl"), edges
    box = 50 * left + 5, 20 * top + 5, 60 * right + 5, 20 * bottom + 5
    mended = with_table(page, Table((cell(""),)), mesh_of_outline(outline_of(box)))
    outside = [
        writing
        for one in page.cells
        for writing in one.writings
        if not (box[0] <= writing.frame[0] <= box[2] and box[1] <= writing.frame[1] <= box[3])
    ]
    assert Counter(writing for one in mended.cells for writing in one.writings) == Counter(outside)


def test_a_new_table_leaves_an_empty_one_and_a_doubt_that_lie_elsewhere():
    doubt = Line((Cell(outline_of((0, 300, 90, 390)), flags=(Flag(Doubt.NO_LAYOUT, "30"),)),))
    page, new = Page("", 1, (*page_of(["", ""]).blocks, doubt)), Table((cell("5"),))
    mended = with_table(page, new, mesh_of_outline(outline_of((0, 150, 90, 190))))
    assert mended.blocks == (page.blocks[0], new, doubt)


GRID = Mesh(np.stack(np.meshgrid([-90, -10, 30, 70], [0, 20, 40]), axis=-1).astype(float))


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_lines_stay_on_the_paper_when_the_page_is_turned(turn):
    turned = GRID.upright(turn)
    assert turned.corners.tolist() == list(map(list, outline_of((-90, 0, 70, 40), turn)))
    assert turned.upright(0).rounded() == GRID.rounded()


def test_a_crop_leaves_no_rows_or_columns_outside_it():
    assert GRID.within(100, 25).rounded() == tuple(((-10, y), (30, y), (70, y)) for y in (0, 20))
    assert GRID.within(5, 100) is None
