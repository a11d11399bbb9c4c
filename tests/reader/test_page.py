import io

import cv2
import numpy as np
import pytest
from drawing import FAULTS, grainy, written
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import numerink
from numerink import Status
from numerink.doubts import Doubt
from numerink.numbers import digits_of, normalised
from numerink.reader import detector, model
from numerink.synth import Rng, strokes

ROWS = [["2047", "35.8"], ["-46", "120/80"], ["0073", "9:45"]]
PAGE = written("\n".join("        ".join(row) for row in ROWS), (800, 500), (130, 90), 60)


def rows_of(readings):
    rows = {}
    for reading in readings:
        if reading.text:
            rows.setdefault(reading.row, []).append(reading.text)
    return list(rows.values())


@pytest.mark.parametrize("fault", FAULTS)
def test_a_page_is_read_in_order_despite(fault):
    assert rows_of(numerink.read(FAULTS[fault](PAGE))) == ROWS


@pytest.mark.parametrize("degrees", [4, -20, 35, 90, 180, 270])
def test_a_turned_page_is_read_with_boxes_where_the_ink_is(degrees):
    picture = Image.fromarray(PAGE).rotate(degrees, Image.BICUBIC, expand=True, fillcolor=235)
    readings = numerink.read(picture)
    assert rows_of(readings) == ROWS
    unboxed = np.array(picture)
    for left, top, right, bottom in (reading.box for reading in readings):
        assert unboxed[top:bottom, left:right].min() < 100
        unboxed[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2] = 255
    assert unboxed.min() > 150


@pytest.mark.parametrize("scale", [0.35, 5])
def test_any_size(scale):
    picture = Image.fromarray(PAGE).resize((round(800 * scale), round(500 * scale)), Image.LANCZOS)
    assert rows_of(numerink.read(picture)) == ROWS


@pytest.mark.parametrize("layout", ["auto", "field", "page"])
@pytest.mark.parametrize(("text", "size"), [("5", (70, 90)), ("308.25", (240, 90))])
def test_a_crop_is_one_number(layout, text, size):
    (reading,) = numerink.read(written(text, size, (15, 5), 64), layout=layout)
    assert (reading.text, reading.status) == (text, Status.OK)


@pytest.mark.parametrize("layout", ["auto", "page"])
@pytest.mark.parametrize("scale", [1, 3])
def test_patterned_paper_hides_no_digit_of_a_large_crop(layout, scale):
    y, x = np.ogrid[:130, :400]
    waves = 1 - 0.125 * (1 + np.sin(0.7 * y + 3 * np.sin(x / 30)))
    picture = Image.fromarray(
        (written("35288", (400, 130), (15, -10), 125, 90) * waves).astype("u1")
    )
    readings = numerink.read(picture.resize((400 * scale, 130 * scale)), layout=layout)
    assert rows_of(readings) == [["35288"]]


@pytest.mark.parametrize(
    ("text", "read"),
    [("24  508", ["24508?"]), ("2.5    3.5", ["2.5", "3.5"]), ("24          58", ["24", "58"])],
)
def test_a_crop_with_a_gap_is_one_doubtful_number_unless_it_cannot_be(text, read):
    readings = numerink.read(written(text, (560, 150), (30, 10), 100))
    assert [
        r.text + "?" * (Doubt.ONE_OR_SEVERAL.value in (r.reason or "")) for r in readings
    ] == read


def test_a_line_cut_by_the_edge_is_not_sure():
    picture = written("480356\n2232", (400, 186), (100, 40), 64)
    whole, cut = numerink.read(picture, threshold=0)
    assert (whole.marked_text, cut.status) == ("480356", Status.REVIEW)


def test_ruled_paper_on_a_desk_is_no_table(examples):
    readings = [one for one in numerink.read(examples / "notes.jpg") if one.text]
    notes = ["04817", "36.8", "120/80", "9:45", "-12,5", "2750", "31.12.2026", "63"]
    assert [reading.row for reading in readings] == [1, 1, 2, 2, 3, 3, 4, 4]
    for reading, note in zip(readings, notes, strict=True):
        assert digits_of(reading.text) == digits_of(note)
        assert normalised(reading.text) == normalised(note) or reading.status is Status.REVIEW


