import numpy as np

from numerink.forms.entries import entries_of
from numerink.vision.boxes import bounds

AREAS = np.array([[0, 0, 100, 30], [100, 0, 200, 30], [0, 30, 100, 60]], float)


def slots_with(*places):
    boxes = np.array([(x, y, width, 20, 0, 1, 1, 1, 0, 0, 0) for x, y, width in places], float)
    return entries_of(AREAS, boxes, 20).slots


def test_pieces_in_a_field_are_one_number_and_doubted_if_far_apart():
    near, far, empty = slots_with((30, 15, 20), (55, 15, 20), (115, 15, 20), (185, 15, 20))
    assert bounds(near.boxes).tolist() == [[20, 5, 65, 25]]
    assert (near.may_be_several, far.may_be_several, len(empty.boxes)) == (False, True, 0)


def test_writing_across_two_fields_is_parted_unless_it_only_runs_over():
    first, second, _ = slots_with((100, 15, 90))
    assert bounds(np.vstack([first.boxes, second.boxes]))[:, ::2].tolist() == [
        [55, 100],
        [100, 145],
    ]
    assert first.may_be_several
    first, second, _ = slots_with((80, 15, 60))
    assert (bounds(first.boxes)[0, 2], len(second.boxes)) == (110, 0)


def test_digits_that_touch_down_a_column_are_parted():
    upper, _, lower = entries_of(
        AREAS, np.array([[50.0, 30, 20, 56, 0, 1, 1, 1, 0, 0, 0]]), 20
    ).slots
    assert bounds(np.vstack([upper.boxes, lower.boxes]))[:, 1::2].tolist() == [[2, 30], [30, 58]]


def test_writing_on_the_line_between_two_rows_is_doubted():
    assert slots_with((50, 29.5, 30))[0].is_between_rows
    assert not slots_with((50, 24, 30))[0].is_between_rows
