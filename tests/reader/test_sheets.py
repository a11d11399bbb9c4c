import cv2
import numpy as np
import pytest
from marking import LABELS, NAMES, form_file, photo_of, sheet_of
from PIL import Image

import numerink
from numerink import Status

FILLED = "2375", "38", "", "46"


def texts_in(picture, form):
    return tuple(reading.text for reading in numerink.read(picture, form=form))


def test_a_turned_photo_gives_one_named_row(tmp_path):
    readings = numerink.read(photo_of(sheet_of(*FILLED), 100), form=form_file(tmp_path))
    assert [(r.field, r.row, r.column, r.text) for r in readings] == [
        (name, 1, n + 1, FILLED[n]) for n, name in enumerate(NAMES)
    ]
    assert readings[2].status is Status.BLANK
    assert 250 < readings[0].rotation < 270


@pytest.mark.parametrize("pictured", [(), ("8064", "52", "9", "73")])
def test_print_in_a_box_is_not_read_whether_the_picture_is_blank_or_filled(tmp_path, pictured):
    form = form_file(tmp_path, sheet_of(*pictured, unit="/ 20"))
    assert texts_in(photo_of(sheet_of(*FILLED, unit="/ 20"), 10), form) == FILLED


def test_an_unused_copy_gives_no_number(tmp_path):
    form = form_file(tmp_path, sheet_of(unit="/ 20"))
    readings = numerink.read(photo_of(sheet_of(unit="/ 20")), form=form)
    assert [reading.text for reading in readings] == [""] * 4


def test_the_walls_of_digit_boxes_are_not_ones(tmp_path):
    def combed(*texts):
        sheet = sheet_of(*texts)
        picture, ((left, top), _, (_, bottom), _) = sheet.picture.copy(), sheet.cells[2, 2]
        for x in range(int(left) + 53, int(left) + 170, 40):
            cv2.line(picture, (x, int(top)), (x, int(bottom)), (60, 60, 60), 1)
        return type(sheet)(picture, sheet.cells)

    form = form_file(tmp_path, combed())
    assert texts_in(photo_of(combed("", "38", "", "")), form) == ("", "38", "", "")


def test_the_pictured_sheet_is_read_and_a_shared_digit_may_be_print(tmp_path):
    form = form_file(tmp_path, sheet_of("8064", "4", "9", "73"))
    own = numerink.read(photo_of(sheet_of("8064", "4", "9", "73")), form=form)
    assert [reading.marked_text for reading in own] == ["8064?", "4?", "9?", "73?"]
    other = numerink.read(photo_of(sheet_of("2375", "4", "", "46")), form=form)
    assert [reading.marked_text for reading in other] == ["2375", "4?", "", "46"]


def test_only_the_numbers_of_the_pictured_sheet_may_be_print(tmp_path):
    sheet = sheet_of("8064", "absent", "9", "73")
    own = numerink.read(photo_of(sheet), form=form_file(tmp_path, sheet), threshold=0)
    assert [reading.status for reading in own] == ["review", "other", "review", "review"]


def test_a_number_that_leaves_its_box_is_doubted(tmp_path):
    readings = numerink.read(
        photo_of(sheet_of("2375", "", "", "", shift=115)), form=form_file(tmp_path)
    )
    assert readings[0].status is Status.REVIEW


@pytest.mark.parametrize(
    "other",
    [
        {"labels": ("Patient", "Weight", "Height", "Dose"), "title": "Clinic card"},
        {"labels": ("Date", *LABELS)},
        {"labels": LABELS[::-1]},
    ],
)
def test_another_form_is_reported(tmp_path, other):
    page = photo_of(sheet_of(*FILLED, "5", **other), 5)
    (error,) = numerink.read(page, form=form_file(tmp_path))
    assert error.status is Status.ERROR
    assert "take the page out" in error.message


def test_one_changed_label_doubts_its_field(tmp_path):
    page = photo_of(sheet_of(*FILLED, labels=("Roll number", "Bonus", *LABELS[2:])))
    assert "print differs" in numerink.read(page, form=form_file(tmp_path))[1].reason


def test_a_field_beyond_the_photo_is_not_blank(tmp_path):
    sheet = sheet_of(*FILLED)
    (error,) = numerink.read(
        sheet.picture[: int(sheet.cells[5, 2][0, 1]) + 8], form=form_file(tmp_path)
    )
    assert "total is off the picture" in error.message


@pytest.mark.parametrize(
    ("size", "message"), [((600, 600), "too little print"), ((99, 99), r"fields\.roll\.box goes")]
)
def test_a_picture_that_cannot_serve_is_refused(tmp_path, size, message):
    form = form_file(tmp_path)
    Image.new("L", size, 255).save(tmp_path / "form.png")
    with pytest.raises(numerink.InputError, match=message):
        numerink.read(np.zeros((9, 9), np.uint8), form=form)
