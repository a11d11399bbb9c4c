"""Kinds of page on which finding the writing has gone wrong, drawn here with fonts."""

import cv2
import numpy as np
import pytest
from drawing import written
from PIL import Image
from ruling import fill, paper, rule

import numerink
from numerink import Status

TEXTS = {(row, column): f"{row + 2}{column + 3}7" for row in (1, 2, 3, 4) for column in (1, 2, 3)}


def read(picture, **options):
    return numerink.read(picture, words=False, **options)


def numbers_in(picture, **options):
    return [reading.marked_text for reading in read(picture, **options) if reading.text]


def table():
    return fill(rule(paper(520, 400), 4, 3), TEXTS)


def with_a_dark_row(grey):
    grey[202:258, 82:438] = 255 - grey[202:258, 82:438]
    return grey


def blue_on_red(grey):
    ink = (235 - grey[..., None]) / 195
    return (ink * [50, 70, 190] + (1 - ink) * [215, 60, 55]).astype(np.uint8)


def dithered(grey):
    return Image.fromarray(cv2.resize(grey, None, fx=3, fy=3)).convert("1")


def on_granite(grey):
    grains = np.random.default_rng(0).choice([40, 120, 200], (200, 230)).astype(np.uint8)
    desk = cv2.resize(grains, (920, 800), interpolation=cv2.INTER_CUBIC)
    desk[200:600, 200:720] = grey
    return desk


def on_a_long_page(grey):
    return np.pad(grey, ((4000, 2000), (0, 0)), constant_values=235)


def without_a_row_line(grey):
    grey[197:204, 84:437] = 235
    return grey


def without_a_column_line(grey):
    grey[84:317, 197:204] = 235
    return grey


@pytest.mark.parametrize(
    "harm",
    [
        with_a_dark_row,
        blue_on_red,
        dithered,
        on_granite,
        on_a_long_page,
        without_a_row_line,
        without_a_column_line,
    ],
)
def test_a_table_keeps_its_numbers_in_place(harm):
    assert {(r.row, r.column): r.text for r in read(harm(table())) if r.text} == TEXTS


@pytest.mark.parametrize("scale", [0.13, 0.16])
def test_writing_of_a_few_pixels_is_not_taken_for_a_blank_page(scale):
    texts = {(row, column): f"{row}{column}7" for row in range(1, 13) for column in range(1, 7)}
    page = fill(rule(paper(900, 900), 12, 6), texts)
    tiny = cv2.resize(page, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    assert any("pixels high" in str(reading.reason) for reading in read(tiny))


def test_no_row_of_a_long_table_is_lost():
    texts = {(row, column): "23" for row in range(1, 171) for column in (1, 2)}
    page = fill(rule(paper(400, 7000), 170, 2, cell=(120, 40)), texts, cell=(120, 40), height=22)
    assert [(r.row, r.column) for r in read(page) if r.text] == list(texts)


@pytest.mark.parametrize("is_dark", [False, True])
def test_a_row_of_digit_boxes_is_one_number(is_dark):
    digits = {(1, column): digit for column, digit in enumerate("0086523", 1)}
    page = fill(rule(paper(500, 220), 1, 7, cell=(46, 56)), digits, cell=(46, 56))
    assert [r.text for r in read(255 - page if is_dark else page) if r.text] == ["0086523"]


def test_empty_graph_paper_has_no_number_and_no_table():
    page = paper(1200, 1600)
    page[::12], page[:, ::12] = 170, 170
    assert [(reading.status, reading.table) for reading in read(page)] == [(Status.BLANK, None)]


def test_a_number_that_reads_either_way_up_is_doubted_unless_the_turn_is_given():
    page = written("806", (600, 500), (200, 200), 50)
    assert numbers_in(page) == ["806?"]
    assert numbers_in(page, turn=0) == ["806"]
    assert numbers_in(np.rot90(page).copy(), turn=270) == ["806"]


def test_print_tells_which_way_is_up():
    page = written("Meter reading today\nKitchen and garden\n806", (700, 500), (90, 100), 40)
    assert numbers_in(page) == numbers_in(np.rot90(page, 2).copy()) == ["806"]


def test_a_number_in_brackets_is_doubted():
    (reading,) = read(written("(865)", (300, 110), (40, 15), 64))
    assert (reading.marked_text, reading.reason) == (
        "865?",
        "is in brackets, which may mean a minus",
    )


def test_a_reader_taught_with_an_earlier_alphabet_still_reads(real_data):
    taught = real_data.parent / "released" / "0.2.0" / "taught.safetensors"
    assert numbers_in(table(), model=taught) == list(TEXTS.values())


def test_a_number_under_a_stamp_is_not_lost():
    page = np.dstack([written("8652", (420, 260), (90, 90), 60)] * 3)
    stamp = np.full_like(page, 255)
    cv2.circle(stamp, (215, 125), 62, (215, 55, 60), 4, cv2.LINE_AA)
    cv2.putText(stamp, "PAID", (168, 138), 0, 1.3, (215, 55, 60), 4, cv2.LINE_AA)
    assert [r.text for r in read(np.minimum(page, stamp)) if r.text] == ["8652"]


@pytest.mark.parametrize("kind", ["speckle", "halftone"])
def test_a_copiers_grey_has_no_number(kind):
    y, x = np.indices((900, 700))
    blots = cv2.GaussianBlur(np.random.default_rng(1).standard_normal(x.shape), (0, 0), 1.5)
    is_black = blots > 0.2 if kind == "speckle" else np.sin(x / 3) * np.sin(y / 3) > 0.4
    assert {r.status for r in read(np.uint8(255) * ~is_black)} <= {Status.BLANK, Status.OTHER}
