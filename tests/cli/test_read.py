import signal
import subprocess
import sys
from pathlib import Path

import msgspec
import openpyxl
import pytest
from made_up import ShadeSettings, changed, save_shades, table_of
from PIL import Image, ImageDraw, ImageFont
from typer.testing import CliRunner

import numerink
from numerink.batch import overlays
from numerink.batch.stack import read_stack
from numerink.cli.main import app
from numerink.reader.pages import PageReader

COMMAND = [sys.executable, "-m", "numerink", "read"]


def printed(text):
    picture = Image.new("L", (200, 64), 255)
    ImageDraw.Draw(picture).text((100, 32), text, 0, ImageFont.load_default(40), anchor="mm")
    return picture


def read(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scans").mkdir()
    printed("2375").save("scans/2.png")
    printed("482").save(
        "scans/10.pdf", save_all=True, append_images=[printed("935")], dpi=(200, 200)
    )
    return tmp_path / "scans"


def test_one_picture_prints_its_number_without_the_slow_libraries():
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], "scans/2.png"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.rstrip("?\n") == "2375"
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in imported
    slow = {
        "numba",
        "sklearn",
        "xlsxwriter",
        "pypdfium2",
        "distributed",
        "multiprocessing",
        "sqlite3",
        "filelock",
        "regex",
        "onnxruntime",
    }
    assert not imported & slow


def test_a_folder_becomes_a_workbook_and_overlays_despite_a_bad_file(scans):
    (scans / "3.jpg").write_text("no picture")
    result = read(
        "scans", "-o", "out.xlsx", "--columns", "dose", "--threshold", "1", "--overlay", "seen"
    )
    assert (result.returncode, result.stdout) == (1, "")
    assert "3.jpg: this is not a whole" in result.stderr
    assert "4 pages: " in result.stderr
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in sheet["E"]] == ["dose", 2375, None, 482, 935]
    assert len(sheet._images) == sum(str(cell.value).startswith("check") for cell in sheet["F"])
    saved = sorted(path.name for path in (scans.parent / "seen").iterdir())
    assert saved == ["1-2-page1.jpg", "3-10-page1.jpg", "4-10-page2.jpg"]


def test_the_overlays_folder_hides_earlier_overlays_but_no_scans(scans):
    (scans / "10.pdf").unlink()
    (scans / "may").mkdir()
    (scans / "2.png").rename(scans / "may" / "2.png")
    for _ in range(2):
        result = CliRunner().invoke(app, ["read", "scans", "--overlay", "scans/may"])
        assert result.stdout.rstrip("?\n") == "2375"
    assert sorted(path.name for path in (scans / "may").iterdir()) == ["1-2-page1.jpg", "2.png"]


def test_python_gives_the_command_s_records_by_path_and_by_bytes(scans):
    lines = read("scans/10.pdf", "--format", "jsonl", "--workers", "1").stdout.splitlines()
    readings = numerink.read(Path("scans/10.pdf"))
    assert [msgspec.json.decode(line, type=numerink.Reading) for line in lines] == readings
    by_bytes = numerink.read((scans / "10.pdf").read_bytes())
    assert [(r.page, r.text, r.dpi) for r in by_bytes] == [(1, "482", 300), (2, "935", 300)]


def test_headings_are_read_or_the_run_says_once_how_to_get_them(scans, monkeypatch):
    picture = Image.new("RGB", (400, 140), "white")
    ImageDraw.Draw(picture).text((150, 60), "Pulse", "black", ImageFont.load_default(24), "mm")
    picture.save("log.png")
    page = changed(table_of("'w", "72", "80"), 1, 1, words=None)
    monkeypatch.setattr(PageReader, "read", lambda *_: page)

    def run(*options):
        result = CliRunner().invoke(app, ["read", "log.png", "--format", "csv", *options])
        return result.stdout.split(",")[4], result.stderr.count("numerink[words]")

    assert [run(), run("--no-words")] == [("Pulse", 0), ("column 1", 0)]
    monkeypatch.setattr("numerink.reader.words.can_read_words", lambda: False)
    assert [run(), run("--columns", "a")] == [("column 1", 1), ("a", 0)]


def test_a_threshold_in_per_cent_is_refused():
    with pytest.raises(numerink.InputError, match="from 0 to 1"):
        numerink.read(printed("1"), threshold=90)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent as a signal")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_the_same_command_goes_on_after_being_stopped(scans, stop):
    for number in range(60):
        printed(str(200 + number)).save(scans / f"page{number}.png")
    (scans / "page3b.png").write_text("its error says how far the run is")
    options = ["scans", "--workers", "1", "--layout", "field", "--format", "jsonl"]
    with subprocess.Popen([*COMMAND, *options, "-o", "out"], stderr=subprocess.PIPE) as process:
        assert b"page3b.png" in process.stderr.readline()
        process.send_signal(getattr(signal, stop))
        # The pipe closes only when the workers, which share it, have ended too.
        assert b"Traceback" not in process.stderr.read()
    assert " from an earlier run" in read(*options, "-o", "out").stderr
    assert Path("out").read_text() == read(*options).stdout


@pytest.mark.parametrize(
    "options",
    ["-o out.ods", "-o out.csv --format jsonl", "--format xlsx", "--columns a,b", "--workers 0"],
)
def test_options_that_do_not_go_together_are_bad_usage(options):
    assert CliRunner().invoke(app, ["read", "scans", *options.split()]).exit_code == 2


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ("--pattern (", "no regular expression"),
        ("--model scans/10.pdf", "this is no reader"),
        ("-o . --format csv", "this is a folder"),
        ("-o scans/2.png/out.csv", "is a file, not a folder"),
        ("scans/2.png -o scans/2.png --format csv --overwrite", "also an input"),
        ("scans/2.png --overlay scans/2.png", "also an input"),
        ("--overlay scans", "also an input"),
        ("--overlay scans/10.pdf", "is a file, not a folder"),
    ],
)
def test_a_bad_option_is_refused_before_any_page_is_read(options, problem):
    result = CliRunner().invoke(app, ["read", "scans", *options.split()])
    assert problem in str(result.exception)
    assert not result.stdout


def test_a_run_in_which_every_page_fails_keeps_the_result_and_the_journal():
    command = ["read", "scans/2.png", "-o", "out.csv"]
    CliRunner().invoke(app, command)
    good = Path("out.csv").read_text()
    Path("wrong.toml").write_text("[fields.a]\n[fields.b]")
    failed = CliRunner().invoke(app, [*command, "--form", "wrong.toml"])
    assert "left as it was" in str(failed.exception)
    assert Path("out.csv").read_text() == good
    assert "1 from an earlier run" in CliRunner().invoke(app, command).stderr


def test_a_file_that_goes_or_changes_during_the_run_loses_only_its_overlay(tmp_path, caplog):
    files = [save_shades(tmp_path / f"{shade}.png", shade) for shade in (1, 2, 3)]
    pages = list(read_stack(files, ShadeSettings(), workers=1))
    Path(files[0]).unlink()
    save_shades(files[1], 9)
    assert list(overlays.Overlays(Path("seen"), []).follow(pages)) == pages
    assert [path.name for path in Path("seen").iterdir()] == ["3-3-page1.jpg"]
    assert caplog.text.count("No overlay") == 2


def test_a_lone_page_that_overruns_ends_the_command():
    script = "import numerink.batch.watchdog as w, numerink.cli.main as m; w.SECONDS_PER_JOB = 0"
    command = [sys.executable, "-c", f"{script}; m.main()", "read", "scans/2.png"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "2.png: reading it took more than" in result.stderr
