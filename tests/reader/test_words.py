import os
import subprocess
import sys

import numpy as np
from PIL import Image, ImageDraw, ImageFont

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
