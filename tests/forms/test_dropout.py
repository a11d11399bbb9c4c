import cv2
import numpy as np
import pytest

from numerink.forms.dropout import dropout_of
from numerink.forms.inks import ink_beyond, ink_of
from numerink.forms.novelty import Novelty
from numerink.forms.preprint import Preprint
from numerink.forms.template import Template

AREAS = np.array([[20, 20 + 40 * n, 220, 60 + 40 * n] for n in range(3)], float)
BLUE, RED, NONE = (30, 40, 140), (230, 40, 40), np.empty((0, 3))


def dropout_under(watermark):
    """The first field is filled in blue, the second in red, and the third in both."""
    blank = np.full((160, 240, 3), 240, np.uint8)
    cv2.circle(blank, (160, 80), 45, watermark, 4)
    page = blank.copy()
    for x, y, pen in (30, 40, BLUE), (30, 80, RED), (30, 120, BLUE), (70, 120, RED):
        cv2.ellipse(page, (x + 10, y), (8, 12), 0, 0, 360, pen, 2)
    template = Template(blank, NONE, (NONE, NONE), AREAS, 19)
    new = ink_beyond(ink_of(cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)), template.ink, 1)
    return dropout_of(page, template, Novelty(new, *[NONE] * 3, Preprint(template.ink, NONE, NONE)))


def test_orange_print_drops_out_except_where_a_red_pen_would_go_with_it():
    channel, is_kept = dropout_under((238, 160, 100))
    assert (channel, is_kept.tolist()) == (0, [True, False, False])


@pytest.mark.parametrize("level", [150, 240])
def test_grey_print_or_none_leaves_the_colours_alone(level):
    assert dropout_under((level,) * 3) is None
