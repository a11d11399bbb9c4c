import numpy as np
import pytest

from numerink.forms.combs import comb_of

AREA = np.array([0, 0, 120, 32.0])


def ink_with(*columns, level=200):
    ink = np.zeros((32, 120), np.uint8)
    ink[:, list(columns)] = level
    return ink


@pytest.mark.parametrize("count", [2, 3, 4, 6])
def test_walls_part_a_field_and_tell_which_box_is_used(count):
    walls = ink_with(*range(120 // count, 120, 120 // count))
    boxes, are_inked = comb_of(AREA, [walls, walls], ink_with(110), 19)
    assert boxes[:, 0].tolist() == list(range(0, 120, 120 // count))
    assert are_inked.tolist() == [False] * (count - 1) + [True]


def test_ones_between_the_walls_are_no_walls():
    page, form = ink_with(20, 40, 60, 80, 100), ink_with(40, 80)
    assert len(comb_of(AREA, [form, page], page - form, 19).boxes) == 3
    assert comb_of(AREA, [ink_with(), page], page, 19) is None


def test_a_wall_that_the_form_has_lost_is_no_handwriting():
    page, form = ink_with(40, 80), ink_with(40)
    assert comb_of(AREA, [form, page], page - form, 19).are_inked.tolist() == [False] * 3
