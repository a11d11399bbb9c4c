"""Checking cells in real Chromium, with a stand-in reader."""

import io
import threading

import openpyxl
import pytest
from made_up import page_of
from playwright.sync_api import expect
from reviewing import cell, click_on, download, downloaded_rows, drag_over, press, records, saved
from serving import GridReader, GridSettings, png, served

from numerink.forms.form import Form, FormField
from numerink.web import work


@pytest.fixture
def scans(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    return tmp_path


def opened(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#answer")).to_be_focused()
    expect(cell(page, 2, 1)).to_be_attached()


def numbers(page):
    """Return the downloaded rows of the stand-in's table that hold numbers."""
    return [row for row in downloaded_rows(page) if any(map(str.isdigit, row))]


def choose(page, name, content):
    page.set_input_files("#files", {"name": name, "mimeType": "image/png", "buffer": content})


def test_upload_correct_restart_download(page, tmp_path):
    with served(tmp_path) as client:
        page.goto(str(client.base_url))
        expect(page.locator("#welcome")).to_be_visible()
        choose(page, "log.png", png())
        expect(page.locator("#left")).to_have_text("2 cells to check")
        expect(page.locator("#answer")).to_be_focused()
        page.keyboard.type("\n71\n")  # Without a pause.
        expect(page.locator("#left")).to_have_text("Nothing left to check")
        saved(page)
        choose(page, "<img src=x>.png", b"no picture")
        expect(page.locator("#notices")).to_contain_text("<img src=x>.png: this is not a whole")

    cell(page, 3, 2).fill("66")
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_have_text("Not saved yet")
    expect(page.locator("#left")).not_to_have_text("Nothing left to check")

    (tmp_path / "more.png").write_bytes(png(200))
    with served(tmp_path, port=client.base_url.port):
        saved(page)
        expect(page.locator("#left")).to_have_text("2 cells to check")
        page.reload()
        expect(page.locator("#where")).to_contain_text("more.png")
        sheet = openpyxl.load_workbook(io.BytesIO(download(page, "Excel workbook")))["Readings"]
        rows = [row[4:7] for row in sheet.values if str(row[0]).endswith("log.png")]
        assert [row for row in rows if row[0] in (12, 3)] == [(12, 71, None), (3, 66, 4.5)]


def test_a_change_waits_until_a_restarted_server_has_read_its_page(page, scans, monkeypatch):
    with served(scans) as client:
        opened(page, client)
    page.keyboard.type("38\n")
    expect(page.locator("#saved")).to_have_text("Not saved yet")

    gate, read = threading.Event(), work.read_stack
    monkeypatch.setattr(work, "read_stack", lambda *a, **k: gate.wait(60) and read(*a, **k))
    with served(scans, port=client.base_url.port, waits=False):
        page.wait_for_event("response", lambda response: response.url.endswith("/changes"))
        gate.set()
        saved(page)
        assert numbers(page) == ["12|7?|", "38|6|4.5"]


def test_enter_in_the_table_accepts_doubtful_words_as_words(page, scans, monkeypatch):
    table = page_of(["12", {"?": 0.55, "7": 0.45}], ["5", "6"])
    monkeypatch.setattr(GridReader, "read", lambda *_: table)
    with served(scans) as client:
        opened(page, client)
        expect(cell(page, 1, 2)).to_have_class("review")
        cell(page, 1, 2).press("Enter")
        saved(page)
        assert records(client)[1]["status"] == "other"


def test_skip_edit_add_remove_and_undo(page, scans):
    with served(scans) as client:
        opened(page, client)
        answer = page.locator("#answer")
        expect(answer).to_have_value("3")
        page.keyboard.press("ArrowDown")
        expect(answer).to_have_value("7")
        page.keyboard.press("Alt+Delete")
        expect(cell(page, 2, 2)).to_have_class("removed")
        page.keyboard.press("Control+z")
        expect(cell(page, 2, 2)).to_have_class("review")
        expect(answer).to_have_value("7")

        cell(page, 2, 3).click()
        page.keyboard.type("5\n9\n")
        expect(cell(page, 3, 3)).to_have_class("checked")

        # Round a missed number, and then round one in a cell and one in a line that were misread.
        drags = {
            "31": (300, 242, 380, 278),
            "13": (115, 85, 185, 115),
            "2025": (105, 244, 195, 277),
        }
        offers = "to add it", "in place of 12", "in place of 2024"
        for (text, box), offer in zip(drags.items(), offers, strict=True):
            drag_over(page, *box)
            expect(page.locator("#why")).to_contain_text(offer)
            page.keyboard.type(f"{text}\n")
            saved(page)
        assert numbers(page)[:2] == ["13|7?|5", "3?|6|9"]
        assert client.get("/api/results.txt").text.splitlines()[-1] == "2025 31"


def test_the_queue_keeps_to_a_column_and_a_page_and_a_slip_comes_back(page, scans):
    (scans / "b.png").write_bytes(png(200))
    with served(scans, GridSettings(pattern="12|[^1]+")) as client:
        opened(page, client)
        where, seen = page.locator("#where"), []
        for text in "11", "", "", "":
            seen.append(where.text_content())
            page.keyboard.type(f"{text}\n")
            saved(page)
        places = "row 3, column 1", "row 2, column 2"
        assert seen == [f"{name}.png · {place}" for name in "ab" for place in places]
        expect(page.locator("#why")).to_have_text("This does not fit 12|[^1]+. Accept to keep it.")
        page.keyboard.press("ArrowUp")
        expect(where).to_have_text(seen[-1])
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator("#left")).to_have_text("Nothing left to check")
        assert numbers(page) == ["12|7|", "11|6|4.5", "12|7|", "3|6|4.5"]


def test_what_is_typed_without_enter_is_kept_and_an_edit_stays_in_view(page, scans):
    with served(scans) as client:
        opened(page, client)
        page.keyboard.type("38")
        click_on(page, 250, 140)
        page.keyboard.type("66\n")
        saved(page)
        expect(page.locator("#where")).to_have_text("a.png · row 3, column 2")
        size = cell(page, 2, 1).bounding_box()
        cell(page, 2, 1).click(position={"x": size["width"] - 16, "y": 14})  # On its digits.
        page.keyboard.type("15")
        assert numbers(page) == ["15|7?|", "38|66|4.5"]


def test_a_stale_tab_and_a_refused_save_change_nothing_and_say_so(page, scans):
    with served(scans) as client:
        opened(page, client)
        state = client.get("/api/state").json()
        page.route("**/api/state", lambda route: route.fulfill(json=state))  # It hears no news.
        client.put(
            f"/api/pages/{state['pages'][0]['id']}/boxes/100-120-200-160", json={"text": "38"}
        )
        page.keyboard.press("Enter")
        expect(page.locator("#notices")).to_contain_text("“3” was not saved: it has been made “38”")
        expect(page.locator("#saved")).to_have_text("Not saved")
        expect(page.locator("#answer")).to_have_value("38")
        assert numbers(page) == ["12|7?|", "38|6|4.5"]


def test_new_files_take_their_place_in_order_but_not_that_of_the_cell_in_view(page, scans):
    with served(scans) as client:
        opened(page, client)
        (scans / "0.png").write_bytes(png(100))
        choose(page, "1.png", png(200))
        expect(page.locator("#left")).to_have_text("6 cells to check")
        expect(page.locator("#pages option")).to_contain_text(["0.png", "1.png", "a.png"])
        page.keyboard.type("38\n")
        assert numbers(page)[1::2] == ["3?|6|4.5", "3?|6|4.5", "38|6|4.5"]


def test_one_key_accepts_many_crops(page, scans):
    (scans / "b.png").write_bytes(png(200))
    with served(scans) as client:
        opened(page, client)
        for mode, count in ("Many at once", 4), ("Spot-check", 8):
            press(page, mode)
            expect(page.locator("#lot img")).to_have_count(count)
            page.wait_for_function("() => [...document.images].every((image) => image.complete)")
            page.locator("#lot input").first.click()
            page.keyboard.type("9\n\n")
            expect(page.locator("#lot")).to_have_text("There are no more of these.")
        assert numbers(page) == ["9|7|", "9|6|4.5", "12|7|", "3|6|4.5"]
        page.keyboard.press("Control+z")
        expect(page.locator("#lot img")).to_have_count(7)


def test_a_screenful_leaves_out_the_clear_parts_of_a_sum_at_first(page, scans, monkeypatch):
    row = page_of(["2", {"3": 0.5}, "9"], fields="abc")
    monkeypatch.setattr(GridReader, "read", lambda *_: row)
    fields = FormField("a"), FormField("b"), FormField("c", sum=("a", "b"))
    with served(scans, GridSettings(form=Form(fields))) as client:
        page.goto(str(client.base_url))
        press(page, "Many at once")
        for count, first in (2, "3"), (1, "2"):
            expect(page.locator("#lot input")).to_have_count(count)
            expect(page.locator("#lot input").first).to_have_value(first)
            page.wait_for_function("() => [...document.images].every((image) => image.complete)")
            page.keyboard.press("Enter")
        assert numbers(page) == ["2|3|9"]


def test_dismiss_a_column_a_region_and_a_table_and_remove_a_page(page, scans):
    (scans / "b.png").write_bytes(png(200))
    with served(scans) as client:
        opened(page, client)
        press(page, "Dismiss column 1")
        press(page, "Dismiss")
        drag_over(page, 290, 110, 420, 170)
        press(page, "Next page")
        expect(page.locator("#where")).to_contain_text("b.png")
        expect(cell(page, 2, 1)).to_have_value("12")
        press(page, "Remove page")
        expect(page.locator("#news")).to_contain_text("left out of the results")
    with served(scans) as client:
        opened(page, client)
        assert numbers(page) == ["|7?|", "|6|"]
        press(page, "Dismiss table 1")
        press(page, "Next page")
        press(page, "Bring it back")
        saved(page)
        assert numbers(page) == ["12|7?|", "3?|6|4.5"]
        for _ in range(2):
            press(page, "Undo Ctrl Z")
        expect(cell(page, 3, 2)).to_have_class("ok")
        expect(page.locator("#left")).to_have_text("1 cell to check")
        assert numbers(page) == ["|7?|", "|6|"]
    assert (scans / "b.png").read_bytes() == png(200)


def test_a_copy_is_named_and_counted_once_unless_told_otherwise(page, scans):
    (scans / "a (1).png").write_bytes(png())
    with served(scans) as client:
        opened(page, client)
        expect(page.locator("#notices")).to_contain_text("copy of another page: a (1).png")
        assert numbers(page) == ["12|7?|", "3?|6|4.5"]
        press(page, "Previous page")
        press(page, "Count it too")
        saved(page)
        assert len(numbers(page)) == 4
        press(page, "Remove page")
        expect(page.locator("#news")).to_contain_text("This is a copy of a.png, so it is left out.")
        assert numbers(page) == ["12|7?|", "3?|6|4.5"]


def test_columns_get_names_and_rules_that_hold_after_a_restart(page, scans):
    with served(scans) as client:
        opened(page, client)
        press(page, "Form")
        press(page, "Name the columns of this page's table")
        page.keyboard.type("plot\ntrees\nrain")
        page.get_by_label("to", exact=True).last.fill("4")
        page.reload()
        press(page, "Use this form")
        expect(page.locator("#left")).to_have_text("3 cells to check")
    with served(scans) as client:
        page.goto(str(client.base_url))
        press(page, "Form in use")
        expect(page.locator("#form-in-use")).to_contain_text("form.toml, which has 3 fields")
        press(page, "Cancel")
        content = download(page).decode()
        assert "plot,trees,rain" in content
        assert "3?,6,4.5?" in content


def test_a_table_that_lacks_a_column_of_its_form_shows_its_lines(page, scans):
    with served(scans) as client:
        client.put("/api/form", json={"fields": [{"name": name} for name in "abcd"]})
        page.goto(str(client.base_url))
        press(page, "Mend its lines")
        expect(page.locator("#lines .column")).to_have_count(4)


def test_a_damaged_taught_reader_is_passed_over_with_a_word(page, scans):
    (scans / ".numerink").mkdir()
    (scans / ".numerink" / "taught.safetensors").write_bytes(b"\0" * 99)
    with served(scans) as client:
        opened(page, client)
        expect(page.locator("#notices")).to_contain_text("damaged, so the shipped one reads")


def test_on_a_phone_the_answer_undo_and_errors_stay_on_screen(page, scans):
    page.set_viewport_size({"width": 360, "height": 640})
    with served(scans) as client:
        opened(page, client)
        cell(page, 3, 3).tap()
        choose(page, "b.png", b"no picture")
        for part in "#answer", "#undo", "#notices":
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        expect(cell(page, 3, 3)).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") == 360
