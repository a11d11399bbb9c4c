from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from made_up import grid
from serving import png

from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.forms.form import Form, FormField
from numerink.page import Status
from numerink.reader.settings import Settings
from numerink.web.corrections import Correction
from numerink.web.desk import Desk
from numerink.web.folder import Folder

FIELDS = (
    FormField("roll", unique=True, required=True),
    FormField("a", range=(Decimal(0), Decimal(20))),
    FormField("b"),
    FormField("total", sum=("a", "b")),
)
SHEET = Settings(form=Form(FIELDS, Path("blank.png")))
PART, TOTAL = "does not add up to total", "is not the sum of its parts"


def desk_of(folder, *rows, settings=SHEET, **doubts):
    """A page for each row. `doubts` are the reader's reasons by field."""
    desk = Desk(Folder(folder), settings)
    for n, row in enumerate(rows):
        (file := folder / f"{n}.png").write_bytes(png(255 - n))
        readings = [
            replace(one, field=field.name, reason=doubts.get(field.name, one.reason))
            for one, field in zip(grid(row, file=str(file)), FIELDS, strict=True)
        ]
        desk.lay(readings, digest_of(file))
    return desk


def type_in(desk, field, text, page=0):
    page = desk.pages[page]
    box = next(reading.box for reading in page.readings if reading.field == field)
    desk.correct(page, Correction(box, text))


def doubts_of(desk):
    return {(page.name, reading.field): reading.reason for page, reading in desk.queue()}


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [("a", "200", "is not from 0 to 20"), ("roll", "", "is required, but holds no number")],
)
def test_a_typed_value_that_breaks_a_rule_is_doubted_until_it_is_given_again(
    tmp_path, field, text, reason
):
    desk = desk_of(tmp_path, "7|2|3|")
    type_in(desk, field, text)
    assert doubts_of(desk) == {("0.png", field): reason}
    type_in(desk, field, text)
    assert not doubts_of(desk)
    assert not doubts_of(desk_of(tmp_path, "7|2|3|"))  # Nor after a restart.


def test_a_correction_that_breaks_a_sum_doubts_all_but_what_was_accepted(tmp_path):
    desk = desk_of(tmp_path, "7|2|3|5")
    type_in(desk, "b", "3")
    type_in(desk, "a", "4")
    assert doubts_of(desk) == {("0.png", "a"): PART, ("0.png", "total"): TOTAL}
    type_in(desk, "total", "7")
    assert not doubts_of(desk)


def test_a_correction_that_mends_a_sum_leaves_only_other_doubts(tmp_path):
    doubts = {"a": PART, "b": f"is not clear, and {PART}", "total": TOTAL}
    desk = desk_of(tmp_path, "7|2?|3?|9?", **doubts)
    type_in(desk, "a", "6")
    assert doubts_of(desk) == {("0.png", "b"): "is not clear"}
    assert desk.records()[-1].status is Status.OK


def test_repeats_come_and_go_across_pages(tmp_path):
    desk = desk_of(tmp_path, "7|||", "7|||", "8|||")
    assert set(doubts_of(desk)) == {("0.png", "roll"), ("1.png", "roll")}
    type_in(desk, "roll", "08")
    assert set(doubts_of(desk)) == {("0.png", "roll"), ("2.png", "roll")}
    type_in(desk, "roll", "9", page=2)
    assert not doubts_of(desk)


def test_a_heading_typed_over_a_column_breaks_no_rule(tmp_path):
    desk = desk_of(tmp_path, "w|w|w|w", settings=Settings(form=Form(FIELDS)))
    type_in(desk, "a", "Marks")
    assert not doubts_of(desk)


def test_a_pattern_holds_for_typed_numbers_but_not_for_words(tmp_path):
    desk = desk_of(tmp_path, "11|22|33|44", settings=Settings(pattern=r"\d\d"))
    for field, text in ("roll", "Ann"), ("a", "123"), ("b", "12"):
        type_in(desk, field, text)
    assert doubts_of(desk) == {("0.png", "a"): r"does not fit \d\d"}


def test_a_value_on_which_a_pattern_backtracks_is_saved_and_doubted(tmp_path):
    settings = Settings(pattern=r"(\d|\d\d)+\.")
    type_in(desk_of(tmp_path, "1|2|3|5", settings=settings), "a", "1" * 80 + "-.")
    restarted = desk_of(tmp_path, "1|2|3|5", settings=settings)
    assert doubts_of(restarted)["0.png", "a"].startswith("takes too long to check")


def test_no_crop_is_taken_from_a_file_that_has_been_replaced(tmp_path):
    desk = desk_of(tmp_path, "1|2|3|5")
    (tmp_path / "0.png").write_bytes(png(7))
    with pytest.raises(InputError, match="has changed"):
        type_in(desk, "a", "7")
