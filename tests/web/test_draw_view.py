"""The Draw view in real Chromium."""

import pytest
from dragging import drag
from playwright.sync_api import expect
from serving import png, served

SEVEN = (0.25, 0.25), (0.72, 0.24), (0.45, 0.85)


def test_draw_with_a_mouse_and_on_a_phone_with_a_finger(page, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    with served(tmp_path) as client:
        page.goto(f"{client.base_url}/#draw")
        expect(page.locator("#shape")).to_have_text("Inside a 784-16-16-10 network")
        drag(page, "#pad canvas", *SEVEN)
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


@pytest.mark.parametrize(
    ("start", "drawn"), [((0.5, -0.02), "1"), ((0.3, -0.08), "1"), ((0.3, -0.28), "")]
)
def test_a_stroke_from_above_the_pad_does_not_jam_it(page, tmp_path, start, drawn):
    """From the card's margin, from its heading, and from the page's header."""
    with served(tmp_path) as client:
        page.goto(f"{client.base_url}/#draw")
        expect(page.locator("#belief")).to_contain_text("Use a mouse")
        drag(page, "#pad canvas", *((start[0], start[1] + down / 8) for down in range(8)))
        expect(page.locator("#label")).to_have_text(drawn)
        page.keyboard.press("Escape")
        expect(page.locator("#label")).to_be_empty()
        drag(page, "#pad canvas", (0.25, 0.25), (0.3, 0.25), (0.4, 0.25), *SEVEN[1:])
        expect(page.locator("#label")).to_have_text("7")


@pytest.mark.parametrize("one", [0.12, 0.33], ids=["far", "near"])
def test_two_digits_get_no_answer(page, tmp_path, one):
    with served(tmp_path) as client:
        page.goto(f"{client.base_url}/#draw")
        expect(page.locator("#belief")).to_contain_text("Use a mouse")
        drag(page, "#pad canvas", (0.5, 0.3), (0.88, 0.3), (0.68, 0.75))
        expect(page.locator("#label")).to_have_text("7")
        drag(page, "#pad canvas", (one, 0.3), (one, 0.75))
        expect(page.locator("#verdict")).to_have_text("?This looks like more than one digit.")
        page.get_by_role("button", name="Clear").click()
        expect(page.locator("#label")).to_be_empty()
