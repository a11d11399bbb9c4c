"""What the shipped reader's strips are composed from."""

from collections import defaultdict
from pathlib import Path

import numpy as np
from handwriting import load_set

from numerink.reader.compose import GlyphSet, Materials, built_in

SET_WEIGHTS = {"mnist": 3, "swiss": 3, "european": 3, "buffalo": 2, "bhmsds": 0.7}
# From the Debian packages listed in docs/models.md.
PRINTED_FONTS = [
    "Liberation*.ttf", "Carlito-*.ttf", "OpenSans-Regular.ttf", "OpenSans-Light.ttf",
    "OpenSans-CondBold.ttf", "OCRB.otf", "Nimbus*.otf", "C059-*.otf", "P052-*.otf",
    "URWBookman-*.otf", "URWGothic-*.otf",
]  # fmt: skip
SCRIPT_FONTS = [
    "ComicNeue-Light.otf", "ComicNeue-Italic.otf", "dkg.ttf", "dkgIt.ttf", "Breip.ttf",
    "BecauseWe*.otf", "DancingScript-Regular.otf", "Ecolier-court.ttf", "Humor-Sans.ttf",
    "KaushanScript-Regular.otf", "kiloji.ttf", "KleeOne-Regular.ttf", "Kristi.ttf",
    "Rufscript010.ttf", "setofont.ttf", "Chilanka-Regular.*", "Purisa.ttf", "Purisa-Oblique.ttf",
    "TomsonTalks.ttf", "YuseiMagic-Regular.ttf", "Delphine.ttf", "SteveHand.ttf", "YOzRS_.ttf",
]  # fmt: skip


def load_materials(data: Path, fonts: Path, cache: Path) -> Materials:
    digits = []
    for name, weight in SET_WEIGHTS.items():
        one = load_set(name, data, cache)
        digits.append(GlyphSet.of(one.glyphs, one.labels.tolist(), one.writers.tolist(), weight))
    letters = load_set("letters", data, cache)
    return Materials(
        digits=digits,
        fonts=[*built_in().fonts, *_find(PRINTED_FONTS, fonts)],
        letters=GlyphSet.of(letters.glyphs, letters.labels.tolist(), letters.writers).everyone,
        script_fonts=_find(SCRIPT_FONTS, fonts),
        pen_digits=_pen_digits(data),
    )


def _find(patterns: list[str], folder: Path) -> list[Path]:
    found = {pattern: sorted(folder.rglob(pattern)) for pattern in patterns}
    if missing := [pattern for pattern, paths in found.items() if not paths]:
        raise SystemExit(f"{folder} lacks the fonts {', '.join(missing)}; see docs/models.md")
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