@pytest.mark.parametrize("text", ["12 34 56 78", "2.5 3.5", "72, 85, 91"])
def test_numbers_one_space_apart_are_never_merged_as_sure(text):
    readings = numerink.read(written(text, (600, 300), (60, 100), 44))
    assert {r.text for r in readings if r.status is Status.OK} <= set(text.replace(",", "").split())


def test_a_white_field_is_blank():
    assert (
        numerink.read(np.full((50, 2000), 255, np.uint8), layout="field")[0].status is Status.BLANK
    )


def test_evenly_spaced_digits_are_one_number():
    assert rows_of(numerink.read(written("3  0  5  2  8", (700, 300), (60, 90), 80))) == [["30528"]]


def test_small_writing_beside_large_is_not_dropped():
    picture = np.minimum(
        written("85", (800, 500), (60, 20), 240), written("2047", (800, 500), (500, 400), 40)
    )
    assert rows_of(numerink.read(picture)) == [["85"], ["2047"]]


@pytest.mark.parametrize("fault", FAULTS)
def test_blank_paper_gives_one_blank(fault):
    (reading,) = numerink.read(FAULTS[fault](written("", (800, 500))))
    assert reading.status is Status.BLANK


def test_words_and_noise_give_no_sure_number(rng):
    words = written(
        "The harvest was late\nand the barn half empty\nwhen Mark came", (800, 400), (30, 40), 56
    )
    for picture in words, rng.integers(0, 256, (400, 600), np.uint8), grainy(written(""), 30):
        assert Status.OK not in {reading.status for reading in numerink.read(picture)}


@pytest.mark.parametrize("text", ["12kg", "<5", "40%"])
def test_digits_beside_other_signs_are_no_sure_number(text):
    (reading,) = numerink.read(written(text, (400, 300), (100, 100), 60))
    assert reading.status in (Status.REVIEW, Status.OTHER)


def test_a_pattern_that_does_not_fit_is_not_forced():
    (reading,) = numerink.read(written("2047", (400, 300), (100, 100), 60), pattern=r"\d{5}")
    assert (reading.marked_text, reading.reason) == ("2047?", r"does not fit \d{5}")


def test_every_kind_of_source_reads_alike(tmp_path):
    Image.fromarray(PAGE).save(file := io.BytesIO(), "PNG")
    (tmp_path / "page.png").write_bytes(file.getvalue())
    for source in tmp_path / "page.png", file.getvalue(), Image.fromarray(PAGE).convert("RGB"):
        assert rows_of(numerink.read(source)) == ROWS


@given(
    st.integers(1, 130),
    st.integers(1, 130),
    st.sampled_from([0.0, 0.02, 0.5]),
    st.sampled_from(["auto", "page", "field"]),
)
def test_no_picture_crashes_or_gives_nothing(height, width, inked, layout):
    picture = np.where(np.random.default_rng(height).random((height, width)) < inked, 0, 255)
    readings = numerink.read(picture.astype(np.uint8), layout=layout)
    assert readings
    for left, top, right, bottom in (reading.box for reading in readings):
        assert 0 <= left <= right <= width
        assert 0 <= top <= bottom <= height


def test_the_shipped_networks_are_small():
    assert model.SHIPPED.stat().st_size <= 3_000_000
    assert detector.SHIPPED.stat().st_size <= 1_500_000


def test_a_huge_thin_digit_on_squared_paper_is_found():
    side = 1500
    picture = np.full((side, side * 4 // 3), 190, np.uint8)
    picture[:: side // 40] = picture[:, :: side // 40] = 170
    picture[: side // 10, side // 4 :] = 70
    picture[: side // 12, side : side * 5 // 4] = 255
    picture[side // 5 : side // 5 + side // 200] = 120
    (path,) = strokes.paths_of("2", 0, 0, Rng(0))
    points = np.rint(side * (0.55 * path + (0.45, 0.3))).astype(np.int32)
    cv2.polylines(picture, [points], False, 90, side // 300, cv2.LINE_AA)
    assert [reading.text for reading in numerink.read(picture)] == ["2"]
