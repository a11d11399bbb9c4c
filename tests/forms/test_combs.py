import cv2
import numpy as np
import pytest
from marking import glyphs_of

from numerink.forms.combs import comb_of
from numerink.forms.crosses import is_cross

AREA = np.array([0, 0, 120, 32.0])


def ink_with(*columns, level=200):
    ink = np.zeros((32, 120), np.uint8)
    ink[:, list(columns)] = level
    return ink


@pytest.mark.parametrize("count", [2, 3, 4, 6])
def test_walls_part_a_field_and_tell_which_box_is_used(count):
    walls = ink_with(*range(120 // count, 120, 120 // count))
    boxes, are_inked, _ = comb_of(AREA, [walls, walls], ink_with(110), 19)
    assert boxes[:, 0].tolist() == list(range(0, 120, 120 // count))
    assert are_inked.tolist() == [False] * (count - 1) + [True]


def test_ones_between_the_walls_are_no_walls():
    page, form = ink_with(20, 40, 60, 80, 100), ink_with(40, 80)
    assert len(comb_of(AREA, [form, page], page - form, 19).boxes) == 3
    assert comb_of(AREA, [ink_with(), page], page, 19) is None


def test_a_wall_that_the_form_has_lost_is_no_handwriting():
    page, form = ink_with(40, 80), ink_with(40)
    assert comb_of(AREA, [form, page], page - form, 19).are_inked.tolist() == [False] * 3


def test_crosses_are_told_from_handwritten_digits(rng):
    for _ in range(30):
        ink = np.zeros((30, 30), np.uint8)
        strokes = np.array([[[6, 5], [24, 25]], [[23, 6], [7, 24]]]) + rng.integers(
            -3, 4, (2, 2, 2)
        )
        assert is_cross(cv2.polylines(ink, strokes.astype(np.int32), False, 200))
    glyphs = [glyph for digit in "0123456789" for glyph in glyphs_of(digit)]
    assert sum(map(is_cross, glyphs)) <= 0.005 * len(glyphs)
