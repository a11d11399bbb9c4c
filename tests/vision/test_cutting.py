import numpy as np
from drawing import written

from numerink.vision.cutting import cut_boxes


def test_a_streak_in_the_paper_is_no_writing_but_faint_digits_and_dark_dashes_are():
    writing = np.zeros((80, 500), np.uint8)
    writing[:, :100] = written("47", (100, 80), (25, 15), 40, ink=130, paper=0)
    writing[:, 100:200] = written("25", (100, 80), (25, 15), 40, ink=24, paper=0)
    writing[38:41, 215:285], writing[38:41, 330:370] = 24, 110
    boxes = np.array([[left + 5, 12, left + 95, 68] for left in range(0, 500, 100)])
    are_inked = [bool(field.picture.size) for field in cut_boxes(writing, boxes, 56)]
    assert are_inked == [True, True, False, True, False]
