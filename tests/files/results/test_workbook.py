import subprocess
import sys

import openpyxl
import pytest
from made_up import error, grid, headed, reading, words
from PIL import Image

from numerink.errors import InputError
from numerink.files.results import families, workbook
from numerink.files.results.columns import parse_columns
from numerink.files.results.gathering import gathered
from numerink.page import Role


@pytest.fixture
def write(tmp_path):
    def write(readings, names=None, **options):
        path = tmp_path / "out.xlsx"
        notices = workbook.write_xlsx(
            list(gathered(readings)), path, parse_columns(names) if names else (), **options
        )
        return openpyxl.load_workbook(path), notices

    return write


def values(sheet):
    return [row[4:-1] for row in sheet.iter_rows(min_row=2, values_only=True)]


def highlighted(sheet):
    cells = (cell for row in sheet.iter_rows() for cell in row)
    return {cell.coordinate for cell in cells if cell.fill.fgColor.rgb == "FFFFEB84"}


def pictured(sheet):
    anchors = [image.anchor for image in sheet._images]
    assert all((a._from.row, a._from.col) == (a.to.row, a.to.col) for a in anchors)
    return {sheet.cell(a._from.row + 1, a._from.col + 1).coordinate for a in anchors}


def any_crop(reading):
    return Image.new("L", (300, 17) if reading.column == 1 else (17, 300), 200)


def test_columns_are_typed_as_wholes_and_doubt_is_highlighted_with_its_crop(write):
    readings = grid("w|w|w", "007|12,5?|1.990", "120|-6|250", "031?|?|", "5|-|150.-")
    book, notices = write(readings, "roll,weight,price", crop=any_crop)
    sheet = book["Readings"]
    assert " ".join(cell.value for cell in sheet[1]) == "file page table row roll weight price note"
    assert values(sheet) == [
        ("[text]", "[text]", "[text]"),
        ("007", 12.5, "1.990"),
        ("120", -6, "250"),
        ("031?", "?", None),
        ("5", "-", "150.-"),
    ]
    assert highlighted(sheet) == {"F3", "E5", "F5"}
    assert pictured(sheet) == {"F3", "E5", "F5", "E2", "F2", "G2"}
    assert sheet["H3"].value == "check weight: is not clear"
    assert (sheet.auto_filter.ref, sheet.merged_cells.ranges) == ("A1:H6", set())
    assert "price is text because 1.990 could mean two things" in notices[1]
    assert set(notices) <= {cell.value for cell in book["Notes"]["B"]}


def test_print_is_plain_and_a_guess_at_words_looks_like_one_beside_its_crop(write):
    names = [reading("w", 2, **words("Ann")), reading("w", 3, **words("Bob?"))]
    marks = [reading("08", 2, 2), reading("7½", 3, 2)]
    book, notices = write(headed("Name|Mark?") + names + marks, crop=any_crop)
    sheet = book.active
    assert [row[4:] for row in sheet.values] == [
        ("Name", "Mark?", "note"), ("Ann", 8, None), ("Bob", 7.5, None),
    ]  # fmt: skip
    assert [cell.font.i for cell in sheet["E"][1:]] == [False, True]
    assert (pictured(sheet), highlighted(sheet), notices) == ({"F1", "E3"}, set(), [])


def test_a_heading_or_typed_words_never_decide_a_column_s_type(write):
    typed = [reading("Week 1", role=Role.HEADING), reading("absent", 2), reading("72", 3)]
    book, notices = write([*typed, reading("Pulse", 1, page=2), reading("80", 2, page=2)])
    assert book.active["E1"].value == "Week 1"
    assert (values(book.active), notices) == ([("absent",), (72,), ("Pulse",), (80,)], [])


def test_the_notes_start_with_what_sums_include(write):
    book, _ = write([*grid("1?|2?", "?|3"), reading("4", 3, role=Role.TOTAL)])
    assert book["Notes"]["B1"].value.startswith("Sums include 2 unchecked cells")
    assert book["Notes"]["B2"].value.startswith("They leave out 1 of the highlighted")
    assert "own totals" in book["Notes"]["B3"].value
    assert (book.active["E4"].font.b, book.active["G4"].value) == (True, "total")


def test_tables_of_one_width_get_a_sheet_each_up_to_a_limit(write, monkeypatch):
    monkeypatch.setattr(families, "MOST_NAMED", 2)
    names = "Day", "Volts", "Price", "Height"
    book, _ = write([r for n, name in enumerate(names) for r in headed(name, "1", page=n + 1)])
    assert book.sheetnames == ["Readings", "Tables of width 1", "Tables of width 1 (2)", "Notes"]
    assert [sheet["E1"].value for sheet in book.worksheets[:3]] == ["column 1", "Day", "Volts"]
    assert values(book.active) == [("Price",), (1,), ("Height",), (1,)]


