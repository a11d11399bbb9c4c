import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from marking import NAMES, form_file, photo_of, sheet_of
from PIL import Image
from typer.testing import CliRunner

import numerink
from numerink.cli.main import app
from numerink.files.results.formats import Format
from numerink.files.results.writer import Writer
from numerink.forms.form import load_form


def run(command):
    return CliRunner().invoke(app, command.split())


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scans").mkdir()
    photo_of(sheet_of("2375", "38", "24", "62"), 90).save("scans/1.jpg")


def test_a_draft_has_the_empty_cells_and_is_not_overwritten():
    sheet = sheet_of()
    Image.fromarray(sheet.picture).save("blank.png")
    assert run("form blank.png --names roll,q1,q2,total").exit_code == 0
    assert tuple(field.name for field in load_form("blank.toml").fields) == NAMES
    for row, reading in enumerate(numerink.read("blank.png", form="blank.toml"), start=2):
        assert np.abs(reading.box - sheet.cells[row, 2][::2].ravel()).max() <= 3
    Path("blank.preview.jpg").unlink()
    assert run("form blank.toml").exit_code == 0
    assert Path("blank.preview.jpg").exists()
    assert "--overwrite" in str(run("form blank.png").exception)


def test_a_form_drafted_from_a_filled_photo_reads_another():
    assert run("form scans/1.jpg --turn -90 -o scans/marks.toml").exit_code == 0
    photo_of(sheet_of("8064", "9", "", "53", hand=1), 200, seed=3).save("scans/1.jpg")
    result = run("read scans --form scans/marks.toml --format csv --threshold 0.5")
    _, row = csv.reader(io.StringIO(result.stdout))
    assert [text.rstrip("?") for text in row[4:-1]] == ["8064", "9", "", "53"]


def test_a_stack_is_checked_as_a_whole_also_where_pages_come_from_the_journal(tmp_path):
    form_file(tmp_path, roll="unique = true", total="sum = ['q1', 'q2']")
    command = "read scans --form marks.toml -o marks.xlsx --workers 1 --threshold 0.5"

    def rows():
        return list(openpyxl.load_workbook("marks.xlsx").active.values)

    assert run(command).exit_code == 0
    assert [row[4:] for row in rows()] == [(*NAMES, "note"), (2375, 38, 24, 62, None)]

    photo_of(sheet_of("2375", "5", "4", "9"), 180).save("scans/2.jpg")
    Image.new("L", (400, 300), 255).save("scans/3.jpg")
    result = run(command)
    assert result.exit_code == 1
    assert "3 pages (1 from an earlier run): 6 ok, 2 review" in result.stderr
    first, second, third = (row[-1] for row in rows()[1:])
    assert first == f"check roll: is also in {Path('scans/2.jpg')}"
    assert second == f"check roll: is also in {Path('scans/1.jpg')}"
    assert "the form is not found here" in third

    for name in "23":
        Path(f"scans/{name}.jpg").unlink()
    assert "(1 from an earlier run): 4 ok" in run(command).stderr
    Image.open("form.png").convert("L").save("form.png")
    assert "earlier run" not in run(command).stderr


def test_the_form_s_picture_is_not_drawn_over(tmp_path):
    form = form_file(tmp_path)
    assert "also an input" in str(
        run(f"read scans --form {form.name} --overlay form.png").exception
    )
    Path("form.png").rename("marks.preview.jpg")
    form.write_text(form.read_text().replace("form.png", "marks.preview.jpg"))
    assert "also an input" in str(run("form marks.toml").exception)


@pytest.mark.parametrize("format", [Format.text, Format.csv])
def test_readings_bring_their_own_headings(tmp_path, format):
    Writer(format).write(
        numerink.read("scans/1.jpg", form=form_file(tmp_path)), out := io.StringIO()
    )
    assert all(name in out.getvalue().splitlines()[0] for name in NAMES)


def test_the_example_s_wrong_addition_is_found(examples):
    folder = examples / "marks"
    *_, total = numerink.read(folder / "scans" / "3.jpg", form=folder / "marks.toml")
    assert total.marked_text == "38?"
    assert "is not the sum of its parts" in total.reason
