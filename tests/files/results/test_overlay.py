from made_up import grid
from PIL import Image, ImageColor

from numerink.files.results.overlay import COLOURS, draw_overlay


def test_each_box_has_the_colour_of_its_status_at_the_overlay_s_scale():
    picture, readings = Image.new("L", (4800, 200), 255), grid("1|2?|w|")
    overlay = draw_overlay(picture, readings)
    assert overlay.size == (2400, 100)
    for reading in readings:
        _, _, right, bottom = reading.box
        colour = overlay.getpixel((right // 2 - 8, bottom // 2 - 1))
        assert colour == ImageColor.getrgb(COLOURS[reading.status])
