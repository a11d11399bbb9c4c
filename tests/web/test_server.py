import csv
import dataclasses
import io
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import openpyxl
import pytest
from drawing import written
from PIL import Image
from serving import GridReader, GridSettings, png, served, settled
from typer.testing import CliRunner

from numerink.cli.main import app
from numerink.errors import InputError
from numerink.files.labelled import read_labels
from numerink.forms.form import Form, FormField, load_form
from numerink.reader.settings import Settings
from numerink.reader.teaching import Taught
from numerink.web import work
from numerink.web.folder import Folder
from numerink.web.forms import DrawnField
from numerink.web.guard import LARGEST_UPLOAD
from numerink.web.mending.mender import Mender

SEVEN, THREE = "200-80-300-120", "100-120-200-160"


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "scans").mkdir()
    (tmp_path / "scans" / "a.png").write_bytes(png())
    return tmp_path / "scans"


@pytest.fixture(scope="module")
def unchanging(tmp_path_factory):
    """One server for the tests of requests that must change nothing."""
    folder = tmp_path_factory.mktemp("scans")
    (folder / "a.png").write_bytes(png())
    with served(folder) as client:
        before = settled(client)
        yield client
        assert settled(client) == before
        assert sorted(path.name for path in folder.iterdir()) == [".numerink", "a.png"]


def page_of(client, place=0):
    return f"/api/pages/{settled(client)['pages'][place]['id']}"


def upload(client, name, content):
    response = client.post("/api/files", params={"name": name}, content=content)
    settled(client)
    return response


def table_of(client):
    rows = (line.split(",")[4:7] for line in client.get("/api/results.csv").text.splitlines()[1:])
    return [row for row in rows if any(map(str.isdigit, "".join(row)))]


def test_the_records_are_those_of_the_command_line_and_are_read_once(tmp_path, monkeypatch):
    picture = tmp_path / "a.png"
    Image.fromarray(written("42")).save(picture)
    lines = CliRunner().invoke(app, ["read", str(picture), "--format", "jsonl"]).stdout
    for _ in range(2):
        with served(tmp_path, Settings()) as client:
            assert client.get("/api/results.jsonl").text == lines
            once = client.post(f"/api/read?name={picture}", content=picture.read_bytes())
        monkeypatch.setattr("numerink.batch.jobs.read_in_worker", lambda *_: 1 / 0)
    assert once.json() == [json.loads(line) for line in lines.splitlines()]


def test_the_corrections_of_0_2_0_each_take_the_place_of_their_reading(real_data, tmp_path):
    released = real_data.parent / "released" / "0.2.0"
    folder = shutil.copytree(released / "scans", tmp_path / "scans")
    with served(folder, Settings()) as client:
        first = client.get("/api/results.jsonl").text
    with served(folder, Settings()) as client:  # By now they are stored in the present format.
        assert client.get("/api/results.jsonl").text == first
    records = list(map(json.loads, first.splitlines()))
    with (released / "corrections.tsv").open() as file:
        for row in csv.DictReader(file, delimiter="\t"):
            x, y = np.array(row["box"].split(), int).reshape(2, 2).mean(axis=0)
            there = [
                (record["text"], record["status"])
                for record in records
                if Path(record["file"]).name == row["file"]
                and record["box"][0] < x < record["box"][2]
                and record["box"][1] < y < record["box"][3]
            ]
            assert there == [(row["corrected"], "ok")]
            assert sum(row["corrected"] in record["text"] for record in records) == 1


def test_one_queue_spans_all_pages_and_a_bad_file_costs_only_itself(scans):
    Image.new("L", (600, 400), 200).save(scans / "b.pdf")
    (scans / "c.jpg").write_bytes(b"not a picture")
    with served(scans) as client:
        a, b, c = settled(client)["pages"]
        assert (b["name"], c["name"]) == ("b.pdf, page 1", "c.jpg")
        assert "not a whole PNG" in c["error"]
        queue = [
            (cell["page"], cell["record"]["text"])
            for cell in client.get("/api/queue").json()["cells"]
        ]
        assert queue == [(a["id"], "3"), (a["id"], "7"), (b["id"], "3"), (b["id"], "7")]
        assert client.put(f"{page_of(client, 2)}/boxes/{SEVEN}", json={"text": "1"}).is_error
        assert "error: " in client.get("/api/results.csv").text


