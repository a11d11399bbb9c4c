"""A flat sheet that is being drawn on, and its record of what is writing and what is ruled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth import strokes
from numerink.synth.entries import Entry, EntryPool, Kind
from numerink.synth.rng import Rng
from numerink.synth.writing import thinned

Colour: TypeAlias = tuple[float, float, float]
Point: TypeAlias = tuple[float, float]

BLACK, WHITE = (18, 18, 20), (245, 245, 240)
PENS = {
    (25, 35, 130): 4, (45, 65, 175): 3, (80, 75, 190): 1.5, BLACK: 5, (55, 55, 62): 2,
    (190, 35, 45): 1.5, (20, 110, 70): 0.4, (80, 55, 35): 0.7,
}  # fmt: skip
PENCIL = 70, 70, 76
CHALKS = WHITE, WHITE, (240, 230, 130), (170, 210, 250)
PRINTS = {BLACK: 12, (30, 70, 150): 1.5, (20, 90, 55): 1, (160, 40, 40): 1, (120, 75, 50): 0.7}
LEAST_CONTRAST = 60  # In some channel, between a colour and what it is written on.


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def meets(self, other: "Area") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Label(NamedTuple):
    text: str
    """Empty for a place where nothing was written."""
    is_handwritten: bool
    is_light: bool
    pieces: tuple[tuple[float, float], ...] = ((0, 1),)
    """Where each piece that stands apart starts and ends, in shares of the whole width."""
    points: Sequence[Point] = ()
    """Where its separators are, in shares of its width and height."""


class Pen(NamedTuple):
    colour: Colour
    opacity: float = 1


@dataclass(frozen=True)
class RuleStyle:
    pen: Pen
    thickness: float = 1
    dash: tuple[float, float] | None = None
    """The length of a dash, and how far apart they start."""
    wobble: float = 0
    is_double: bool = False


class Sheet:
    """Lengths are in pixels, and `size` is the height of this page's handwriting."""

    def __init__(self, picture: Array, size: float, pool: EntryPool, rng: Rng) -> None:
        self.picture, self.size, self.pool, self.rng = picture, size, pool, rng
        self.extent = Area(0, 0, picture.shape[1], picture.shape[0])
        self.pen, self.print = self.any_pen(), Pen(self.varied(rng.weighted(PRINTS)))
        self.pressure = rng.scale(1, 1.7)
        self.print_size = max(size * rng.uniform(0.45, 1.05), min(size, 5.5))
        self.boxes: list[tuple[float, ...]] = []
        self.labels: list[Label] = []
        self.rules: list[Array] = []
        self.taken: list[Area] = []
        """Where logos, holes and fingers leave no room to write."""

    def varied(self, colour: Colour) -> Colour:
        red, green, blue = (min(255, max(0, level + self.rng.gauss(0, 12))) for level in colour)
        return red, green, blue

    def any_pen(self) -> Pen:
        if self.rng.happens(0.2):
            return Pen(PENCIL, self.rng.scale(0.2, 0.9))
        return Pen(self.varied(self.rng.weighted(PENS)), min(1, self.rng.scale(0.55, 1.5)))

    def draw_entry(self, kind: Kind, length: int = 1) -> Entry:
        return self.pool.draw(kind, length, self.rng)

    def write(self, entry: Entry, area: Area, pen: Pen | None = None, angle: float = 0) -> None:
        """Put an entry's body on `area`, turned about its centre, and label it."""
        if (is_light := self.ink(entry, area, pen, angle)) is not None:
            label = Label(entry.text, entry.is_handwritten, is_light, entry.pieces, entry.points)
            self.label(area, label, angle)

    def ink(self, entry: Entry, area: Area, pen: Pen | None, angle: float = 0) -> bool | None:
        """Draw an entry. Returns whether it is lighter than its ground; None if not drawn."""
        if not area.meets(self.extent) or any(map(area.meets, self.taken)):
            return None
        left, top, right, bottom = entry.body
        scale = area.width / (right - left), area.height / (bottom - top)
        size = [max(1, round(side * by)) for side, by in zip(entry.ink.shape[::-1], scale)]  # noqa: B905
        is_enlarged = scale[1] > 1.15
        ink = cv2.resize(
            entry.ink, size, interpolation=cv2.INTER_CUBIC if is_enlarged else cv2.INTER_AREA
        )
        if entry.is_handwritten and scale[1] > 1.5 and self.rng.happens(0.6):
            ink = thinned(ink, 0.8 * scale[1])  # A pen is no broader for writing large.
        # Small writing is no paler than large, and large no less sharp than small.
        gain = (self.pressure if entry.is_handwritten else 1) * 255 / max(60, int(ink.max()))
        ink = cv2.addWeighted(ink, gain + 0.3 * is_enlarged, ink, 0, -30 * is_enlarged)
        x, y = area.left - left * scale[0], area.top - top * scale[1]
        if angle:
            ink, x, y = _turned(ink, area.centre[0] - x, area.centre[1] - y, angle, area.centre)
        pen = pen or (self.pen if entry.is_handwritten else self.print)
        return self.blend(ink, round(x), round(y), pen, must_show=True)

    def label(self, area: Area, label: Label, angle: float = 0) -> None:
        self.boxes.append((*area.centre, area.width, area.height, angle))
        self.labels.append(label)

    def blend(self, ink: Array, x: int, y: int, pen: Pen, must_show: bool = False) -> bool:
        """Lay ink on the sheet from (x, y). Returns whether it is lighter than its ground."""
        ground = self.picture[max(0, y) : max(0, y + len(ink)), max(0, x) : max(0, x + len(ink.T))]
        if not ground.size:
            return False
        ink = ink[max(0, -y) :, max(0, -x) :][: ground.shape[0], : ground.shape[1]]
        under = cv2.mean(ground)[:3]
        darker = [level - own for level, own in zip(under, pen.colour, strict=True)]
        if must_show and max(darker) < LEAST_CONTRAST:
            pen = Pen(self.rng.choice(CHALKS), max(0.6, pen.opacity))
        is_light = must_show and max(darker) < LEAST_CONTRAST
        cover = ink * np.float32(pen.opacity / 255)
        colour = cv2.rectangle(
            np.empty(ground.shape, np.uint8), (0, 0), ink.shape[::-1], pen.colour, -1
        )
        ground[:] = cv2.blendLinear(colour, ground, cover, 1 - cover)
        return is_light

    def fill(self, area: Area, pen: Pen) -> None:
        left, top, right, bottom = (max(0, round(edge)) for edge in area)
        ground = self.picture[top:bottom, left:right]
        if ground.size:
            mix = np.c_[np.eye(3) * (1 - pen.opacity), np.array(pen.colour) * pen.opacity]
            ground[:] = cv2.transform(ground, mix)

    def stroke(self, paths: list[Array], pen: Pen, thickness: float) -> None:
        """Draw lines. One that is finer than a pixel is drawn paler."""
        points = np.vstack(paths)
        start = np.maximum(points.min(axis=0) - thickness - 2, 0).astype(int)
        end = np.minimum(points.max(axis=0) + thickness + 3, self.extent[2:]).astype(int)
        if (end > start).all():
            ink = np.zeros((end - start)[::-1], np.uint8)
            strokes.draw(ink, [path - start - 0.5 for path in paths], thickness, min(1, thickness))
            self.blend(ink, int(start[0]), int(start[1]), pen)

    def rule(self, start: Point, end: Point, style: RuleStyle, is_labelled: bool = True) -> None:
        """Draw a ruling line that runs right or down."""
        if not Area(start[0] - 3, start[1] - 3, end[0] + 3, end[1] + 3).meets(self.extent):
            return
        first, last = np.maximum(start, -8), np.minimum(end, np.add(self.extent[2:], 8))
        length = float(np.hypot(*(last - first)))
        path = np.linspace(first, last, 2 + int(length / (3 * self.size)))
        if style.wobble:
            path = strokes.curve(path + self.rng.arrays.normal(0, style.wobble, path.shape))
        if is_labelled:
            self.rules.append(path)
        paths = [path]
        if style.dash:
            starts = np.arange(0, length, style.dash[1])[:, None] + [0, style.dash[0]]
            paths = list(first + starts[..., None] / max(length, 1) * (last - first)) or paths
        elif style.is_double:
            paths = [path - style.thickness - 0.4, path + style.thickness + 0.4]
        self.stroke(paths, style.pen, style.thickness)

    def any_rule_style(self, by_hand: bool = False) -> RuleStyle:
        rng = self.rng
        thickness = max(0.6, self.size * rng.scale(0.03, 0.13))
        if by_hand:
            wobble = self.size * rng.scale(0.015, 0.12)
            return RuleStyle(
                self.pen if rng.happens(0.7) else self.any_pen(), thickness, wobble=wobble
            )
        colour = self.print.colour if rng.happens(0.8) else self.varied(rng.weighted(PRINTS))
        return RuleStyle(Pen(colour, min(1, rng.scale(0.25, 1.6))), thickness)

    def dotted(self, style: RuleStyle) -> RuleStyle:
        pitch = max(2.6, self.size * self.rng.scale(0.15, 0.5), 2.2 * style.thickness)
        dash = pitch * self.rng.choice([0.02, 0.02, 0.15, 0.5])
        return RuleStyle(
            Pen(style.pen.colour, max(0.6, style.pen.opacity)), style.thickness, (dash, pitch)
        )


def _turned(ink: Array, x: float, y: float, angle: float, to: Point) -> tuple[Array, float, float]:
    """Turn ink about its point (x, y). Returns it, and where it starts if that point is at `to`."""
    cos, sin = math.cos(angle), math.sin(angle)
    height, width = ink.shape
    reach_x, reach_y = max(x, width - x), max(y, height - y)
    half_width = math.ceil(abs(cos) * reach_x + abs(sin) * reach_y)
    half_height = math.ceil(abs(sin) * reach_x + abs(cos) * reach_y)
    move = [
        [cos, -sin, half_width - cos * x + sin * y],
        [sin, cos, half_height - sin * x - cos * y],
    ]
    turned = cv2.warpAffine(ink, np.array(move), (2 * half_width, 2 * half_height))
    return turned, to[0] - half_width, to[1] - half_height
