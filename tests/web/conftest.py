import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on PATH")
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
