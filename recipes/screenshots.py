"""Take the screenshots in docs/pictures, of composed pages. Needs the dev extra and Chromium."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from numerink.synth import Rng, built_in
from numerink.synth.hands import ScannedHand
from numerink.synth.samples import Ruling, compose_sheet, photograph_sheet
from numerink.synth.writing import set_line
from numerink.vision.ink import cropped

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
MARKS = Path(__file__).parent.parent / "examples" / "marks" / "scans"
LAPTOP = {"width": 1280, "height": 760}
HEADINGS = ["Plot", "Trees", "Yield, kg", "Girth, cm", "Rain, mm"]


def logbook_page(week: int) -> Image.Image:
    rng = Rng(week)
    hand = ScannedHand(built_in(), rng)

    def written(text: str) -> np.ndarray:
        ink = cropped(set_line(text, hand, rng, gap=0.14).ink, 20)
        return 255 - np.pad(ink, round(0.4 * len(ink)))

    def row() -> list[np.ndarray]:
        whole = rng.randint(100, 999), rng.randint(8, 96)
        measured = f"{rng.uniform(20, 400):.1f}", f"{rng.uniform(9, 70):.1f}"
        return [written(str(value)) for value in (*whole, *measured, rng.randint(0, 140))]

    rows = [HEADINGS, *(row() for _ in range(9))]
    title = f"Orchard log, week {week}"
    sheet = compose_sheet(rows, rng, Ruling(), title=title, height=72, widths=[2.5] * 5)
    return Image.fromarray(photograph_sheet(sheet, rng).picture)


@contextmanager
def served(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "numerink", "serve", folder.name, "--port", "0"]
    with subprocess.Popen(command, cwd=folder.parent, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http\S+", line)))
        finally:
            server.terminate()


def draw_a_three(page: Page) -> None:
    pad = page.locator("#pad canvas").bounding_box()
    upper, lower = np.radians(np.linspace(-150, 90, 24)), np.radians(np.linspace(-90, 150, 28))
    xs = np.concatenate([0.48 + 0.17 * np.cos(upper), 0.48 + 0.2 * np.cos(lower)])
    ys = np.concatenate([0.32 + 0.15 * np.sin(upper), 0.65 + 0.18 * np.sin(lower)])
    for step, (x, y) in enumerate(zip(xs, ys, strict=True)):
        page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"])
        if step == 0:
            page.mouse.down()
    page.mouse.up()
    expect(page.locator("#network svg[aria-busy]")).to_have_count(0)


def learn_xor(page: Page) -> None:
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#train .loss")).to_contain_text("Training: 0.000")
    page.get_by_role("button", name="Pause").click()


def shoot(page: Page, name: str) -> None:
    page.wait_for_timeout(1000)  # For pictures to arrive.
    page.screenshot(path=PICTURES / name, **{"quality": 88} if name.endswith(".jpg") else {})


def draft_a_form(page: Page) -> None:
    expect(page.locator("#activity")).to_be_hidden()
    page.get_by_role("button", name="Form", exact=True).click()
    page.get_by_role("button", name="Draft a form").click()
    expect(page.locator("#fields")).to_be_visible()
    for field in page.locator("#fields li").all()[1:-1]:
        field.get_by_label("from", exact=True).fill("0")
        field.get_by_label("to", exact=True).fill("20")
    page.get_by_text("More rules").last.click()


def main() -> None:
    expect.set_options(timeout=180_000)
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder = Path(temporary, "orchard")
        folder.mkdir()
        for week in range(1, 5):
            logbook_page(week).save(folder / f"week-{week}.jpg", quality=90)
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=not is_root
        )
        with served(shutil.copytree(MARKS, Path(temporary, "marks"))) as address:
            page = browser.new_page(viewport=LAPTOP, device_scale_factor=1.5)
            page.goto(address)
            expect(page.locator("#workspace")).to_be_visible()
            draft_a_form(page)
            shoot(page, "browser-form.jpg")
        with served(folder) as address:
            page = browser.new_page(viewport=LAPTOP, device_scale_factor=1.5)
            page.goto(address)
            expect(page.locator("#workspace")).to_be_visible()
            expect(page.locator("#activity")).to_be_hidden()
            page.locator(".grid:not(.loose)").first.wait_for()
            doubtful = page.locator('.grid:not(.loose) .review:not([aria-label^="row 1,"])')
            (doubtful if doubtful.count() else page.get_by_label("row 3, column 3")).first.focus()
            page.locator("#answer").focus()
            shoot(page, "browser-read.jpg")
            page.get_by_role("button", name="Lines").click()
            shoot(page, "browser-lines.jpg")
            page.get_by_role("link", name="Draw").click()
            draw_a_three(page)
            shoot(page, "browser-draw.png")
            page.get_by_role("link", name="Train").click()
            learn_xor(page)
            shoot(page, "browser-train.png")


if __name__ == "__main__":
    main()
