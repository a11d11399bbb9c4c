import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from made_up import page_of
from msgspec.structs import replace
from serving import png

from numerink.errors import InputError
from numerink.files.digests import digest_of
from numerink.forms.form import Form, FormField
from numerink.page import Status
from numerink.reader.settings import Settings
from numerink.web.corrections.changes import Change, StaleError
from numerink.web.corrections.edits import Edits
from numerink.web.folder import Folder
from numerink.web.mending.mender import Mender
from numerink.web.mending.mends import Mends
from numerink.web.review_page import ReviewPage
from numerink.web.session import MissingPageError, ReviewSession

FIELDS = (
    FormField("roll", unique=True, required=True),
    FormField("a", range=(Decimal(0), Decimal(20))),
    FormField("b"),
    FormField("total", sum=("a", "b")),
)
NAMES = [field.name for field in FIELDS]
SHEET = Settings(form=Form(FIELDS, Path("blank.png")))
PART, TOTAL = "does not add up to total", "is not the sum of its parts, which is 7"


def session_of(folder, *rows, settings=SHEET):
    """A page for each text, in which `2?` is unclear and `/` starts a row."""
    session = ReviewSession(Folder(folder))
    session.arrange([str(folder / f"{n}.png") for n in range(len(rows))], ())
    for n, row in enumerate(rows):
        (file := folder / f"{n}.png").write_bytes(png(255 - n))
        said = (
            [{text[0]: 0.5} if text[1:] == "?" else text for text in line.split("|")]
            for line in row.split("/")
        )
        page = page_of(*said, fields=NAMES if settings.form else (), file=str(file))
        lay(session, settings.checks.checked(page), settings)
    return session


def lay(session, page, settings=SHEET):
    session.lay(ReviewPage.of(page, digest_of(page.file), session.folder.path, Mender(settings)))


def texts_of(page):
    return [cell.value.text for cell in page.result.cells]


def type_in(session, field, text, page=0):
    page = session.pages[page]
    session.correct([Change(page.id, page.records[NAMES.index(field)]["box"], text)])


def doubts_of(session):
    doubtful = ((page.name, one) for page in session.pages for one in page.doubtful)
    return {(name, NAMES[one["column"] - 1]): one["reason"] for name, one in doubtful}


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [("a", "200", "is not from 0 to 20"), ("roll", "", "is required, but holds no number")],
)
def test_a_typed_value_that_breaks_a_rule_is_doubted_until_it_is_given_again(
    tmp_path, field, text, reason
):
    session = session_of(tmp_path, "7|2|3|")
    type_in(session, field, text)
    assert doubts_of(session) == {("0.png", field): reason}
    type_in(session, field, text)
    assert not doubts_of(session)
    assert not doubts_of(session_of(tmp_path, "7|2|3|"))  # Nor after a restart.


def test_a_correction_that_breaks_a_sum_doubts_all_but_what_was_accepted(tmp_path):
    session = session_of(tmp_path, "7|2|3|5")
    type_in(session, "b", "3")
    type_in(session, "a", "4")
    assert doubts_of(session) == {("0.png", "a"): PART, ("0.png", "total"): TOTAL}
    type_in(session, "total", "7")
    assert not doubts_of(session)


def test_a_correction_that_mends_a_sum_leaves_only_other_doubts(tmp_path):
    session = session_of(tmp_path, "7?|2|3|9")
    assert len(doubts_of(session)) == 4
    type_in(session, "a", "6")
    assert doubts_of(session) == {("0.png", "roll"): "is not clear"}
    assert session.pages[0].records[-1]["status"] is Status.OK


def test_the_unclear_part_of_a_wrong_sum_comes_before_the_clear_one(tmp_path):
    assert [name for _, name in doubts_of(session_of(tmp_path, "7|2|3?|9"))] == ["b", "total", "a"]


def test_repeats_come_and_go_across_pages(tmp_path):
    session = session_of(tmp_path, "7|||", "7|||", "8|||")
    assert set(doubts_of(session)) == {("0.png", "roll"), ("1.png", "roll")}
    type_in(session, "roll", "08")
    assert set(doubts_of(session)) == {("0.png", "roll"), ("2.png", "roll")}
    type_in(session, "roll", "9", page=2)
    assert not doubts_of(session)


def test_a_heading_typed_over_a_column_breaks_no_rule(tmp_path):
    session = session_of(tmp_path, "?|?|?|?/7|2|3|5", settings=Settings(form=Form(FIELDS)))
    type_in(session, "a", "Marks")
    assert not doubts_of(session)


def test_a_pattern_holds_for_typed_numbers_but_not_for_words(tmp_path):
    session = session_of(tmp_path, "11|22|33|44", settings=Settings(pattern=r"\d\d"))
    for field, text in ("roll", "Ann"), ("a", "123"), ("b", "12"):
        type_in(session, field, text)
    assert doubts_of(session) == {("0.png", "a"): r"does not fit \d\d"}


