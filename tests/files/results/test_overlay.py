from dataclasses import replace

from made_up import grid, reading
from PIL import Image, ImageColor

from numerink.files.results.gathering import gathered
from numerink.files.results.overlay import COLOURS, ROOMY_CELL, draw_overlay
from numerink.page import Status


def test_each_cell_has_the_colour_of_its_status():
    picture, readings = Image.new("L", (2400, 200), 255), grid("1|2?|w|")
    overlay = draw_overlay(picture, *gathered(readings))
    scale = overlay.width / picture.width
    assert scale * 40 == ROOMY_CELL  # The cells were too low for labels.
    for record in readings:
        _, _, right, bottom = record.box
        colour = overlay.getpixel((round(scale * (right - 20)), round(scale * bottom)))
        assert colour == ImageColor.getrgb(COLOURS[record.status])


def test_a_tilted_cell_is_drawn_by_its_outline():
    outline = (100, 100), (500, 500), (400, 600), (0, 200)
    tilted = replace(reading("w"), box=(0, 100, 500, 600), outline=outline)
    overlay = draw_overlay(Image.new("L", (800, 800), 255), *gathered([tilted]))
    assert overlay.getpixel((300, 300)) == ImageColor.getrgb(COLOURS[Status.OTHER])
    assert overlay.getpixel((300, 100)) == (255, 255, 255)


def test_the_label_of_a_wide_tilted_cell_is_at_its_top():
    outline = (100, 100), (700, 250), (680, 330), (80, 180)
    tilted = replace(reading("1"), box=(80, 100, 700, 330), outline=outline)
    overlay = draw_overlay(Image.new("L", (800, 800), 255), *gathered([tilted]))
    assert overlay.getpixel((101, 115)) == ImageColor.getrgb(COLOURS[Status.OK])
    assert overlay.getpixel((82, 192)) == (255, 255, 255)
