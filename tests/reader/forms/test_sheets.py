import cv2
import numpy as np
import pytest
from marking import LABELS, NAMES, form_file, photo_of, sheet_of, write
from PIL import Image, ImageDraw, ImageFont

import numerink
from numerink import Status
from numerink.doubts import Doubt
from numerink.forms.form import save_form
from numerink.numbers import digits_of
from numerink.reader.forms.templates import template_of
from numerink.synth import Rng
from numerink.synth.samples import Sheet, photograph_sheet
from numerink.vision.boxes import CONFIDENCE, HANDWRITTEN

FILLED = "2375", "38", "", "46"
PICTURED = "8064", "52", "9", "73"


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    return form_file(tmp_path_factory.mktemp("form"))


def texts_in(picture, form):
    """With `?` for every doubt but that of how well the digits were recognised."""
    readings = numerink.read(picture, form=form, threshold=0)
    return tuple(r.text if r.reason == Doubt.SEPARATOR.value else r.marked_text for r in readings)


def test_a_turned_photo_gives_one_named_row(form):
    photo = photograph_sheet(sheet_of(*FILLED), Rng(0), 100)
    readings = numerink.read(photo.picture, form=form)
    assert [(r.field, r.row, r.column, r.text) for r in readings] == [
        (name, 1, n + 1, FILLED[n]) for n, name in enumerate(NAMES)
    ]
    assert readings[2].status is Status.BLANK
    assert 250 < readings[0].rotation < 270
    corners = photo.cells[2, 2]
    assert readings[0].box == pytest.approx([*corners.min(axis=0), *corners.max(axis=0)], abs=4)


@pytest.mark.parametrize("turn", [14, 85, 200])
def test_any_filled_photo_serves_as_the_picture(tmp_path, turn):
    form = form_file(tmp_path, photograph_sheet(sheet_of(*PICTURED, hand=1), Rng(2), turn, 1.3))
    assert texts_in(photo_of(sheet_of(*FILLED), 30), form) == FILLED


def test_a_box_that_is_too_tight_takes_its_whole_number(tmp_path):
    form = form_file(tmp_path, inset=np.array([50, 16]))
    assert texts_in(photo_of(sheet_of(*FILLED)), form) == FILLED


@pytest.mark.parametrize("pictured", [(), PICTURED])
def test_print_in_a_box_is_not_read_whether_the_picture_is_blank_or_filled(tmp_path, pictured):
    form = form_file(tmp_path, sheet_of(*pictured, unit="/ 20", hand=1))
    assert texts_in(photo_of(sheet_of(*FILLED, unit="/ 20"), 10), form) == FILLED
    assert texts_in(photo_of(sheet_of(unit="/ 20")), form) == ("",) * 4


def test_the_walls_of_digit_boxes_are_not_ones(tmp_path):
    def combed(text):
        sheet = sheet_of("", "38")
        (left, top), _, (right, bottom), _ = sheet.cells[2, 2]
        for n, x in enumerate(np.linspace(left, right, 5)[:-1].astype(int).tolist()):
            cv2.line(sheet.picture, (x, int(top)), (x, int(bottom)), (60, 60, 60), 1)
            write(sheet.picture, text[n].strip(), x + 12, top + 28)
        return sheet

    form = form_file(tmp_path, combed("    "))
    assert texts_in(photo_of(combed("    ")), form)[0] == ""
    assert texts_in(photo_of(combed(" 273")), form)[0] == "273"


def test_the_pictured_sheet_is_read_and_so_is_a_digit_that_another_shares(tmp_path):
    form = form_file(tmp_path, sheet_of(*PICTURED))
    assert texts_in(photo_of(sheet_of(*PICTURED)), form) == PICTURED
    assert texts_in(photo_of(sheet_of("2375", "", "9", "46")), form) == ("2375", "", "9?", "46")


def test_a_number_that_runs_over_its_edge_is_read_whole(form):
    assert texts_in(photo_of(sheet_of("2375", shift=122)), form) == ("2375", "", "", "")


def test_a_number_beside_an_empty_field_is_not_lost(form):
    readings = numerink.read(photo_of(sheet_of("", "38", shift=200)), form=form)
    assert [reading.marked_text for reading in readings] == ["", "?", "", ""]
    assert readings[1].reason == "is empty, but has handwriting beside it"


@pytest.mark.parametrize(
    "other",
    [
        {"labels": ("Patient", "Weight", "Height", "Dose"), "title": "Clinic card"},
        {"labels": LABELS[::-1]},
    ],
)
def test_another_form_is_reported(form, other):
    (error,) = numerink.read(photo_of(sheet_of(*FILLED, **other), 5), form=form)
    assert error.status is Status.ERROR
    assert "take the page out" in error.message


@pytest.mark.parametrize("place", range(4))
def test_an_edition_with_another_row_is_never_read_shifted(form, place):
    labels = (*LABELS[:place], "Date", *LABELS[place:])
    page = photo_of(sheet_of(*PICTURED[:place], "25", *PICTURED[place:], labels=labels), 5)
    for reading in numerink.read(page, form=form, threshold=0):
        is_reported = reading.status in (Status.ERROR, Status.REVIEW)
        assert is_reported or reading.text == PICTURED[reading.column - 1]


def test_one_changed_label_doubts_its_field(form):
    page = photo_of(sheet_of(*FILLED, labels=("Roll number", "Bonus", *LABELS[2:])))
    assert texts_in(page, form) == ("2375", "38?", "", "46")


def test_a_label_with_one_more_digit_doubts_its_field(tmp_path):
    labels = [f"Part {n}" for n in "1234"]
    form = form_file(tmp_path, sheet_of(labels=labels))
    page = photo_of(sheet_of(*FILLED, labels=[labels[0], "Part 21", *labels[2:]]), 7)
    assert texts_in(page, form) == ("2375", "38?", "", "46")


