import cv2
import numpy as np
import pytest
from marking import sheet_of

from numerink.reader.compose import Chance
from numerink.reader.compose.sheets import photograph_sheet
from numerink.vision.alignment import Aligner, ink_of


def grey_of(sheet):
    return cv2.cvtColor(sheet.picture, cv2.COLOR_RGB2GRAY)


@pytest.fixture(scope="module")
def aligner():
    return Aligner(ink_of(grey_of(sheet_of())))


@pytest.mark.parametrize(("turn", "zoom"), [(0, 0.7), (40, 1), (180, 1), (275, 1.6)])
def test_each_cell_is_found_where_the_camera_put_it(aligner, turn, zoom):
    sheet = sheet_of("2375", "12", "8", "20")
    photo = photograph_sheet(sheet, Chance(turn), turn, zoom)
    _, placement = aligner.align(grey_of(photo))
    for place, corners in sheet.cells.items():
        assert np.abs(placement(corners) - photo.cells[place]).max() < 2.5 * zoom
    assert abs((placement.rotation + turn + 180) % 360 - 180) < 10


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (300, 400)])
def test_nothing_is_found_in_bare_paper_or_noise(aligner, rng, shape):
    assert aligner.align(np.full(shape, 230, np.uint8)) is None
    assert aligner.align(rng.integers(0, 256, shape, np.uint8)) is None
