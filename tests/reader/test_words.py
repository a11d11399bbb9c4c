import os
import subprocess
import sys
from importlib.metadata import distribution

import numpy as np
import pytest
from made_up import cell
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont

import numerink
from numerink.checks import Checks
from numerink.page import Candidate, Line, Page, Writing
from numerink.reader import cell_words
from numerink.reader.words import MODEL, read_words
from numerink.reader.writings import WORDS
from numerink.synth.materials import built_in, sized_font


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
    assert [text for text, *_ in [*upright, turned]] == ["Total weight", "No", "Total weight"]
    assert read_words(picture, []) == []


def test_a_cell_is_read_line_by_line_and_numbers_are_not_shown():
    picture = printed(("Dry", (100, 60)), ("weight", (175, 60)), ("in grams....", (140, 100)))
    frames = (100, 60, 60, 38, 0), (175, 60, 96, 38, 0), (140, 100, 170, 38, 0)
    heading = replace(cell(""), writings=tuple(Writing(f, WORDS, True) for f in frames))
    numbers = cell("12"), cell({"12": 0.5, "?": 0.4}), cell({"12": 0.6, "17": 0.4}, is_printed=True)
    page, shown = Checks().checked(Page("", 1, (Line((heading, *numbers)),))), []
    page = cell_words.with_words(page, picture, lambda p, f: shown.extend(f) or read_words(p, f))
    first, *others = page.cells
    assert (first.words.text, len(shown)) == ("Dry weight in grams", 2)
    assert not any(other.words for other in others)


@pytest.mark.parametrize(
    ("phrases", "are_sure"),
    [
        (["Nguyễn", "Việt", "Thành tiền", "Số lượng", "Phạm Thị", "Tổng", "Hữu"], False),
        (["Température", "Quantité", "Prénom", "Müller", "Weight", "Name"], True),
    ],
)
def test_print_is_only_suggested_in_a_language_whose_letters_get_lost(phrases, are_sure):
    font = sized_font(next(f for f in built_in().fonts if f.name == "DejaVuSans.ttf"), 18)
    picture = Image.new("RGB", (500, 600), "white")
    for row, phrase in enumerate(phrases):
        ImageDraw.Draw(picture).text((60, 50 + 70 * row), phrase, "black", font)
    found = [reading for reading in numerink.read(picture) if reading.words]
    assert len(found) >= 5
    assert [reading.words for reading in found if not reading.suggested] == phrases * are_sure


def test_the_model_reads_as_it_does_in_rapidocr():
    from rapidocr import RapidOCR

    picture = printed(("Pellet 1100, mm", (150, 60)))
    (ours,) = read_words(picture, [(150, 60, 240, 48, 0)])
    path = distribution("rapidocr").locate_file(MODEL)
    engine = RapidOCR(params={"Rec.model_path": str(path), "Rec.rec_img_shape": [3, 48, 48]})
    theirs = engine.recognize_txt([picture[36:84, 30:270, ::-1]])
    assert ours.text == theirs.txts[0] == "Pellet 1100, mm"
    assert ours.weakest > 0.9 and ours.confidence >= theirs.scores[0] - 1e-3


def words_in(picture, *writings):
    page = Page("", 1, (Line((replace(cell(""), writings=writings),)),))
    (read,) = cell_words.with_words(Checks().checked(page), picture).cells
    return read.words.text


def test_beside_a_number_only_the_print_is_read():
    picture = printed(("Votes", (100, 60)), ("31", (170, 60)))
    number = Writing((170, 60, 50, 38, 0), (Candidate("31", 1),))
    assert words_in(picture, Writing((100, 60, 80, 38, 0), WORDS, True), number) == "Votes"


def test_lines_that_run_upwards_are_read_in_their_order():
    picture = np.rot90(printed(("Rain", (100, 60)), ("in mm", (100, 100)))).copy()
    second, first = (Writing((x, 600, 90, 38, -np.pi / 2), WORDS, True) for x in (100, 60))
    assert words_in(picture, second, first) == "Rain in mm"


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
from numerink.reader.words import read_words
read_words(numpy.zeros((50, 90, 3), numpy.uint8), [(45, 25, 80, 40, 0)])
"""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    run = subprocess.run([sys.executable, "-c", script], env=plain, capture_output=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")