def test_the_next_page_with_other_question_numbers_is_not_read_as_this_one(tmp_path):
    first, second = ([f"Question {n}" for n in own] for own in ("1234", "5678"))
    form = form_file(tmp_path, sheet_of(labels=first))
    assert texts_in(photo_of(sheet_of(*FILLED, labels=first), 7), form) == FILLED
    readings = numerink.read(photo_of(sheet_of(*FILLED, labels=second), 7), form=form)
    assert {reading.status for reading in readings} <= {Status.ERROR, Status.REVIEW}


def test_a_watermark_that_looks_handwritten_is_doubted(tmp_path):
    def ringed(*texts):
        sheet = sheet_of(*texts)
        left, top = sheet.cells[4, 2][0].astype(int).tolist()
        cv2.ellipse(sheet.picture, (left + 84, top + 28), (9, 14), 0, 0, 360, (250, 165, 110), 3)
        return sheet

    readings = numerink.read(photo_of(ringed(*FILLED)), form=form_file(tmp_path, ringed()))
    assert readings[2].status is not Status.OK


def test_a_sheet_that_was_pictured_half_filled_keeps_its_first_entries(tmp_path):
    form = form_file(tmp_path, sheet_of(*FILLED[:2]))
    assert tuple(r.text for r in numerink.read(photo_of(sheet_of(*FILLED)), form=form)) == FILLED


@pytest.mark.parametrize(("column", "chance"), [(HANDWRITTEN, 0.6), (CONFIDENCE, 0)])
def test_entries_that_the_picture_makes_pass_for_print_are_doubted(
    tmp_path, monkeypatch, column, chance
):
    def misjudged(form, pages):
        template = template_of(form, pages)
        template.boxes[template.boxes[:, HANDWRITTEN] > 0.5, column] = chance
        return template

    monkeypatch.setattr("numerink.reader.forms.sheets.template_of", misjudged)
    form = form_file(tmp_path, sheet_of("2375"))
    roll, *others = numerink.read(photo_of(sheet_of(*FILLED)), form=form, threshold=0)
    assert Doubt.AS_PICTURED.value in roll.reason
    assert tuple(reading.marked_text for reading in others) == FILLED[1:]


def test_small_pencil_on_underlines_is_read_from_a_large_photo(tmp_path):
    blank = Image.new("RGB", (3000, 4000), (205, 200, 190))
    draw, font = ImageDraw.Draw(blank), ImageFont.load_default(40)
    draw.text((300, 400), "Record of a stream survey", "black", font)
    boxes = {name: (620, 540 + 80 * n, 900, 608 + 80 * n) for n, name in enumerate(NAMES)}
    for label, (left, _, right, bottom) in zip(LABELS, boxes.values(), strict=True):
        draw.text((300, bottom - 12), label, "black", font, "ls")
        draw.line((left, bottom - 8, right, bottom - 8), "black", 3)
    blank.save(tmp_path / "form.jpg")
    save_form(form := tmp_path / "form.toml", "form.jpg", boxes)
    page = np.array(blank)
    for text, (left, _, _, bottom) in zip(FILLED, boxes.values(), strict=True):
        write(page, text, left + 40, bottom - 26, pen=(0.25, 0.25, 0.25))
    readings = numerink.read(Image.fromarray(page).rotate(95, Image.BILINEAR, True), form=form)
    assert tuple(digits_of(reading.text) for reading in readings) == FILLED
    assert {r.text for r in readings if r.status != "review"} <= set(FILLED)


def test_a_field_beyond_the_photo_costs_only_itself(form):
    sheet = sheet_of(*FILLED)
    readings = numerink.read(sheet.picture[: int(sheet.cells[5, 2][0, 1]) + 8], form=form)
    assert [reading.text for reading in readings] == ["2375", "38", "", ""]
    assert readings[3].reason == "is not all in sight"


@pytest.mark.parametrize("shade", [255, 60])
def test_glare_or_a_torn_corner_costs_only_its_field(form, shade):
    picture, (left, top) = sheet_of(*FILLED).picture, sheet_of().cells[5, 2][0].astype(int)
    picture[top + 8 :, left - 10 :] = shade
    assert texts_in(photo_of(Sheet(picture, {})), form) == ("2375", "38", "", "?")


def test_a_spot_of_glare_that_may_hide_a_digit_is_doubted(form):
    picture = (0.8 * sheet_of(*FILLED).picture).astype(np.uint8)
    left, top = sheet_of().cells[3, 2][0].astype(int).tolist()
    cv2.circle(picture, (left + 54, top + 28), 18, (255, 255, 255), -1)
    assert [text.endswith("?") for text in texts_in(picture, form)] == [False, True, False, False]


@pytest.mark.parametrize(
    ("size", "message"), [((600, 600), "too little print"), ((99, 99), r"fields\.roll\.box goes")]
)
def test_a_picture_that_cannot_serve_is_refused(tmp_path, size, message):
    form = form_file(tmp_path)
    Image.new("L", size, 255).save(tmp_path / "form.png")
    with pytest.raises(numerink.InputError, match=message):
        numerink.read(np.zeros((9, 9), np.uint8), form=form)


@pytest.mark.parametrize("title", ["Physics test 1", "History test 2", "History test 12", ""])
def test_a_sheet_with_another_title_is_doubted_once(tmp_path, title):
    form = form_file(tmp_path, sheet_of(title="History test 1"))
    assert texts_in(photo_of(sheet_of(*FILLED, title="History test 1"), 7), form) == FILLED
    assert texts_in(photo_of(sheet_of(*FILLED, title=title), 7), form) == ("2375?", *FILLED[1:])
