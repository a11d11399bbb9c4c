"""Putting whole pages right in real Chromium, with the real networks."""

import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from drawing import written
from PIL import Image, ImageEnhance
from playwright.sync_api import expect
from reviewing import cell, click_on, drag_over, press, records, saved, table_rows
from ruling import paper, rule
from serving import served, settled

from numerink.reader.settings import Settings

REAL = Settings(words=False)


@pytest.fixture
def logbook(examples, tmp_path):
    return shutil.copy(examples / "logbook.jpg", tmp_path)


def opened(page, client):
    page.goto(str(client.base_url))
    expect(page.locator("#tables input").first).to_be_attached()


def corner(client, row, column, which=0):
    """Return a corner of a cell, clockwise from its upper left."""
    shown = client.get(f"/api/pages/{settled(client)['pages'][0]['id']}").json()["records"]
    (record,) = (r for r in shown if r["table"] and (r["row"], r["column"]) == (row, column))
    return np.array(record["outline"][which], float)


def middle_of_left_wall(client, row, column):
    return (corner(client, row, column) + corner(client, row, column, 3)) / 2


def shapes_in(rows):
    """Mask the digits, of which a crop that has moved by a pixel may change an unclear one."""
    return [[re.sub(r"\d", "9", text) for text in row[1:3]] for row in rows[1:]]


def test_lines_are_removed_added_and_moved_and_corrections_stay(page, logbook, tmp_path):
    with served(tmp_path, REAL) as client:
        opened(page, client)
        cell(page, 3, 4).fill("7001")
        before = table_rows(page)
        assert before[2][3] == "7001"
        wall = middle_of_left_wall(client, 4, 3)
        wrong = (wall + middle_of_left_wall(client, 4, 2)) / 2

        press(page, "Lines")
        click_on(page, *wall)
        page.keyboard.press("Delete")
        saved(page)
        joined = table_rows(page)
        assert (len(joined[2]), joined[2][2]) == (3, "7001")

        press(page, "Add columns")
        click_on(page, *wrong)
        press(page, "Add columns")
        saved(page)
        assert shapes_in(table_rows(page)) != shapes_in(before)  # The line cuts numbers in two.
        drag_over(page, *wrong, *wall)
        saved(page)
        mended = table_rows(page)
        assert shapes_in(mended) == shapes_in(before)
        assert mended[2][3] == "7001"

        press(page, "Add rows")
        click_on(page, *np.add(middle_of_left_wall(client, 6, 2), [40, 75]))
        saved(page)
    with served(tmp_path, REAL) as client:
        opened(page, client)
        expect(cell(page, 7, 1)).to_be_attached()
        press(page, "Lines")
        press(page, "Reset")
        expect(cell(page, 7, 1)).not_to_be_attached()
        assert table_rows(page) == before


def test_a_page_is_turned_cropped_and_given_a_table(page, examples, tmp_path):
    shutil.copy(examples / "logbook.jpg", tmp_path)
    with served(tmp_path, replace(REAL, turn=270)) as client:
        opened(page, client)
        press(page, "Turn left")
        saved(page)
        cell(page, 2, 3).fill("7001")
        cell(page, 6, 3).fill("7002")
        rows = table_rows(page)
        assert [row[2] for row in rows[1:]] == ["7001", "68", "75", "64", "7002"]
        start, end = corner(client, 2, 3), corner(client, 4, 4, 2)

        press(page, "Crop")
        drag_over(page, *start - 15, *end + 15)
        saved(page)
        assert [row[0] for row in table_rows(page)] == ["7001", "68", "75"]
        press(page, "Undo Ctrl Z")
        saved(page)
        assert table_rows(page) == rows

        press(page, "Lines")
        press(page, "New table")
        drag_over(page, *corner(client, 5, 1), *corner(client, 6, 4, 2))
        saved(page)
    with served(tmp_path, replace(REAL, turn=270)) as client:
        third = [
            (r["table"], r["text"]) for r in records(client) if r["table"] and r["column"] == 3
        ]
        assert third[1:] == [(1, "7001"), (1, "68"), (1, "75"), (2, "64"), (2, "7002")]


@pytest.mark.parametrize("is_same_sheet", [True, False])
def test_an_edited_scan_says_so_and_keeps_what_is_on_the_same_writing(
    page, logbook, tmp_path, is_same_sheet
):
    with served(tmp_path, REAL) as client:
        opened(page, client)
        cell(page, 3, 3).fill("7001")
        press(page, "Lines")
        press(page, "Add rows")
        click_on(page, *np.add(middle_of_left_wall(client, 6, 2), [40, 75]))
        expect(cell(page, 7, 1)).to_be_attached()
        with Image.open(logbook) as picture:
            picture.load()
        if not is_same_sheet:
            other = picture.crop((*corner(client, 4, 3), *corner(client, 4, 3, 2)))
            picture.paste(other, tuple(corner(client, 3, 3).astype(int)))
        edited = ImageEnhance.Brightness(picture).enhance(1.1).rotate(3, Image.Resampling.BICUBIC)
        edited.crop((15, 20, *edited.size)).save(logbook)
        expect(page.locator("#notices")).to_contain_text("Changed since you corrected it")
        expect(page.locator("#news")).to_contain_text(f"{2 * is_same_sheet} of your 2 changes")
        expect(cell(page, 7, 1)).to_be_attached(attached=is_same_sheet)
        assert (table_rows(page)[2][2] == "7001") == is_same_sheet
        press(page, "OK")
        expect(page.locator("#news")).to_be_hidden()


