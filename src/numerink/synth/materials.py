"""What made-up pages are made from: people's characters and words, fonts and photographs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from PIL import ImageFont

from numerink.files.datasets import load_data
from numerink.nn import Array
from numerink.numbers import DIGITS
from numerink.vision.ink import cropped

Glyphs: TypeAlias = Mapping[str, Sequence[Array]]
"""For each character, pictures of it: ink as bytes, cropped tight."""


@dataclass(frozen=True)
class GlyphSet:
    everyone: Glyphs
    writers: Sequence[Glyphs]
    """Those of whom every digit is there."""
    weight: float = 1
    """How often to draw from this set, beside the others."""

    @classmethod
    def of(
        cls,
        glyphs: Iterable[Array],
        labels: Iterable[str],
        writers: Iterable[object],
        weight: float = 1,
    ) -> "GlyphSet":
        everyone: dict[str, list[Array]] = defaultdict(list)
        by_writer: dict[object, dict[str, list[Array]]] = defaultdict(lambda: defaultdict(list))
        for glyph, label, writer in zip(glyphs, labels, writers, strict=True):
            everyone[label].append(glyph)
            by_writer[writer][label].append(glyph)
        complete = [own for own in by_writer.values() if set(DIGITS) <= set(own)]
        return cls(dict(everyone), complete or [everyone], weight)


@dataclass(frozen=True)
class Materials:
    digits: Sequence[GlyphSet]
    fonts: Sequence[Path]
    letters: Glyphs = field(default_factory=dict)
    script_fonts: Sequence[Path] = ()
    """Fonts that look handwritten."""
    pen_digits: Sequence[Mapping[str, Sequence[list[Array]]]] = ()
    """For each writer and digit, recorded strokes, 1 high."""
    strings: Mapping[str, Sequence[Sequence[tuple[Array, str]]]] = field(default_factory=dict)
    """Under `number` and `word`, sets of whole ones as people wrote them: ink, and its text."""
    dictionary: Sequence[str] = ()
    other_scripts: Sequence[tuple[Path, str]] = ()
    """Fonts for scripts such as Chinese, each with the characters to print."""
    photographs: Sequence[Array] = ()
    """What may lie round a sheet of paper."""
    haste: float = 0
    """The share of hands that write in a hurry."""


@cache
def built_in() -> Materials:
    """Return what every installation has: the sample digits, and Matplotlib's fonts."""
    sample = load_data("sample").train
    glyphs = [cropped(picture, 50) for picture in sample.inputs]
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    folder = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf"
    fonts = [path for path in sorted(folder.glob("DejaVu*.ttf")) if "Display" not in path.name]
    fonts += sorted(folder.glob("STIXGeneral*.ttf"))
    return Materials([GlyphSet.of(glyphs, sample.labels.tolist(), [0] * len(sample))], fonts)


@cache
def sized_font(path: Path, digit_height: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, 100, layout_engine=ImageFont.Layout.BASIC)
    _, top, _, bottom = font.getbbox("1478")
    return font.font_variant(size=100 * digit_height / (bottom - top))
