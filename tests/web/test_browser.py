"""The page in real Chromium."""

import io

import openpyxl
import pytest
from dragging import drag
from playwright.sync_api import expect
from serving import SIZE, GridSettings, png, served

from numerink.forms.form import load_form


def choose(page, name, content):
    page.set_input_files("#files", {"name": name, "mimeType": "image/png", "buffer": content})


def drag_box(page, left, top, right, bottom):
    drag(
        page,
        "#viewport image",
        (left / SIZE[0], top / SIZE[1]),
        (right / SIZE[0], bottom / SIZE[1]),
    )


def cell(page, row, column):
    return page.get_by_label(f"row {row}, column {column}")


def download(page, button):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    return started.value.path().read_bytes()


def test_upload_correct_restart_download(page, tmp_path):
    with served(tmp_path) as client:
        page.goto(str(client.base_url))
        expect(page.locator("#welcome")).to_be_visible()
        choose(page, "log.png", png())
        expect(page.locator("#left")).to_have_text("2 cells to check")
        expect(page.locator("#answer")).to_be_focused()
        page.keyboard.type("71\n\n")  # Without a pause: the second Enter accepts the next cell.
        expect(page.locator("#left")).to_have_text("Nothing left to check")
        expect(page.locator("#saved")).to_have_text("Saved")

        choose(page, "<img src=x>.png", b"no picture")
        expect(page.locator("#notices")).to_contain_text("<img src=x>.png: this is not a whole")
        expect(cell(page, 2, 2)).to_have_value("71")

    cell(page, 3, 2).fill("66")
    page.keyboard.press("Enter")
    expect(page.locator("#notices")).to_contain_text("“66” was not saved")
    expect(cell(page, 3, 2)).to_have_value("6")

    with served(tmp_path, port=client.base_url.port):
        page.reload()
        expect(cell(page, 2, 2)).to_have_value("71")
        rows = openpyxl.load_workbook(io.BytesIO(download(page, "Excel workbook")))["Readings"]
        assert [[c.value for c in row] for row in rows["E3:G4"]] == [[12, 71, None], [3, 6, 4.5]]
        assert b",12,71,," in download(page, "CSV")


def test_skip_edit_add_remove_undo_and_draw_a_form(page, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    with served(tmp_path) as client:
        page.goto(str(client.base_url))
        answer = page.locator("#answer")
        expect(answer).to_have_value("7")
        page.keyboard.press("ArrowDown")
        expect(answer).to_have_value("3")
        page.keyboard.press("Alt+Delete")
        expect(cell(page, 3, 1)).to_have_class("removed")
        page.keyboard.press("Control+z")
        expect(cell(page, 3, 1)).to_have_class("review")

        cell(page, 2, 3).click()
        page.keyboard.type("5\n9\n")
        expect(cell(page, 3, 3)).to_have_class("checked")

        drag_box(page, 300, 242, 380, 278)
        expect(page.locator("#why")).to_have_text("Accept to add it.")
        page.keyboard.type("31\n")
        expect(page.locator(".loose .checked")).to_have_value("31")
        lines = client.get("/api/results.txt").text.replace(" ", "").splitlines()
        assert lines[1:] == ["|12|7?|5|", "|3?|6|9|", "", "202431"]

        page.get_by_role("button", name="Draw a form").click()
        for name, box in ("roll", (100, 80, 200, 120)), ("total", (300, 120, 400, 160)):
            drag_box(page, *box)
            page.keyboard.type(f"{name}\n")
        page.get_by_role("button", name="Save form").click()
        expect(page.locator("#notices")).to_contain_text("form.toml")
    roll, total = load_form(tmp_path / "form.toml").fields
    assert (roll.name, total.name) == ("roll", "total")
    assert total.box == pytest.approx((300, 120, 400, 160), abs=2)


def test_the_least_sure_comes_next_and_a_slip_comes_back(page, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    (tmp_path / "b.png").write_bytes(png(200))
    with served(tmp_path, GridSettings(pattern="12|[^1]+")) as client:
        # As when the first pages are read between the page's two requests.
        early = client.get("/api/state").json() | {"pages": [], "activity": {"kind": "reading"}}
        page.route("**/api/state", lambda route: route.fulfill(json=early), times=1)
        page.goto(str(client.base_url))
        answer, where = page.locator("#answer"), page.locator("#where")
        expect(where).to_have_text("b.png · row 2, column 2")
        expect(page.locator("#notices")).to_be_empty()

        page.get_by_role("button", name="Previous page").click()
        expect(where).to_have_text("a.png · row 2, column 2")
        answer.fill("11")
        page.keyboard.press("Enter")
        expect(where).to_have_text("b.png · row 2, column 2")
        page.keyboard.press("ArrowUp")
        expect(where).to_have_text("a.png · row 2, column 2")
        expect(answer).to_have_value("11")

        page.keyboard.press("ArrowDown")
        page.keyboard.type("\n\n\n")
        expect(page.locator("#left")).to_have_text("1 cell to check")
        expect(page.locator("#why")).to_have_text("This does not fit 12|[^1]+. Accept to keep it.")
        page.keyboard.press("Enter")
        expect(page.locator("#saved")).to_have_text("Saved")
        assert client.get("/api/queue").json()["total"] == 0
