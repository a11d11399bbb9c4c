import cv2
import numpy as np
import pytest

from numerink.synth.legibility import points_in, shows_points

BOX, POINT = np.array([100.0, 50, 80, 30, 0]), (100, 62)


def two_noughts(point_grey, point_radius=3, line_thickness=0):
    picture = np.full((100, 200, 3), 230, np.uint8)
    for x in 75, 125:
        cv2.ellipse(picture, (x, 50), (13, 14), 0, 0, 360, (30,) * 3, 3)
    if line_thickness:
        cv2.line(picture, (0, POINT[1]), (200, POINT[1]), (30,) * 3, line_thickness)
    return cv2.circle(picture, POINT, point_radius, (point_grey,) * 3, -1)


def test_only_the_point_is_as_small_as_one():
    found = points_in(two_noughts(30)[..., 0] < 128, 30)
    np.testing.assert_allclose(found, [POINT], atol=0.5)


@pytest.mark.parametrize("is_light", [False, True])
@pytest.mark.parametrize(
    ("drawn", "shows"), [((30,), True), ((30, 3, 1), True), ((215,), False), ((30, 1, 5), False)]
)
def test_a_point_that_has_faded_or_lies_within_a_line_does_not_show(drawn, shows, is_light):
    picture = 255 - two_noughts(*drawn) if is_light else two_noughts(*drawn)
    assert shows_points(picture, BOX, np.array([[0.5, 0.9]]), is_light) == shows
