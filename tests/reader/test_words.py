import os
import subprocess
import sys

import numpy as np
from made_up import cell
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

from numerink.checks import Checks
from numerink.page import Line, Page, Writing
from numerink.reader import cell_words
from numerink.reader.cells import WORDS
from numerink.reader.words import read_words


def printed(*placed, size=(700, 300)):
    """A colour picture with each text centred on its place."""
    picture = Image.new("RGB", size, "white")
    for text, place in placed:
        ImageDraw.Draw(picture).text(place, text, "navy", ImageFont.load_default(26), anchor="mm")
    return np.asarray(picture)


def test_each_frame_gives_its_words_whichever_way_it_lies():
    picture = printed(("Total weight", (150, 60)), ("No", (150, 160)))
    upright = read_words(picture, [(150, 60, 180, 38, 0), (150, 160, 50, 38, 0)])
    (turned,) = read_words(np.rot90(picture, -1).copy(), [(240, 150, 180, 38, np.pi / 2)])
    assert [text for text, _ in [*upright, turned]] == ["Total weight", "No", "Total weight"]
    assert read_words(picture, []) == []


def test_a_cell_is_read_line_by_line_and_numbers_are_not_shown(monkeypatch):
    picture = printed(("Dry", (100, 60)), ("weight", (175, 60)), ("in grams....", (140, 100)))
    frames = (100, 60, 60, 38, 0), (175, 60, 96, 38, 0), (140, 100, 170, 38, 0)
    heading = replace(cell(""), writings=tuple(Writing(f, WORDS, True) for f in frames))
    numbers = cell("12"), cell({"12": 0.5, "?": 0.4}), cell({"12": 0.6, "17": 0.4}, is_printed=True)
    page, shown = Checks().checked(Page("", 1, (Line((heading, *numbers)),))), []
    monkeypatch.setattr(cell_words, "read_words", lambda p, f: shown.extend(f) or read_words(p, f))
    first, *others = cell_words.with_words(page, picture).cells
    assert (first.words.text, len(shown)) == ("Dry weight in grams", 2)
    assert not any(other.words for other in others)


def test_reading_words_opens_no_socket_and_turns_telemetry_off_in_time():
    script = """
import os, sys, numpy
def hear(event, details):
    if event in ("socket.connect", "socket.getaddrinfo"):
        os._exit(3)
    if event == "import" and details[0] == "onnxruntime":
        if not os.environ.get("ORT_DISABLE_TELEMETRY"):
            os._exit(4)
sys.addaudithook(hear)
from numerink.checks import Checks
from numerink.page import Line, Page, Writing
from numerink.reader import cell_words
from numerink.reader.cells import WORDS
from numerink.reader.words import read_words
read_words(numpy.zeros((50, 90, 3), numpy.uint8), [(45, 25, 80, 40, 0)])
"""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    run = subprocess.run([sys.executable, "-c", script], env=plain, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