def test_teaching_reads_the_rest_anew_and_its_score_outlasts_a_restart(page, tmp_path, rng):
    """In this hand a 9 is written as a P."""
    texts = [f"{rng.integers(1, 9)}P{rng.integers(1, 9)}" for _ in range(24)]
    sheet = rule(paper(700, 540), 6, 4)
    for n, text in enumerate(texts):
        spot = sheet[84 + 60 * (n // 4) :, 84 + 120 * (n % 4) :][:52, :112]
        spot[:] = written(text, (112, 52), (18, 2), 40)
    Image.fromarray(sheet).save(tmp_path / "a.png")
    meant = [text.replace("P", "9") for text in texts]
    with served(tmp_path, REAL) as client:
        opened(page, client)
        for n, text in enumerate(meant[:20]):
            cell(page, n // 4 + 1, n % 4 + 1).fill(text)
        page.keyboard.press("Enter")
        saved(page)
        before = records(client)
        press(page, "Teach")
        press(page, "Start teaching")
        expect(page.locator("#notices")).to_contain_text("taught reader now reads", timeout=600_000)
    with served(tmp_path, REAL) as client:
        opened(page, client)
        rows = table_rows(page)
        assert [text for row in rows[:5] for text in row] == meant[:20]
        assert (len(rows), records(client)[20:] != before[20:]) == (6, True)
        press(page, "Taught")
        expect(page.locator("#reader")).to_contain_text("on 4 examples set aside")
        expect(page.locator("#reader")).to_contain_text("±")
        press(page, "Stop using it")
        expect(page.locator("#teach")).to_have_text("Teach")
        settled(client)
        assert records(client) == before


def test_a_form_is_drafted_named_ruled_used_and_placed_by_hand(page, examples, tmp_path):
    """The second sheet lies on its side, and the third upside down."""
    scans = shutil.copytree(examples / "marks" / "scans", tmp_path / "scans")
    with served(scans, REAL) as client:
        opened(page, client)
        page.select_option("#pages", index=1)
        press(page, "Form")
        press(page, "Draft a form from these pages")
        names = page.locator("#fields").get_by_label("Name")
        expect(names).to_have_count(5, timeout=600_000)
        # In one step, since the boxes may be drawn afresh at any moment.
        total = page.wait_for_function(
            """() => {
                const last = [...document.querySelectorAll("#field-boxes rect")].at(-1);
                const box = last?.getBoundingClientRect();
                return box?.width && box.toJSON();
            }"""
        ).json_value()
        page.get_by_label("Remove this field").last.click()
        page.mouse.click(total["x"] + total["width"] / 2, total["y"] + total["height"] / 2)
        names.first.focus()
        page.keyboard.type("roll\nq1\nq2\nq3\ntotal")
        page.get_by_text("More rules").last.click()
        for part in "q1", "q2", "q3":
            page.get_by_label(part, exact=True).check()
        dot = page.locator("#field-boxes circle").last
        before = dot.get_attribute("cx")
        dot.drag_to(dot, target_position={"x": 0, "y": 5}, force=True)
        expect(dot).not_to_have_attribute("cx", before)
        page.reload()
        press(page, "Use this form")
        expect(page.locator("#form")).to_have_text("Form in use")
        settled(client)
    with served(scans, REAL) as client:
        opened(page, client)
        marks = ["2043|15|12|18|45", "2057|9|20|14|43", "2068|16|7|13|38"]
        assert list(map("|".join, table_rows(page))) == marks
        assert "which is 36" in records(client)[-1]["reason"]

        page.select_option("#pages", index=0)
        expect(page.locator("#tables").get_by_label("roll")).to_have_value("2043")
        middle = (corner(client, 1, 2) + corner(client, 1, 2, 2)) / 2
        drag_over(page, *middle - [45, 22], *np.add(middle, [45, 22]))
        expect(page.locator("#where")).to_contain_text("q1")
        page.keyboard.type("16\n")
        press(page, "Fields")
        saved(page)
        for column, which in (1, 0), (1, 1), (5, 2), (5, 3):
            click_on(page, *corner(client, 1, column, which))
        expect(page.locator("#lines polyline")).not_to_have_count(0)
        saved(page)
        assert table_rows(page)[0] == ["2043", "16", "12", "18", "45"]
