"""What a phone or a scanner makes of a flat sheet."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PIL import Image

from numerink.nn import Array
from numerink.synth import strokes
from numerink.synth.rng import Rng

GRID_STEP = 8
SHAKEN_SHARE = 0.08


@dataclass(frozen=True)
class View:
    """Where each point of a square picture lies on the sheet: a perspective, and waves for curl."""

    side: int
    homography: Array
    waves: Array
    """For each direction of displacement: its amplitude, two wave numbers and a phase."""

    @classmethod
    def any(cls, side: int, rng: Rng) -> "View":
        angle = rng.gauss(0, rng.weighted({0: 2, 0.015: 4, 0.06: 3, 0.22: 1.1, 0.5: 0.4}))
        cos, sin, skew = np.cos(angle), np.sin(angle), rng.gauss(0, 0.04) * bool(angle)
        tilt = rng.arrays.normal(0, 0.06 / side, 2) * rng.happens(0.4)
        centred = np.array([[cos, skew - sin, 0], [sin, cos, 0], [*tilt, 1]])
        homography = centred @ [[1, 0, -side / 2], [0, 1, -side / 2], [0, 0, 1]]
        amplitudes = rng.arrays.uniform(0, 0.014 * side, 2) * rng.happens(0.35)
        waves = np.c_[
            amplitudes, rng.arrays.normal(0, 3.5 / side, (2, 2)), rng.arrays.uniform(0, 7, 2)
        ]
        around = cls(side, homography, waves).to_sheet(_grid(side))
        left, top = around.min(axis=(0, 1)) - 2
        return cls(side, np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ homography, waves)

    @property
    def sheet_shape(self) -> tuple[int, int]:
        width, height = self.to_sheet(_grid(self.side)).max(axis=(0, 1)).astype(int) + 3
        return height, width

    def to_sheet(self, points: Array) -> Array:
        return _projected(points, self.homography) + self._curl(points)

    def to_picture(self, points: Array) -> Array:
        inverse = np.linalg.inv(self.homography)
        seen = _projected(points, inverse)
        for _ in range(2):
            seen = _projected(points - self._curl(seen), inverse)
        return seen

    def of(self, sheet: Array, rng: Rng) -> Array:
        coarse = (self.to_sheet(_grid(self.side)) - 0.5).astype(np.float32)
        fine = cv2.resize(coarse, None, fx=GRID_STEP, fy=GRID_STEP)
        inside = fine[GRID_STEP : GRID_STEP + self.side, GRID_STEP : GRID_STEP + self.side]
        method = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])
        return cv2.remap(sheet, inside[..., 0], inside[..., 1], method)

    def _curl(self, points: Array) -> Array:
        return np.asarray(
            self.waves[:, 0] * np.sin(points @ self.waves[:, 1:3].T + self.waves[:, 3])
        )


def _projected(points: Array, homography: Array) -> Array:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


@cache
def _grid(side: int) -> Array:
    steps = (np.arange(-1, side // GRID_STEP + 2) + 0.5) * GRID_STEP
    return np.dstack(np.meshgrid(steps, steps))


@cache
def _noise() -> Array:
    """Return the same noise each time: drawing it takes longer than all else in the camera."""
    return np.random.default_rng(0).standard_normal((1024, 1024), np.float32)


def exposed(picture: Array, size: float, faintest: float, is_crisp: bool, rng: Rng) -> Array:
    """Light, blur, noise and compress a picture, but leave writing `size` high legible.

    `faintest` is the opacity of its pen.
    """
    shape = picture.shape[:2]
    if rng.happens(0.5):
        most = 0.35 + size / 70 if is_crisp else min(2.2, 0.25 + size / 22)
        picture = cv2.GaussianBlur(
            picture, (0, 0), rng.uniform(0.3, most), sigmaY=rng.uniform(0.3, most)
        )
    if rng.happens(0.25):  # Phones sharpen, and a picture that is shrunk is crisp.
        picture = cv2.addWeighted(picture, 1.8, cv2.blur(picture, (3, 3)), -0.8, 0)
    grain: Array = rng.scale(0.5, 9) * faintest * _some_noise(shape, rng)
    if rng.happens(0.13) and faintest > 0.5 and not (is_crisp and size < 22):
        return _bilevel(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) + grain, size, rng)

    light = rng.uniform(0.55, 1.12) * (1 - rng.scale(0.02, 0.45) * rng.clouds(shape, shape[0]))
    if rng.happens(0.15):  # The edge of a shadow, or of glare.
        edge = np.clip(rng.scale(4, 60) * (rng.clouds(shape, shape[0]) - 0.5), 0, 1)
        light *= 1 - rng.uniform(-0.15, 0.55) * edge
    if rng.happens(0.1):
        light *= _crumpling(shape, rng)
    grain = cv2.blur(grain, (2, 2)) * 1.5 if rng.happens(0.5) else grain
    haze = rng.uniform(0, 60) * rng.happens(0.3)
    balance = rng.arrays.normal(1 - haze / 255, 0.04, 3).tolist()
    channels = [
        cv2.convertScaleAbs(np.maximum((channel * np.float32(gain) + haze + grain) * light, 0))
        for channel, gain in zip(cv2.split(picture), balance, strict=True)
    ]
    picture = cv2.merge(channels)
    if rng.happens(0.2):
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    if rng.happens(0.45):
        quality = rng.randint(35 if size > 14 and faintest > 0.5 else 70, 95)
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return np.asarray(picture)


def refocused(ink: Array, rng: Rng) -> Array:
    """Sharpen a strip, or now and then smear it along a line, as a camera does that moves.

    Each resampling blurs, so made-up strips are softer than real ones.
    """
    if rng.happens(SHAKEN_SHARE):
        angle, trail = rng.uniform(0, np.pi), np.zeros((7, 7), np.uint8)
        reach = rng.uniform(1, 2.5) * np.array([np.cos(angle), np.sin(angle)])
        strokes.draw(trail, [3 + np.array([-reach, reach])], 1)
        changed = cv2.filter2D(ink, -1, trail / np.float32(trail.sum()))
        return np.asarray(changed * (ink.max() / max(changed.max(), 1e-3)))
    changed = ink + rng.uniform(0, 0.7) * (ink - cv2.GaussianBlur(ink, (5, 5), 1))
    return np.asarray(changed.clip(0, 1.1 * ink.max()))


def _crumpling(shape: tuple[int, ...], rng: Rng) -> Array:
    """Shade paper that has been creased: its facets face the light, or away from it."""
    shade = np.zeros(shape, np.float32)
    for _ in range(rng.randint(2, 10)):
        facet = rng.arrays.uniform(0, shape[::-1]) + rng.arrays.normal(
            0, rng.scale(20, 150), (3, 2)
        )
        cv2.fillConvexPoly(shade, facet.astype(np.int32), rng.gauss(0, 0.2))
    # Each crease is sharp, and its shade fades away from it.
    shade = cv2.blur(shade, (rng.randint(2, 5),) * 2) - cv2.blur(shade, (rng.randint(15, 80),) * 2)
    return np.asarray(np.exp(shade))


def _some_noise(shape: tuple[int, ...], rng: Rng) -> Array:
    noise = np.tile(_noise(), (1 + max(shape) // 1024,) * 2) if max(shape) > 1024 else _noise()
    top, left = (rng.randint(0, len(noise) - side) for side in shape)
    return noise[top : top + shape[0], left : left + shape[1]]


def _bilevel(grey: Array, size: float, rng: Rng) -> Array:
    """Make a photocopier's or a fax machine's black and white, perhaps shrunk afterwards."""
    if size > 16 and rng.happens(0.08):
        bilevel = np.array(Image.fromarray(cv2.convertScaleAbs(grey)).convert("1").convert("L"))
    else:
        larger = 2 if size < 16 or rng.happens(0.4) else 1
        fine = cv2.resize(grey, None, fx=larger, fy=larger, interpolation=cv2.INTER_CUBIC)
        paper = cv2.resize(cv2.blur(grey, (31, 31)), fine.shape[::-1])
        if np.median(grey[::8, ::8]) < 110:  # Chalk would be lost.
            return cv2.cvtColor(cv2.convertScaleAbs(grey), cv2.COLOR_GRAY2RGB)
        white = (fine > np.maximum(paper * rng.uniform(0.84, 0.95), 100)) * np.uint8(255)
        bilevel = cv2.resize(white, grey.shape[::-1], interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(bilevel, cv2.COLOR_GRAY2RGB)
