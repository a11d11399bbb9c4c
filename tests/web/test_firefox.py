"""The main path in Debian's Firefox, which Playwright cannot drive."""

import shutil

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from serving import png, served


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr")):
        pytest.skip("firefox-esr is not on PATH")
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    log = str(tmp_path / "firefox.log")
    driver = Marionette(bin=program, headless=True, prefs=prefs, gecko_log=log, port=0)
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.set_window_rect(width=1280, height=860)
        yield driver
    finally:
        driver.cleanup()


def test_upload_correct_drag_download(firefox, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def until(holds):
        Wait(firefox, timeout=60).until(lambda _: holds())

    def type_in(text):
        firefox.actions.sequence("key", "keys").send_keys(text.replace("\n", Keys.ENTER)).perform()

    (tmp_path / "log.png").write_bytes(png())
    with served(tmp_path / "scans") as client:
        firefox.navigate(str(client.base_url))
        until(find("#welcome").is_displayed)
        find("#files").send_keys(str(tmp_path / "log.png"))
        until(lambda: find("#left").text == "2 cells to check" and find("#answer").is_displayed())
        type_in("\n71\n")
        until(lambda: find("#left").text == "Nothing left to check")

        empty = find("#boxes .blank")
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(-20, -10, origin=empty).pointer_down()
        mouse.pointer_move(20, 10, origin=empty).pointer_up().perform()
        type_in("5")
        find("#download").click()
        find("[value=csv]").click()
        result = tmp_path / "scans.csv"
        until(lambda: result.exists() and result.stat().st_size)
    assert ",12,71,5," in result.read_text()
    assert ",3,6,4.5," in result.read_text()
