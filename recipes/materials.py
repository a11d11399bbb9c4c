"""What the pages that the shipped networks learn from are made of."""

from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from handwriting import load_set
from strings import bare_ink, cut_digits, is_year, load_crops

from numerink.synth import GlyphSet, Materials, built_in
from numerink.vision.ink import resized

SET_WEIGHTS = {"mnist": 3, "swiss": 3, "european": 3, "buffalo": 2, "bhmsds": 0.7}
CUT_DIGIT_WEIGHTS = {"parish/train": 2.5, "logbook/train": 1}
WORD_SETS = "words/places", "words/months"
# From the Debian packages listed in docs/models.md.
PRINTED_FONTS = [
    "Liberation*.ttf", "Carlito-*.ttf", "OpenSans-Regular.ttf", "OpenSans-Light.ttf",
    "OpenSans-CondBold.ttf", "OCRB.otf", "Nimbus*.otf", "C059-*.otf", "P052-*.otf",
    "URWBookman-*.otf", "URWGothic-*.otf", "Roboto-Regular.ttf", "Roboto-Bold.ttf",
    "RobotoCondensed-Bold.ttf",
]  # fmt: skip
SCRIPT_FONTS = [
    "ComicNeue-Light.otf", "ComicNeue-Italic.otf", "dkg.ttf", "dkgIt.ttf", "Breip.ttf",
    "BecauseWe*.otf", "DancingScript-Regular.otf", "Ecolier-court.ttf", "Humor-Sans.ttf",
    "KaushanScript-Regular.otf", "kiloji.ttf", "KleeOne-Regular.ttf", "Kristi.ttf",
    "Rufscript010.ttf", "setofont.ttf", "Chilanka-Regular.*", "Purisa.ttf", "Purisa-Oblique.ttf",
    "TomsonTalks.ttf", "YuseiMagic-Regular.ttf", "Delphine.ttf", "SteveHand.ttf", "YOzRS_.ttf",
]  # fmt: skip
CHINESE, DEVANAGARI = range(0x4E10, 0x9000), range(0x915, 0x939)
OTHER_SCRIPTS = {
    "wqy-microhei.ttc": CHINESE,
    "ukai.ttc": CHINESE,
    "Lohit-Devanagari.ttf": DEVANAGARI,
}


def load_materials(data: Path, system: Path, cache: Path) -> Materials:
    """Load it all. `system` is where Debian puts its fonts, word lists and photographs."""
    digits, numbers, fonts = [], [], system / "fonts"
    for name, weight in SET_WEIGHTS.items():
        one = load_set(name, data, cache)
        digits.append(GlyphSet.of(one.glyphs, one.labels.tolist(), one.writers.tolist(), weight))
    for name, weight in CUT_DIGIT_WEIGHTS.items():
        inks = _inks(data, name)
        cut = [(*digit, crop.writer) for ink, crop in inks for digit in cut_digits(ink, crop.text)]
        digits.append(GlyphSet.of(*zip(*cut, strict=True), weight))
        # Every year starts with 19, so most are left out.
        numbers.append(
            [
                (ink, crop.text)
                for n, (ink, crop) in enumerate(inks)
                if n % 8 == 0 or not is_year(crop)
            ]
        )
    letters = defaultdict(list)
    for name in "letters", "emnist-letters":
        one = load_set(name, data, cache)
        for glyph, letter in zip(one.glyphs, one.labels.tolist(), strict=True):
            letters[letter].append(glyph)
    words = [[(ink, crop.text) for ink, crop in _inks(data, name)] for name in WORD_SETS]
    dictionary = (system / "dict" / "american-english").read_text().split()
    photographs = map(
        cv2.imread, map(str, _find(["*.jpg"], system / "backgrounds" / "mate" / "nature"))
    )
    return Materials(
        digits=digits,
        fonts=[*built_in().fonts, *_find(PRINTED_FONTS, fonts)],
        letters=dict(letters),
        script_fonts=_find(SCRIPT_FONTS, fonts),
        pen_digits=_pen_digits(data),
        strings={"number": numbers, "word": words},
        dictionary=[word for word in dictionary if word.isalpha() and word.isascii()],
        other_scripts=[
            (_find([name], fonts)[0], "".join(map(chr, codes)))
            for name, codes in OTHER_SCRIPTS.items()
        ],
        photographs=[resized(photograph, 700 / len(photograph)) for photograph in photographs],
    )


def _inks(data: Path, name: str) -> list:
    crops = [crop for crop in load_crops(data, name) if not crop.is_held_out]
    lifted = ((bare_ink(crop, is_cell="logbook" in name), crop) for crop in crops)
    return [(ink, crop) for ink, crop in lifted if ink is not None]


def _find(patterns: list[str], folder: Path) -> list[Path]:
    found = {pattern: sorted(folder.rglob(pattern)) for pattern in patterns}
    if missing := [pattern for pattern, paths in found.items() if not paths]:
        raise SystemExit(f"{folder} lacks {', '.join(missing)}; see docs/models.md")
    return [path for paths in found.values() for path in paths]


def _pen_digits(data: Path) -> list[dict[str, list[list[np.ndarray]]]]:
    stored = dict(np.load(data / "digits" / "pendigits.npz"))
    points = stored["points"]
    by_writer = defaultdict(lambda: defaultdict(list))
    for sample in np.split(points, np.flatnonzero(np.diff(points[:, 0])) + 1):
        number, xy = sample[0, 0], sample[:, 2:] - sample[:, 2:].min(axis=0)
        xy = xy / max(xy[:, 1].max(), xy[:, 0].max() / 1.4)
        paths = np.split(xy, np.flatnonzero(np.diff(sample[:, 1])) + 1)
        by_writer[stored["writer"][number]][str(stored["labels"][number])].append(paths)
    return [digits for digits in by_writer.values() if len(digits) == 10]
