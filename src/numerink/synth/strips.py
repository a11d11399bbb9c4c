"""Batches for the recogniser: crops of made-up pages, mixed with real crops distorted afresh."""

from collections.abc import Sequence

import cv2
import numpy as np

from numerink.nn import Array
from numerink.numbers import (
    ONE_WAY_UP,
    STRUCK,
    SYMBOLS,
    UNKNOWN,
    UPSIDE_DOWN,
)
from numerink.synth.camera import refocused
from numerink.synth.crops import lone_crop, on_other_paper, page_crops, rewritten
from numerink.synth.entries import EntryPool
from numerink.synth.rng import Rng
from numerink.vision.ink import Grey, Ink
from numerink.vision.strips import HEIGHT as STRIP_HEIGHT
from numerink.vision.strips import UNSTRETCHED, Stretch, closed_up, strip_of

WIDTHS = 48, 64, 80, 112, 160, 256
"""A batch has one of these widths, so that little of it is padding."""
MOST_SQUEEZE = 1.12
TURNED_SHARE = 0.04
LONE_SHARE = 0.3
KEPT_STRIPS = 40_000  # Of each width.
LEVELS = 200  # Strips are kept as bytes, with this for full ink.


class Strips:
    """A source for `nn.train`, to be taken one batch at a time.

    Making a strip takes as long as learning it, so each is shown `showings` times on average.
    With `refocuses`, each showing is sharpened or shaken afresh. All are stretched by `stretch`.
    """

    def __init__(
        self,
        pool: EntryPool,
        real: Sequence[tuple[Grey, str]],
        real_share: float,
        epoch: int,
        symbols: str = SYMBOLS,
        showings: float = 6,
        refocuses: bool = False,
        stretch: Stretch = UNSTRETCHED,
    ) -> None:
        self.pool, self.real, self.real_share = pool, real, real_share
        self.epoch, self.symbols, self.showings = epoch, symbols, showings
        self.refocuses, self.stretch = refocuses, stretch
        self.kept: dict[int, list[tuple[Grey, str, bool]]] = {width: [] for width in WIDTHS}
        self.made = dict.fromkeys(WIDTHS, 0)
        self.made_of_real = self.made_alone = self.shown = 0

    def __len__(self) -> int:
        return self.epoch

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        return self.batch(len(indices), rng)[:2]

    def _encoded(self, texts: list[str]) -> Array:
        target = np.zeros((len(texts), max(1, *map(len, texts))), np.int64)
        for row, text in zip(target, texts, strict=True):
            find = self.symbols.rindex if len(text) == 1 else self.symbols.index  # Gates come last.
            row[: len(text)] = [1 + find(symbol) for symbol in text]
        return target

    def batch(self, count: int, arrays: np.random.Generator) -> tuple[Array, Array, Array]:
        """Return strips of one width, their CTC target, and which of them are real."""
        rng = Rng(int(arrays.integers(2**63)))
        self.shown += count
        while sum(self.made.values()) < self.shown / self.showings + 20 * count:
            self._make_more(rng)
        width = rng.weighted(self.made)
        strips, texts = np.zeros((count, STRIP_HEIGHT, width, 1), np.float32), []
        chosen = rng.choices(self.kept[width], k=count)
        turned_share = TURNED_SHARE * (UPSIDE_DOWN in self.symbols)
        for row, (strip, text, _) in zip(strips, chosen, strict=True):
            if rng.happens(turned_share * _need_of_turning(text, strip)):
                strip, text = strip[::-1, ::-1].copy(), UPSIDE_DOWN
            ink = _jittered(strip, width, self.stretch, rng)
            row[..., 0] = refocused(ink, rng) if self.refocuses else ink
            texts.append(text)
        return strips, self._encoded(texts), np.array([is_real for *_, is_real in chosen])

    def _make_more(self, rng: Rng) -> None:
        made = sum(self.made.values())
        if is_real := self.made_of_real < self.real_share * made:
            grey, text = rng.choice(self.real)
            crops = [(on_other_paper(rewritten(grey, rng), rng), text)]
            self.made_of_real += 1
        elif self.made_alone < LONE_SHARE * made:
            crops = [lone_crop(self.pool.materials, rng)]
            self.made_alone += 1
        else:
            crops = page_crops(self.pool, rng)
        for grey, text in crops:
            text = STRUCK if STRUCK in text else text
            if set(text) <= set(self.symbols):
                strip = closed_up(strip_of(grey))
                if text == UNKNOWN:  # Half a word is still a word.
                    strip = strip[:, : rng.choice(WIDTHS[2:5])]
                least = self.stretch.wider * len(strip.T) / MOST_SQUEEZE
                width = next((w for w in WIDTHS if w >= least), WIDTHS[-1])
                rng.keep(
                    ((LEVELS * strip).astype(np.uint8), text, is_real),
                    self.kept[width],
                    KEPT_STRIPS,
                )
                self.made[width] += 1


def _need_of_turning(text: str, strip: Grey) -> int:
    """Weigh a strip as an example of the wrong way up. Words are the best, and 806 is none."""
    if text == UNKNOWN:
        return 5 * (len(strip.T) > 2 * len(strip))
    return int(sum(symbol in ONE_WAY_UP for symbol in text) > (len(text) < 3))


def _jittered(strip: Grey, width: int, stretch: Stretch, rng: Rng) -> Ink:
    """Stretch, slant and shift a strip a little, within a row `width` wide."""
    natural, middle = strip.shape[1], STRIP_HEIGHT / 2
    wider = min(stretch.wider * rng.around_one(0.12), width / natural)
    taller, slant = stretch.taller * rng.around_one(0.04), rng.gauss(0, 0.09)
    start = rng.uniform(0, width - wider * natural)
    move = [
        [wider, slant, start - slant * middle],
        [0, taller, (1 - taller) * middle + rng.gauss(0, 0.6)],
    ]
    moved = cv2.warpAffine(strip, np.array(move), (width, STRIP_HEIGHT))
    return np.asarray(moved * np.float32(rng.around_one(0.1) / LEVELS))
