"""A form's picture, upright and flat, with its print and the areas of its fields."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from numerink.forms.areas import (
    areas_of,
    corners_round,
    distances_between,
    nearest_beside,
    part_of,
    share_within,
)
from numerink.forms.features import Finder
from numerink.forms.inks import ink_of
from numerink.forms.landmarks import RulePieces, Words
from numerink.forms.warp import Move, flattened, shrunk_for
from numerink.vision.boxes import (
    ANGLE,
    CONFIDENCE,
    HANDWRITTEN,
    HEIGHT,
    NUMERIC,
    WIDTH,
    X,
    Y,
    bounds,
    corners,
    from_corners,
    moved,
)
from numerink.vision.detection import Detection
from numerink.vision.ink import Array, Grey, luminance
from numerink.vision.layout.dewarp import Dewarp
from numerink.vision.layout.ruling import Rules, straight_rules

# Heights in pixels of the flat form. It is made smaller, down to the least, to save time.
WRITING, LEAST_WRITING, LEAST_PRINT = 19, 13, 8
MOST_PIXELS = 1_600_000
MARGIN = 3  # Heights of writing round all that is on the form.
SURE = 0.8  # The confidence from which a box is taken to be writing.
LIKELY_PRINT = 0.3  # A box that is less likely than this to be by hand is part of the form.
FEWEST_WORDS = 3
TITLE_HEIGHT = 0.8  # Of the tallest print.


@dataclass(frozen=True)
class Template:
    """What pages are aligned to and compared with. All is in the pixels of `picture`."""

    picture: Array
    boxes: Array
    """What the detector found on it, print and handwriting."""
    rules: Rules
    areas: Array
    """The left, top, right and bottom of each field."""
    writing_height: float
    """What is expected of handwriting."""

    @classmethod
    def of(cls, picture: Array, detection: Detection, drawn: Array) -> Self:
        """Straighten a picture with some writing, and the boxes that were drawn on it."""
        dewarp = _dewarp_of(detection)
        boxes = moved(detection.boxes, dewarp.flattened)
        outlines = corners_round(np.reshape(drawn, (-1, 4)))
        fields = from_corners(dewarp.flattened(detection.view.from_picture(outlines)))
        paths = [[dewarp.flattened(p) for p in own] for own in (detection.down, detection.across)]
        content = [
            corners(boxes[boxes[:, CONFIDENCE] > SURE]),
            corners(fields),
            *paths[X],
            *paths[Y],
        ]
        points = np.vstack([boxes[:1, :2], *(part.reshape(-1, 2) for part in content)])

        height, print_height = _heights(boxes, bounds(fields))
        origin = points.min(axis=0) - MARGIN * height
        extent = points.max(axis=0) + MARGIN * height - origin
        scale = np.clip(
            np.sqrt(MOST_PIXELS / extent.prod()), LEAST_WRITING / height, WRITING / height
        )
        scale = np.clip(LEAST_PRINT / print_height, scale, 1.7 * scale)

        def placed(points: Array) -> Array:
            return np.asarray((points - origin) * scale)

        def to_picture(points: Array) -> Array:
            return detection.view.to_picture(dewarp.restored(points / scale + origin))

        size = int(extent[X] * scale), int(extent[Y] * scale)
        down, across = (straight_rules([*map(placed, paths[a])], a, height * scale) for a in (X, Y))
        boxes, height = moved(boxes, placed), height * scale
        areas = areas_of(moved(fields, placed), (down, across), _print_among(boxes), height)
        return cls(flat_copy(picture, to_picture, size), boxes, (down, across), areas, height)

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]

    @property
    def has_enough_print(self) -> bool:
        return len(self.words.patches) >= FEWEST_WORDS and self.finder.has_enough_print

    @cached_property
    def ink(self) -> Grey:
        return ink_of(luminance(self.picture))

    @cached_property
    def lines(self) -> Grey:
        """The ink of its ruling lines alone."""
        on_lines = np.zeros_like(self.ink)
        for axis, lines in enumerate(self.rules):
            for level, start, end in np.rint(lines).astype(int).tolist():
                first, last = ((level, place)[:: 1 if axis == X else -1] for place in (start, end))
                cv2.line(on_lines, first, last, 255, 5)
        return np.minimum(self.ink, on_lines)

    @cached_property
    def print_strength(self) -> float:
        return float(np.median([part_of(self.ink, word).max() for word in self.words.rectangles]))

    @cached_property
    def phrases(self) -> Array:
        """The rectangles of its print, without any watermark that shows through a dark bar."""
        phrases, grey = _print_among(self.boxes), self.picture[..., 1]
        lightest = np.array([part_of(grey, phrase).max(initial=0) for phrase in phrases])
        return np.asarray(phrases[lightest > np.median(grey[::8, ::8]) / 3])

    @cached_property
    def words(self) -> Words:
        """Its print outside the fields, the nearest to them first."""
        phrases = self.phrases
        if len(phrases) < FEWEST_WORDS:  # A form may be drawn by hand, and photocopied.
            phrases = bounds(self.boxes[self.boxes[:, CONFIDENCE] > SURE])
        phrases = phrases[share_within(phrases, self.areas).sum(axis=1) < 0.5]
        distances = distances_between(phrases, self.areas).min(axis=1, initial=np.inf)
        return Words.on(self.ink, phrases[np.argsort(distances, kind="stable")])

    @cached_property
    def are_bold(self) -> Array:
        """Whether each word is dark enough to be a label, and no watermark."""
        contrasts = self.words.contrasts(self.ink)
        return np.asarray(contrasts > np.median(contrasts) / 2)

    @cached_property
    def labels(self) -> Array:
        """Which of the words is to the left of each field, and which is above it; or else −1."""
        return np.array([nearest_beside(self.areas, self.words.rectangles, a) for a in (X, Y)])

    @cached_property
    def whole_labels(self) -> Array:
        """For each field and each word, whether that is in the phrase to the left of the field."""
        is_in = share_within(self.words.rectangles, self.phrases) > 0.5
        is_in = np.c_[is_in, np.zeros(len(is_in), bool)]
        return np.asarray(is_in[:, nearest_beside(self.areas, self.phrases, X)].T)

    @cached_property
    def title(self) -> Array:
        """Whether each word is in the largest print above the fields."""
        _, top, _, bottom = self.words.rectangles.T
        is_above = bottom < self.areas[:, 1].min(initial=np.inf)
        heights = (bottom - top) * (is_above & self.words.are_telling & self.are_bold)
        return np.asarray(heights > TITLE_HEIGHT * heights.max(initial=0))

    @cached_property
    def pieces(self) -> list[RulePieces]:
        return [RulePieces.on(self.ink, self.rules[axis], axis) for axis in (X, Y)]

    @cached_property
    def finder(self) -> Finder:
        is_print = np.zeros(self.ink.shape, np.uint8)
        for left, top, right, bottom in self.words.rectangles:
            is_print[top:bottom, left:right] = 1
        near = cv2.dilate(is_print, np.ones((round(4 * self.writing_height),) * 2, np.uint8))
        return Finder(luminance(self.picture), near > 0)


def flat_copy(picture: Array, move: Move, size: tuple[int, int]) -> Array:
    small, scale = shrunk_for(picture, move, size)
    return flattened(small, move, size, scale)


def _dewarp_of(detection: Detection) -> Dewarp:
    """Go by ruling lines and lines of print. The middles of a form's labels are no column."""
    boxes = detection.boxes
    lines = boxes[(boxes[:, WIDTH] > 4 * boxes[:, HEIGHT]) & (np.cos(boxes[:, ANGLE]) > 0.9)]
    across = [*detection.across, *corners(lines)[:, :2]]
    return Dewarp.fitted(boxes[:1], across, detection.down, detection.size)


def _print_among(boxes: Array) -> Array:
    return bounds(boxes[(boxes[:, CONFIDENCE] > SURE) & (boxes[:, HANDWRITTEN] < LIKELY_PRINT)])


def _heights(boxes: Array, fields: Array) -> tuple[float, float]:
    """Return the heights of the handwriting, or else of what the boxes invite, and of the print."""
    phrases = _print_among(boxes)
    print_height = np.median(phrases[:, 3] - phrases[:, 1] if len(phrases) else boxes[:, HEIGHT])
    numbers = boxes[(boxes[:, [CONFIDENCE, HANDWRITTEN, NUMERIC]] > SURE).all(axis=1)]
    if len(fields):
        numbers = numbers[share_within(bounds(numbers), fields).sum(axis=1) > 0.5]
    if len(numbers) > 1:
        return float(np.median(numbers[:, HEIGHT])), float(print_height)
    invited = 0.55 * np.median(fields[:, 3] - fields[:, 1]) if len(fields) else 1.7 * print_height
    return float(np.clip(invited, 1.1 * print_height, 2.5 * print_height)), float(print_height)
