import cv2
import numpy as np
import pytest

from numerink.synth import Rng
from numerink.synth.samples import Ruling, compose_sheet, photograph_sheet

RING = cv2.circle(np.full((40, 70), 180, np.uint8), (35, 20), 10, 0, 3)


@pytest.mark.parametrize("turn", [0, 30, 90])
def test_the_truth_says_where_the_ink_is(turn):
    rng = Rng(turn)
    rows = [[RING, None, None], [None, None, RING]]
    photo = photograph_sheet(compose_sheet(rows, rng), rng, turn, zoom=1.5)
    for (row, column), corners in photo.cells.items():
        inner = corners + 0.3 * (corners.mean(axis=0) - corners)
        mask = cv2.fillPoly(np.zeros(photo.picture.shape[:2]), [inner.astype(np.int32)], 1)
        reds = photo.picture[mask > 0, 0]
        assert (reds.min() < 0.5 * np.median(reds)) == (rows[row - 1][column - 1] is not None)


def test_a_merged_cell_has_no_rule_through_it():
    sheet = compose_sheet([[None] * 3] * 2, Rng(0), Ruling(), spans={(1, 1): (1, 2)})
    assert list(sheet.cells) == [(1, 1), (1, 3), (2, 1), (2, 2), (2, 3)]
    for row, is_ruled in (1, False), (2, True):
        y = int(sheet.cells[row, 1][:, 1].mean())
        assert (sheet.picture[y, int(sheet.cells[2, 2][0, 0])].max() < 200) == is_ruled


def test_a_seed_gives_the_same_photo():
    def photo(seed):
        rng = Rng(seed)
        return photograph_sheet(compose_sheet([["No.", RING]], rng, title="Log"), rng).picture

    assert np.array_equal(photo(1), photo(1))
    assert not np.array_equal(photo(1), photo(2))