def test_a_value_on_which_a_pattern_backtracks_is_saved_and_doubted(tmp_path):
    settings = Settings(pattern=r"(\d|\d\d)+\.")
    type_in(session_of(tmp_path, "1|2|3|5", settings=settings), "a", "1" * 80 + "-.1")
    restarted = session_of(tmp_path, "1|2|3|5", settings=settings)
    assert doubts_of(restarted)["0.png", "a"].startswith("takes too long to check")


def test_no_crop_is_taken_from_a_file_that_has_been_replaced(tmp_path):
    session = session_of(tmp_path, "1|2|3|5")
    (tmp_path / "0.png").write_bytes(png(7))
    with pytest.raises(InputError, match="has changed"):
        type_in(session, "a", "7")


def test_neither_undo_nor_a_late_change_reaches_another_sheet_under_the_same_name(tmp_path):
    session = session_of(tmp_path, "7|2|3|5")
    type_in(session, "roll", "70")
    type_in(session, "roll", "71")
    (old,), file = session.pages, tmp_path / "0.png"
    file.write_bytes(png(7))
    session.arrange([str(file)], outdated=[str(file)])
    lay(session, SHEET.checks.checked(page_of("8112", fields=NAMES, file=str(file))))
    session.undo()
    with pytest.raises(MissingPageError):
        session.correct([Change(old.id, old.records[0]["box"], "7", seen="7")])
    assert texts_of(session.pages[0]) == ["8", "1", "1", "2"]


@pytest.mark.parametrize("box", [(100, 40, 200, 80), (100, 300, 200, 340)], ids=["read", "added"])
def test_what_was_typed_comes_back_after_a_dismissal(tmp_path, box):
    session = session_of(tmp_path, "7|2|3|5", settings=Settings())
    id = session.pages[0].id
    session.correct([Change(id, box, "20")])
    typed = texts_of(session.pages[0])
    session.correct([Change(id, box, None)])
    session = session_of(tmp_path, "7|2|3|5", settings=Settings())
    assert "20" not in texts_of(session.pages[0])
    session.correct([Change(id, box, None, seen="", takes_back=True)])
    assert texts_of(session.pages[0]) == typed
    session.correct([Change(id, box, None, seen="20", takes_back=True)])
    assert texts_of(session.pages[0]) == ["7", "2", "3", "5"]


def test_an_answer_for_a_cell_that_has_since_been_split_is_refused(tmp_path):
    session = session_of(tmp_path, "7|2|3|5", settings=Settings())
    with pytest.raises(StaleError, match="laid out anew"):
        session.correct([Change(session.pages[0].id, (100, 40, 300, 80), "72", seen="72")])
    assert texts_of(session.pages[0]) == ["7", "2", "3", "5"]


def test_a_counted_copy_is_asked_about_once_and_takes_answers_with_its_original(tmp_path):
    session = session_of(tmp_path, "7?|2?|3|5", settings=Settings())
    (original,), file = session.pages, shutil.copy(tmp_path / "0.png", tmp_path / "copy.png")
    session.arrange([original.source.file, str(file)], ())
    lay(session, replace(original.as_read.unpacked(), file=str(file)), Settings())
    session.count(copy := session.pages[1].id, True)
    assert [len(page.doubtful) for page in session.pages] == [2, 0]
    first, second = (record["box"] for record in original.doubtful)
    session.correct([Change(original.id, first, "1"), Change(copy, second, "9")])
    assert list(map(texts_of, session.pages)) == [["1", "9", "3", "5"]] * 2


def test_a_page_whose_stored_mends_fail_costs_only_itself(tmp_path, monkeypatch):
    session = session_of(tmp_path, "7|2|3|5", "8|2|3|5")
    session.store.save(session.pages[0].key, "0.png", Edits(mends=Mends(turn=90)))
    monkeypatch.setattr(Mender, "read", lambda *_: 1 / 0)
    first, second = session_of(tmp_path, "7|2|3|5", "8|2|3|5").pages
    assert ("ZeroDivisionError" in first.error, second.error) == (True, None)


@pytest.mark.parametrize(
    ("rows", "settings", "expected"),
    [("7|?|3|", SHEET, "7?3"), ("1|?/2|?/?|?/4|?/5|6", Settings(), "12?456")],
)
def test_a_spot_check_also_has_the_words_that_stand_where_numbers_do(
    tmp_path, rows, settings, expected
):
    (page,) = session_of(tmp_path, rows, settings=settings).pages
    doubted = [record for record in page.doubtful if record["text"]]
    unseen = [page.records[place] for place in page.unseen]
    assert "".join(record["as_typed"] for record in unseen + doubted) == expected
