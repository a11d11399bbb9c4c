"""Using the Read view as a person does."""

import csv
import io
import json

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def cell(page, row, column):
    return page.locator("#tables").get_by_label(f"row {row}, column {column}", exact=True)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def on_screen(page, x, y):
    """Return where a pixel of the picture is shown."""
    script = """([x, y]) => {
        const picture = document.querySelector("#viewport image");
        const point = new DOMPoint(x, y).matrixTransform(picture.getScreenCTM());
        return [point.x, point.y];
    }"""
    return page.evaluate(script, [float(x), float(y)])


def click_on(page, x, y):
    page.mouse.click(*on_screen(page, x, y))


def drag_over(page, left, top, right, bottom):
    page.mouse.move(*on_screen(page, left, top))
    page.mouse.down()
    page.mouse.move(*on_screen(page, right, bottom))
    page.mouse.up()


def download(page, button="CSV"):
    press(page, "Download")
    with page.expect_download() as started:
        press(page, button)
    return started.value.path().read_bytes()


def downloaded_rows(page):
    """Return the rows of the CSV as `12|7?|`, without their places, loose writing and notes."""
    heading, *rows = csv.reader(io.StringIO(download(page).decode("utf-8-sig")))
    apart = "file", "page", "table", "row", "other", "note"
    kept = [name.split()[0] not in apart for name in heading]
    return ["|".join(t for t, is_kept in zip(row, kept, strict=True) if is_kept) for row in rows]


def table_rows(page):
    """Return the downloaded rows that hold anything, as lists of their cells without marks."""
    rows = (row.replace("?", "").split("|") for row in downloaded_rows(page))
    return [row for row in rows if any(row)]


def records(client):
    return list(map(json.loads, client.get("/api/results.jsonl").text.splitlines()))