def test_the_decimal_mark_can_be_given(write):
    book, notices = write(grid("1.990", "150.-"), decimal_mark=",")
    assert (values(book.active), notices) == ([(1990,), (150,)], [])


def test_doubtful_cells_do_not_decide_the_type(write):
    book, _ = write(grid("5", "1/2?", "07?"))
    assert values(book.active) == [(5,), ("1/2?",), (7,)]
    assert book.active["E4"].number_format == "00"


def test_a_number_shows_the_zeros_that_were_written(write):
    texts = "13.10", "-80,0", "03.05", "0.5", "1.200", "70"
    book, _ = write(grid(*texts), "a:number", decimal_mark=",")
    assert [(cell.value, cell.number_format.rstrip("#")) for cell in book.active["E"][1:]] == [
        (13.1, "0.00"), (-80, "0.0"), (3.05, "00.00"),
        (0.5, "General"), (1200, "General"), (70, "General"),
    ]  # fmt: skip


def test_text_that_sum_would_pass_over_is_highlighted(write):
    book, notices = write([*grid(*["5"] * 50, "6 7", "8"), reading("9", 52)])
    assert values(book.active)[-3:] == [(5,), ("6 7",), ("8 9",)]
    assert highlighted(book.active) == {"E52", "E53"}
    assert "2 of the cells" in notices[0]


def test_each_loose_number_is_typed_by_itself(write):
    loose = grid("12.03.2024", "007", "72", "5?", table=None)
    book, _ = write([*grid("1|2", "3|4"), *loose])
    assert values(book["Loose writing"]) == [("12.03.2024",), ("007",), (72,), (5,)]
    assert highlighted(book["Loose writing"]) == {"E5"}
    assert book["Notes"]["B1"].value == "Sums include 0 unchecked cells."


def test_a_number_that_passed_for_words_is_highlighted(write):
    book, _ = write([*grid("5", "6"), reading("w", 3, **words("414?"))])
    assert highlighted(book.active) == {"E4"}


def test_other_tables_and_loose_numbers_get_sheets_and_failures_get_rows(write):
    readings = [*grid("1|2|3", file="odd.jpg"), *grid("4|5"), reading("6", table=None)]
    book, _ = write([*readings, error("bad.jpg"), *grid("7|8", file="b.pdf", page=2)])
    assert book.sheetnames == ["Readings", "Tables of width 3", "Loose writing", "Notes"]
    assert list(book.active.values)[1:] == [
        ("a.jpg", 1, 1, 1, 4, 5, None),
        ("bad.jpg", None, None, None, None, None, "error: bad.jpg: bad"),
        ("b.pdf", 2, 1, 1, 7, 8, None),
    ]
    assert values(book["Tables of width 3"]) + values(book["Loose writing"]) == [(1, 2, 3), (6,)]


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "http://example.org/a", "<r>&</r>", "\udce9"])
def test_names_stay_text(write, name):
    book, _ = write(grid("=5?", file=name), name)
    cells = [book.active[place] for place in ("A2", "E1", "E2")]
    assert [(cell.data_type, cell.hyperlink) for cell in cells] == [("s", None)] * 3
    assert cells[0].value == cells[1].value == name.replace("\udce9", r"\udce9")


@pytest.mark.parametrize(("limit", "cells"), [(1, {"F5"}), (4, {"F5", "E2", "F2", "E5"})])
def test_pictures_go_to_doubt_first_and_repeated_headings_last(write, monkeypatch, limit, cells):
    monkeypatch.setattr(workbook, "MAX_PICTURES", limit)
    book, notices = write(headed("w|w", "1|2") + headed("w|w", "w|3?", page=2), crop=any_crop)
    assert pictured(book.active) == cells
    assert notices == [f"{6 - limit} cells show no picture, as the limit is {limit}."]


def test_more_rows_than_a_sheet_holds_are_refused(write, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="write CSV"):
        write(grid("1", "2"))


@pytest.mark.parametrize("text", ["<r>a & b</r>", "<r><t>a</t></r>", "a_x0041_ <b>"])
def test_markup_in_a_name_stays_text(write, text):
    book, _ = write(grid("1", file=text))
    assert openpyxl.utils.escape.unescape(book.active["A2"].value) == text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_is_one_error_wherever_it_strikes(tmp_path):
    script = """
import gc, pathlib, resource, sys
from numerink.files.results.gathering import gathered
from numerink.files.results.workbook import write_xlsx
from numerink.page import Status
from numerink.records import Reading
for rows, limit in (1, 100), (1, 3000), (900, 20000):
    readings = [Reading("a", 1, 1, n + 1, 1, "1", 1, Status.OK, None) for n in range(rows)]
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
    try:
        write_xlsx(list(gathered(readings)), pathlib.Path("out.xlsx"))
    except OSError as error:
        print(error.filename)
    gc.collect()
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("out.xlsx\n" * 3, "")
    assert not list(tmp_path.iterdir())
