import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from numerink.files.pictures import open_picture

CLEAR = (0, 0, 0, 0)
SEVEN = [(20, 20), (80, 20), (40, 85)]
ONE = [(50, 10), (50, 90)]
colours = st.tuples(*[st.integers(0, 255)] * 3)


def drawn(background, *strokes):
    picture = Image.new("RGBA", (100, 100), background)
    for points, colour in strokes:
        stroke = Image.new("1", picture.size)  # Drawn directly, a clear colour might be blended.
        ImageDraw.Draw(stroke).line(points, 1, width=5)
        picture.paste(colour, mask=stroke)
    return picture


def grey(picture):
    return np.asarray(open_picture(picture).convert("L"), int)


@given(colours, colours, st.integers(160, 255), st.sampled_from([SEVEN, ONE]))
def test_ink_of_any_colour_stays_visible(ink, hidden, opacity, shape):
    shown = grey(drawn((*hidden, 0), (shape, (*ink, opacity))))
    assert abs(shown[20, 50] - shown[0, 0]) >= 30


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255)])
@pytest.mark.parametrize(("paper", "ink"), [(0, 255), (255, 0)])
def test_ink_that_exists_only_in_alpha_is_seen(colour, paper, ink):
    shown = grey(drawn((*colour, paper), (SEVEN, (*colour, ink))))
    assert abs(shown[20, 50] - shown[0, 0]) == 255


def test_black_and_white_ink_are_both_kept():
    shown = grey(drawn(CLEAR, (SEVEN, "black"), ([(10, 50), (10, 95)], "white")))
    assert shown[20, 50] + 100 < shown[0, 0] < shown[70, 10] - 100


def test_a_shaded_straight_stroke_is_not_taken_for_paper():
    shown = grey(drawn(CLEAR, (ONE, "black"), ([(50, 10), (50, 30)], "grey")))
    assert (shown[0, 0], shown[60, 50]) == (255, 0)


def test_a_transparent_palette_entry_counts():
    picture = drawn("black", (SEVEN, "white")).convert("RGB").quantize(2)
    picture.info["transparency"] = picture.getpixel((50, 20))
    picture.putpalette([0] * 6)
    assert np.ptp(grey(picture)) == 255


@pytest.mark.parametrize(("paper", "ink"), [("white", "#ddd"), ("tan", "black"), ("#132", "white")])
@pytest.mark.parametrize("angle", [3, 45])
def test_the_transparent_corners_of_a_turned_page_become_paper(paper, ink, angle):
    page = drawn(paper, (SEVEN, ink))
    shown = open_picture(page.rotate(angle, expand=True))
    expected = page.convert("RGB").rotate(angle, expand=True, fillcolor=paper)
    assert np.array_equal(shown, expected)


def test_a_small_page_on_a_large_clear_canvas_is_paper():
    canvas = Image.new("RGBA", (400, 400), CLEAR)
    canvas.paste(drawn("white", (SEVEN, "black")), (50, 50))
    assert grey(canvas)[0, 0] == 255


@pytest.mark.parametrize("picture", [drawn(CLEAR), drawn("white").rotate(5, expand=True)])
def test_a_blank_stays_blank(picture):
    assert np.ptp(grey(picture)) == 0