def test_corrections_survive_a_restart_and_a_new_name_and_reach_every_result(scans):
    with served(scans) as client:
        client.put(f"{page_of(client)}/boxes/{SEVEN}", json={"text": " 71 "})
        client.put(f"{page_of(client)}/boxes/{THREE}", json={"text": "=1+1"})
    (scans / "a.png").rename(scans / "renamed.png")
    with served(scans) as client:
        assert table_of(client) == [["12", "71", ""], ["'=1+1", "6", "4.5"]]
        workbook = client.get("/api/results.xlsx", params={"columns": "a,b,c"})
        sheet = openpyxl.load_workbook(io.BytesIO(workbook.content))["Readings"]
        places = {cell.value: cell for row in sheet for cell in row}
        assert (places[71].column, places["=1+1"].data_type) == (places["b"].column, "s")
        assert [picture.text for picture in read_labels(Folder(scans).corrections)] == ["71"]
        client.delete(f"{page_of(client)}/boxes/{SEVEN}")
        assert table_of(client)[0] == ["12", "7?", ""]


def test_a_start_forgets_the_readings_of_other_settings_and_of_files_that_are_gone(scans):
    def pages_kept(**options):
        with served(scans, GridSettings(**options)):
            pass
        with closing(sqlite3.connect(Folder(scans).own / ".readings.journal")) as journal:
            return len(journal.execute("SELECT key FROM pages").fetchall())

    (scans / "b.png").write_bytes(png(200))
    assert [pages_kept(), pages_kept(threshold=0.5)] == [2, 2]
    (scans / "b.png").unlink()
    assert pages_kept(threshold=0.5) == 1
    assert pages_kept(form=Form((FormField("only"),))) == 1  # No page has such a table.


def test_a_pdf_that_gains_a_page_keeps_the_edits_of_the_others(tmp_path):
    def save(*shades):
        first, *others = (Image.new("L", (288, 192), shade) for shade in shades)
        first.save(tmp_path / "a.pdf", save_all=True, append_images=others)

    save(100, 150)
    with served(tmp_path) as client:
        client.put(f"{page_of(client)}/counted?is_counted=false")
        client.put(f"{page_of(client, 1)}/boxes/{SEVEN}", json={"text": "71"})
    (tmp_path / "a.pdf").rename(tmp_path / "b.pdf")
    with served(tmp_path):
        save(200, 100, 150)
        (tmp_path / "a.pdf").replace(tmp_path / "b.pdf")
    for _ in range(2):
        with served(tmp_path) as client:
            assert [row[1] for row in table_of(client)] == ["7?", "6", "71", "6"]
            assert not any(page["carried"] for page in settled(client)["pages"])


def test_damaged_choices_are_told(scans):
    (scans / ".numerink").mkdir()
    (scans / ".numerink" / "choices.json").write_text('{"form": "fo')
    with served(scans) as client:
        assert "choose it again" in settled(client)["notices"][0]


def test_the_page_can_keep_every_rule_of_a_form():
    kept = {field.name for field in dataclasses.fields(DrawnField)} | {"range", "decimal_mark"}
    assert {field.name for field in dataclasses.fields(FormField)} <= kept


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every name is Unicode")
def test_a_name_that_is_not_unicode_costs_nothing(scans):
    (scans / "a.png").rename(scans / os.fsdecode(b"caf\xe9.png"))
    with served(scans) as client:
        assert client.get("/api/queue").json()["total"] == 2
        assert client.put(f"{page_of(client)}/boxes/{SEVEN}", json={"text": "71"}).is_success
        assert table_of(client)[0] == ["12", "71", ""]


def test_a_second_server_is_kept_out(scans):
    with served(scans), pytest.raises(InputError, match="another `numerink serve`"), served(scans):
        pass


