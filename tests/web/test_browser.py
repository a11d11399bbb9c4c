"""The page in real Chromium."""

import io
import os
import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright
from serving import SIZE, GridSettings, png, served

from numerink.forms.form import load_form

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=not is_root
        )


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be asked of another machine."""
    with browser.new_context(viewport={"width": 1280, "height": 760}, has_touch=True) as context:
        page, errors, addresses = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: addresses.append(request.url))
        yield page
    assert not errors
    assert all(url.removeprefix("blob:").startswith("http://127.0.0.1:") for url in addresses)


def choose(page, name, content):
    page.set_input_files("#files", {"name": name, "mimeType": "image/png", "buffer": content})


def drag(page, selector, *points):
    """Through points that are shares of the element's width and height."""
    frame = page.locator(selector).bounding_box()
    for step, (x, y) in enumerate(points):
        page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])
        if step == 0:
            page.mouse.down()
    page.mouse.up()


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


def test_draw_with_a_mouse_and_on_a_phone_with_a_finger(page, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    with served(tmp_path) as client:
        page.goto(f"{client.base_url}/#draw")
        expect(page.locator("#shape")).to_have_text("Inside a 784-16-16-10 network")
        drag(page, "#pad canvas", (0.25, 0.25), (0.72, 0.24), (0.45, 0.85))
        expect(page.locator("#label")).to_have_text("7")
        expect(page.locator("#network .unit")).to_have_count(16 + 16 + 10)
        expect(page.locator("#network path").first).to_be_attached()
        page.keyboard.press("Escape")
        expect(page.locator("#label")).to_be_empty()

        page.set_viewport_size({"width": 360, "height": 740})
        pad, screen = page.locator("#pad canvas").bounding_box(), page.context.new_cdp_session(page)
        for kind, downs in ("Start", [0.15]), ("Move", [0.5]), ("Move", [0.85]), ("End", []):
            x = pad["x"] + pad["width"] / 2
            points = [{"x": x, "y": pad["y"] + down * pad["height"]} for down in downs]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(page.locator("#label")).to_have_text("1")
        for view, part in ("Draw", "#network .pixel"), ("Read", "#tables input"):
            page.get_by_role("link", name=view).click()
            expect(page.locator(part).first).to_be_visible()
            assert page.evaluate("() => document.documentElement.scrollWidth") == 360
