"""Batches for training a reader: composed fields, mixed with real ones distorted afresh."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from numerink.nn import Array, Distortion
from numerink.reader.alphabet import encode
from numerink.reader.compose import Chance, Materials, compose_field, paper, writing
from numerink.vision.ink import Grey, Ink, darkness
from numerink.vision.strips import HEIGHT, strip_of

# A batch has one width, so that little of it is padding: how often, and for how many characters.
WIDTHS = {64: (30, 1, 2), 80: (26, 2, 4), 112: (26, 3, 5), 160: (15, 5, 8), 256: (3, 8, 13)}
MOST_SQUEEZE = 1.3
# Composing a strip takes as long as learning it, so some come back later, distorted.
REUSED_SHARE = 0.55
KEPT_STRIPS = 20_000
FEWEST_TO_REUSE = 300
REUSE = Distortion(turn=0.015, slant=0.1, stretch=0.0, shift=0.02, elastic=0.02)


class Lessons:
    """A source for `nn.train`, to be taken one batch at a time."""

    def __init__(
        self, materials: Materials, real: Sequence[tuple[Grey, str]], real_share: float, epoch: int
    ) -> None:
        self.materials, self.real_share, self.epoch = materials, real_share, epoch
        self.real_by_width: dict[int, list[tuple[Grey, str]]] = {width: [] for width in WIDTHS}
        for field, text in real:
            natural = strip_of(field).shape[1]
            width = next((width for width in WIDTHS if natural <= 1.1 * width), max(WIDTHS))
            self.real_by_width[width].append((field, text))
        self.real_count = len(real)
        self.kept: dict[int, deque[tuple[Grey, str]]] = {
            w: deque(maxlen=KEPT_STRIPS) for w in WIDTHS
        }

    def __len__(self) -> int:
        return self.epoch

    def take(self, indices: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        strips, texts, _ = self.batch(len(indices), rng)
        return strips, encode(texts)

    def batch(self, count: int, rng: np.random.Generator) -> tuple[Array, list[str], Array]:
        """Strips, their texts, and which of them are real."""
        chance = Chance(int(rng.integers(2**63)))
        # Real and composed fields each come at their own mix of widths, in the right proportion.
        composed = {w: (1 - self.real_share) * often / 100 for w, (often, *_) in WIDTHS.items()}
        real = {
            w: self.real_share * len(f) / max(1, self.real_count)
            for w, f in self.real_by_width.items()
        }
        (width,) = chance.choices(list(WIDTHS), [composed[w] + real[w] for w in WIDTHS])
        strips, texts = np.zeros((count, HEIGHT, width, 1), np.float32), []
        are_real = rng.random(count) < real[width] / (real[width] + composed[width])
        for row, is_real in zip(strips[..., 0], are_real, strict=True):
            strip, text = self._real(width, chance) if is_real else self._composed(width, chance)
            if strip.shape[1] > width:
                strip = cv2.resize(strip, (width, HEIGHT), interpolation=cv2.INTER_AREA)
            start = chance.randint(0, width - strip.shape[1])
            row[:, start : start + strip.shape[1]] = strip
            texts.append(text)
        return strips, texts, are_real

    def _composed(self, width: int, chance: Chance) -> tuple[Ink, str]:
        kept = self.kept[width]
        if len(kept) >= FEWEST_TO_REUSE and chance.happens(REUSED_SHARE):
            stored, text = chance.choice(kept)
            size = round(width * min(1, len(stored.T) / width * chance.around_one(0.1))), HEIGHT
            strip = cv2.resize(stored, size) * np.float32(chance.around_one(0.1) / 200)
            return _distorted(strip, width, chance), text
        length = chance.randint(*WIDTHS[width][1:])
        while True:
            field, text = compose_field(self.materials, chance, length)
            strip = strip_of(field)
            if strip.shape[1] <= MOST_SQUEEZE * width or not text:
                kept.append((np.rint(200 * strip).astype(np.uint8), text))
                return strip, text
            length = max(1, length - 1)

    def _real(self, width: int, chance: Chance) -> tuple[Ink, str]:
        field, text = chance.choice(self.real_by_width[width])
        return strip_of(_varied(field, chance)) * chance.around_one(0.12), text


def _distorted(strip: Ink, width: int, chance: Chance) -> Ink:
    framed = np.zeros((1, HEIGHT, width), np.float32)
    start = (width - strip.shape[1]) // 2
    framed[0, :, start : start + strip.shape[1]] = strip
    distorted: Ink = REUSE(framed, chance.arrays)[0]
    return distorted[:, max(0, start - 2) : start + strip.shape[1] + 2]


def _varied(field: Grey, chance: Chance) -> Grey:
    """As if written again by the same hand, perhaps on other paper, and photographed again."""
    if chance.happens(0.1):
        return field
    height, width = field.shape
    scale = min(48 / height, 1.5)
    stretch, taller = chance.around_one(0.13), chance.around_one(0.05)
    rows, columns = 5, max(3, round(4 * width / height))
    x = ((np.arange(columns) + 0.5)[None] / columns - 0.5) * width
    y = ((np.arange(rows) + 0.5)[:, None] / rows - 0.5) * height
    slant, tilt = chance.gauss(0, 0.13), chance.gauss(0, 0.06 * height / width)
    across, down = x + slant * y + (width - 1) / 2, y * taller + tilt * x + (height - 1) / 2
    origins = np.dstack([across, down + chance.gauss(0, 0.025 * height)])
    origins += chance.arrays.normal(0, height * chance.uniform(0.005, 0.028), origins.shape)
    size = max(4, round(width * scale * stretch)), round(height * scale)
    fine = cv2.resize(origins.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    warped = cv2.remap(
        field, fine[..., 0], fine[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )

    pen = chance.random()
    if pen < 0.3:
        warped = (cv2.erode if pen < 0.15 else cv2.dilate)(warped, np.ones((2, 2), np.uint8))
    picture: Ink = warped.astype(np.float32)
    if chance.happens(0.35):
        soft = cv2.GaussianBlur(picture, (0, 0), chance.uniform(0.6, 1.2))
        picture = soft if chance.happens(0.5) else 2.5 * picture - 1.5 * soft
    level, contrast = float(picture.mean()), float(picture.mean() - picture.min())
    if chance.happens(0.3):
        picture += (level - picture) * 0.5 * writing.clouds(picture.shape, 8, chance)
    if chance.happens(0.3):
        picture = _in_a_larger_cell(picture, chance)
    if chance.happens(0.3):
        picture -= 0.6 * contrast * paper.printing(picture.shape, 0.5 * len(picture), chance)
    picture += chance.arrays.standard_normal(picture.shape, np.float32) * (
        contrast * chance.scale(0.003, 0.05)
    )
    return np.clip(picture, 0, 255).astype(np.uint8)


def _in_a_larger_cell(picture: Ink, chance: Chance) -> Ink:
    """What is left of its borders then lies inside, as the inner line of a doubled rule does."""
    height = len(picture)
    ink = darkness(np.clip(picture, 0, 255).astype(np.uint8), height // 2)
    ink = np.maximum(ink - np.median(ink[::3, ::3]), 0)
    margins = chance.arrays.uniform(0, [[0.2], [0.5]], (2, 2)) * height
    return np.asarray(picture.mean() * (1 - np.pad(ink, margins.astype(int))), np.float32)