@pytest.mark.parametrize("is_better", [True, False])
def test_teaching_rereads_only_what_is_unchecked(scans, monkeypatch, is_better):
    class Teaching:
        def __init__(self, reader, examples):
            self.result = lambda: Taught(reader, len(examples), 0.5, 0.75, is_better, 0.1)

        def run(self):
            yield SimpleNamespace(steps_taken=1, steps_planned=1)

    monkeypatch.setattr(work, "Teaching", Teaching)
    with served(scans) as client:
        page = page_of(client)
        client.put(f"{page}/boxes/{SEVEN}", json={"text": "71"})
        assert "check at least 20" in client.post("/api/teach").json()["error"]
        for n in range(19):
            client.put(f"{page}/boxes/{30 * n}-340-{30 * n + 25}-370", json={"text": str(n)})
        assert client.post("/api/teach").status_code == 202
        state = settled(client)
        assert (state["lesson"]["held_out"], state["is_taught"]) == (20, is_better)
        expected = [["13", "71", ""], ["8", "6", "4.5"]], [["12", "71", ""], ["3?", "6", "4.5"]]
        assert table_of(client) == expected[not is_better]


def test_a_job_that_fails_is_told_and_the_next_one_runs(scans, monkeypatch):
    with served(scans) as client:
        with monkeypatch.context() as patch:
            patch.setattr(work, "read_stack", lambda *_, **__: 1 / 0)
            upload(client, "b.png", png(200))
        assert "ZeroDivisionError" in settled(client)["problem"]
        upload(client, "c.png", png(100))
        assert (settled(client)["problem"], len(settled(client)["pages"])) == (None, 3)
        assert "b.png: reading broke off" in client.get("/api/results.csv").text


def test_a_file_that_is_renamed_during_reading_costs_no_page(scans, monkeypatch):
    for shade, name in enumerate("bcd"):
        (scans / f"{name}.png").write_bytes(png(shade))
    read = GridReader.read

    def renaming(*arguments):
        if (scans / "b.png").exists():
            (scans / "b.png").rename(scans / "z.png")
        return read(*arguments)

    monkeypatch.setattr(GridReader, "read", renaming)
    with served(scans) as client:
        records = map(json.loads, client.get("/api/results.jsonl").text.splitlines())
        assert [Path(one["file"]).stem for one in records if one["text"] == "12"] == [*"acdz"]


def test_a_mended_page_is_not_read_at_every_start(scans, monkeypatch):
    with served(scans) as client:
        client.put(f"{page_of(client)}/mends", json={"crop": [10, 10, 590, 390]})
        box = "-".join(map(str, client.get(page_of(client)).json()["records"][4]["box"]))
        before = client.put(f"{page_of(client)}/boxes/{box}", json={"text": "71"}).json()
        assert before["mends"]["crop"] and before["records"][4]["text"] == "71"
    with served(scans):
        pass
    monkeypatch.setattr(Mender, "read", lambda *_: 1 / 0)
    with served(scans) as client:
        assert client.get(page_of(client)).json() == before


@pytest.mark.parametrize(
    ("mends", "cause"),
    [
        ({"turn": 45}, "give 0, 90"),
        ({"crop": [50, 50, 10, 10]}, "too small"),
        ({"grids": [[[[0, 0], [9, 0]]]]}, "two or more"),
        ({"grids": [[[[0, 0], [90, 0]], [[0, 90]]]]}, "equal rows"),
        ({"grids": [[[[0, 90], [90, 90]], [[0, 0], [90, 0]]]]}, "cross"),
    ],
)
def test_a_bad_mend_is_explained(unchanging, mends, cause):
    assert cause in unchanging.put(f"{page_of(unchanging)}/mends", json=mends).json()["error"]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([{"name": "a"}, {"name": "a "}], "repeated"),
        ([{"name": "a", "least": 5, "most": 1}], "swap the two"),
        ([{"name": "a", "pattern": "("}], "a.pattern "),
        ([{"name": "a", "sum": ["b"]}, {"name": "b", "sum": ["a"]}], "its own total"),
    ],
)
def test_a_bad_form_is_explained_and_not_saved(unchanging, fields, cause):
    assert cause in unchanging.put("/api/form", json={"fields": fields}).json()["error"]


