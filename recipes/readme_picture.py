"""Draw the README's picture: the example page with its boxes, beside what `read` prints for it."""

import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import numerink
from numerink.files.results.gathering import gathered
from numerink.files.results.overlay import draw_overlay
from numerink.synth import built_in

ROOT = Path(__file__).parent.parent
PAGE = "examples/logbook.jpg"

if __name__ == "__main__":
    command = [sys.executable, "-m", "numerink", "read", PAGE]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
    page = draw_overlay(Image.open(ROOT / PAGE), *gathered(numerink.read(ROOT / PAGE)))
    picture = Image.new("RGB", (page.width + 660, page.height), "#1d2329")
    picture.paste(page)
    font = ImageFont.truetype(next(f for f in built_in().fonts if f.stem == "DejaVuSansMono"), 25)
    text = f"$ numerink read {PAGE}\n\n{printed}"
    ImageDraw.Draw(picture).text((page.width + 36, 90), text, "#e8edf2", font, spacing=16)
    picture.save(ROOT / "docs" / "pictures" / "read.jpg", quality=85)
