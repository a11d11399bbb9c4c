from dataclasses import replace

import numpy as np
import pytest
from made_up import cell, grid, reading
from msgspec import structs
from PIL import Image, ImageDraw

from numerink.errors import InputError
from numerink.files.documents import Scan
from numerink.files.results.crops import crop_of, cropper, round_its_writing


def test_a_crop_is_turned_as_its_page_was_read(rng):
    upright = Image.fromarray(rng.integers(0, 256, (20, 50), np.uint8))
    sideways = upright.rotate(-90, expand=True)
    crop = crop_of(sideways, replace(reading("1"), box=(0, 0, 20, 50), rotation=92))
    np.testing.assert_array_equal(crop, upright)


def test_a_tilted_cell_is_cut_level_and_without_its_neighbours():
    picture, outline = Image.new("L", (200, 200)), ((20, 20), (180, 140), (162, 164), (2, 44))
    ImageDraw.Draw(picture).polygon(outline, 255)
    crop = crop_of(picture, replace(reading("1"), box=(2, 20, 180, 164), outline=outline))
    assert crop.size == pytest.approx((208, 38), abs=2)
    assert np.asarray(crop)[7:-7, 7:-7].min() > 250


def test_each_page_is_opened_once_and_a_lost_file_gives_no_crop():
    opened = []

    def open_page(file, number):
        opened.append(file)
        if file == "gone.jpg":
            raise InputError("no such file")
        return Scan(Image.new("L", (400, 100)))

    crops = map(cropper(open_page), grid("1|2") + grid("3|4", file="gone.jpg"))
    assert [crop and crop.size for crop in crops] == [(110, 50), (110, 50), None, None]
    assert opened == ["a.jpg", "gone.jpg"]


def test_a_large_cell_is_shown_only_round_its_writing():
    tall = structs.replace(cell("12"), outline=((0, 0), (200, 0), (200, 900), (0, 900)))
    assert round_its_writing(tall) == ((80, 36), (200, 36), (200, 84), (80, 84))