def test_a_form_keeps_its_rules_and_replaces_only_one_that_the_page_wrote(scans):
    (scans / "form.toml").write_text("[fields.mine]")
    rules = {"least": 0.5, "step": 0.5, "pattern": "\\d'\"", "one_of": ["07"], "unique": True}
    fields = [{"name": 'Zoë "A"', **rules}, {"name": "b", "total": True}]
    fields.append({"name": "c", "sum": ["b"], "most": 9})
    with served(scans) as client:
        for _ in range(2):
            assert client.put("/api/form", json={"fields": fields}).json()["name"] == "form-2.toml"
        for given, kept in zip(fields, client.get("/api/form").json()["fields"], strict=True):
            assert given == {key: value for key, value in kept.items() if value}
    assert (scans / "form.toml").read_text() == "[fields.mine]"
    (scans / "form-2.toml").unlink()
    with served(scans) as client:
        assert "without their form" in settled(client)["notices"][0]


def test_an_upload_gets_a_plain_name_in_the_folder_and_replaces_nothing(scans):
    names = {
        "a.png": "a (2).png", "../up.png": "up.png", "C:\\b\\Zoë.png": "Zoë.png",
        ".hidden.png": "_hidden.png", "<b>.png": "_b_.png", "con.png": "_con.png",
        "é" * 300 + ".png": "é" * 100 + ".png",
    }  # fmt: skip
    with served(scans) as client:
        for name, saved in [*names.items(), ("a.png", "a (2).png")]:
            assert upload(client, name, png(200)).json() == {"name": saved}
        assert len(settled(client)["pages"]) == 1 + len(names)
    assert {path.name for path in scans.iterdir()} == {".numerink", "a.png", *names.values()}
    assert (scans / "a.png").read_bytes() == png()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("e.png", b"", "empty"),
        ("t.png", b"some text", "not a whole PNG"),
        ("cut.png", png()[:200], "cut short"),
        ("cut.pdf", b"%PDF-1.4 and no more", "cut short"),
        ("page.html", png(), "end it in .jpg"),
    ],
    ids=["empty", "text", "cut picture", "cut PDF", "no ending"],
)
def test_a_bad_upload_is_explained(unchanging, name, content, cause):
    response = upload(unchanging, name, content)
    assert response.status_code == 400
    assert response.json()["error"].startswith(f"{name}: ")
    assert cause in response.json()["error"]


@pytest.mark.parametrize(
    ("box", "body"),
    [
        ("1-2-3", {"text": "1"}),
        ("50-50-10-10", {"text": "1"}),
        ("900-900-950-950", {"text": "1"}),
        (SEVEN, {}),
        (SEVEN, {"text": "1\0"}),
        (SEVEN, {"text": "1" * 201}),
    ],
)
def test_a_bad_correction_is_refused(unchanging, box, body):
    response = unchanging.put(f"{page_of(unchanging)}/boxes/{box}", json=body)
    assert (response.status_code, list(response.json())) == (400, ["error"])


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(unchanging, headers):
    assert unchanging.get("/api/state", headers=headers).status_code == 403
    sent = unchanging.post("/api/files?name=b.png", content=png(), headers=headers)
    assert sent.status_code == 403


def test_every_route_is_in_the_manual(unchanging, examples):
    manual = (examples.parent / "docs" / "browser.md").read_text(encoding="utf-8")
    for path, methods in unchanging.get("/api/openapi.json").json()["paths"].items():
        for method in methods:
            named = path.format(id="ID", box="BOX", ending="xlsx", name="TASK")
            assert f"`{method.upper()} {named}" in manual


def test_a_link_may_open_the_page_but_no_site_may_frame_it(unchanging):
    response = unchanging.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert response.is_success
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Content-Length": str(LARGEST_UPLOAD + 1)}, 413), ({"Transfer-Encoding": "chunked"}, 411)],
)
def test_too_much_is_refused_before_it_is_sent(unchanging, headers, status):
    connection = HTTPConnection(unchanging.base_url.host, unchanging.base_url.port, timeout=60)
    connection.request("POST", "/api/files?name=b.png", headers=headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_form_is_saved_on_the_picture_of_a_page(scans):
    field = {"name": "roll", "box": [30, 20, 80, 120]}
    with served(scans) as client:
        first, second = (client.post(f"{page_of(client)}/form", json=[field]).json() for _ in "12")
    assert first["form"] != second["form"]
    form = load_form(first["form"])
    with Image.open(form.page) as page:
        assert (page.size, form.fields[0].box) == ((600, 400), (30, 20, 80, 120))
    assert list(Folder(scans).stamps()) == [str(scans / "a.png")]
