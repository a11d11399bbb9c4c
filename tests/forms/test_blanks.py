"""The rooms and labels of blank forms that are drawn here, with no detector."""

import cv2
import numpy as np
import pytest

from numerink.forms.areas import corners_round, share_within
from numerink.forms.labels import names_of
from numerink.forms.rooms import rooms_on
from numerink.forms.template import Template
from numerink.vision.boxes import from_corners


def blank_with(words=(), down=(), across=()):
    picture = np.full((300, 600, 3), 250, np.uint8)
    for x, top, bottom in down:
        cv2.line(picture, (x, top), (x, bottom), (0, 0, 0))
    for y, left, right in across:
        cv2.line(picture, (left, y), (right, y), (0, 0, 0))
    boxes = from_corners(corners_round(np.reshape(words, (-1, 4)).astype(float)))
    boxes = np.c_[boxes, np.ones(len(boxes)), np.zeros((len(boxes), 5))]
    rules = tuple(np.reshape(lines, (-1, 3)).astype(float) for lines in (down, across))
    return Template(picture, boxes, rules, np.empty((0, 4)), 19)


def names_for(fields, **words):
    places = np.array(list(words.values()), float)

    def read(lines):
        return [" ".join(np.array(list(words))[own]) for own in share_within(places, lines).T > 0.5]

    return names_of(np.array(fields, float), blank_with(places), read)


def test_captions_name_the_lines_above_them():
    fields = [[20, 200, 120, 232], [160, 200, 260, 232]]
    captions = {"Day": [50, 236, 90, 250], "Month": [185, 236, 235, 250]}
    assert names_for(fields, Remarks=[20, 20, 100, 34], **captions) == ["Day", "Month"]


@pytest.mark.parametrize("top", [24, 76])
def test_print_between_stacked_lines_is_all_headings_or_all_captions(top):
    fields = [[20, 40, 220, 72], [20, 92, 220, 124]]
    words = {"Width": [20, top, 80, top + 14], "Depth": [20, top + 52, 80, top + 66]}
    assert names_for(fields, **words) == ["Width", "Depth"]


def test_a_label_is_its_whole_line_and_no_distant_print():
    fields = [[220, 20, 320, 52], [20, 220, 120, 252]]
    names = names_for(fields, Spoiled=[20, 30, 100, 44], ballots=[108, 30, 180, 44])
    assert names == ["Spoiled ballots", "box2"]


def test_a_line_that_is_half_detected_still_parts_its_cells():
    blank = blank_with(
        down=[(20, 20, 100), (300, 20, 100)], across=[(y, 20, 300) for y in (20, 60, 100)]
    )
    blank.rules[1][1, 2] = 150
    assert rooms_on(blank) == pytest.approx(
        np.array([[20, 20, 300, 60], [20, 60, 300, 100]]), abs=2
    )


def test_the_edge_of_a_black_bar_is_a_wall():
    blank = blank_with(
        down=[(x, 20, 60) for x in (20, 300, 400)], across=[(20, 20, 400), (60, 20, 400)]
    )
    blank.picture[20:60, 20:300] = 0
    assert rooms_on(blank) == pytest.approx(np.array([[300, 20, 400, 60]]), abs=2)
