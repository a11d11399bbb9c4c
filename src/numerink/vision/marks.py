"""Finding the marks of a pen on a page, and leaving out its rules, edges and grain."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from numerink.vision.ink import FAINTEST_INK, Grey, Ink, darkness, resized
from numerink.vision.rules import long_lines

GRAIN_FACTOR = 4.5  # Ink stands this many times further from the paper than its grain does.
SHOW_THROUGH = 0.3  # Marks fainter than this share of the writing come from the back of the sheet.
SMALLEST_WRITING = 7  # Pixels.
SHORTEST_RULE = 2.6  # In heights of the writing.


@dataclass(frozen=True)
class Marks:
    """Connected patches of ink. Mark n is where `labels` is n + 1."""

    ink: Ink
    labels: NDArray[Any]
    rules: NDArray[np.bool_]
    boxes: NDArray[Any]
    """(count, 4): left, top, right, bottom."""
    strengths: NDArray[Any]
    """The darkness of each."""
    size: float
    """The usual height of the writing."""

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def sides(self) -> NDArray[Any]:
        """(count, 2): width and height."""
        return self.boxes[:, 2:] - self.boxes[:, :2]

    @property
    def centres(self) -> NDArray[Any]:
        return np.asarray((self.boxes[:, 2:] + self.boxes[:, :2]) / 2)


def find_marks(grey: Grey, ignored: NDArray[np.bool_] | None = None) -> Marks:
    """The marks of a picture with dark ink, except those centred where `ignored` is set."""
    ink = darkness(grey, _widest_stroke(grey))
    soft = cv2.GaussianBlur(ink, (3, 3), 0.7)
    paper, floor = _paper_and_floor(soft, grey)
    ink, soft = np.maximum(ink - paper, 0), soft - paper
    reach = max(5, min(grey.shape) // 60) | 1
    nearby = cv2.dilate(soft, np.ones((reach, reach), np.uint8))
    mask = (soft > 0.6 * floor) & (soft > 0.33 * nearby)

    rules = _rules(mask, soft, floor)
    patches = _Patches(_without(rules, mask, soft), soft)
    kept = patches.worth_reading(floor)
    if ignored is not None:
        x, y = ((patches.boxes[:, 2:] + patches.boxes[:, :2]) // 2).T
        kept &= ~ignored[y, x]
    numbers = np.concatenate([[0], np.cumsum(kept) * kept]).astype(np.int32)
    size = patches.usual_size(kept)
    return Marks(
        ink, numbers[patches.labels], rules, patches.boxes[kept], patches.strengths[kept], size
    )


class _Patches:
    def __init__(self, mask: NDArray[np.bool_], ink: Ink) -> None:
        count, self.labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        self.sides, self.areas = stats[1:, 2:4], stats[1:, 4]
        self.boxes = np.hstack([stats[1:, :2], stats[1:, :2] + self.sides])
        owners, values = self.labels[mask], ink[mask]
        # Weighted by darkness, so that a stroke's pale edges count for little.
        self.strengths = (
            np.bincount(owners, values**3, count)[1:] / np.bincount(owners, values**2, count)[1:]
        )
        depth = np.zeros(count)
        np.maximum.at(
            depth, owners, cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_C, 3)[mask]
        )
        self.thickness = 2 * depth[1:] - 1
        self.frame = np.array(mask.shape[::-1])

    def worth_reading(self, floor: NDArray[Any]) -> NDArray[np.bool_]:
        x, y = ((self.boxes[:, 2:] + self.boxes[:, :2]) // 2).T
        clear = (self.strengths > floor[y, x]) & (self.areas >= 3) & ~self._are_surroundings()
        written = clear & self._look_written()
        if not written.any():
            return np.zeros(len(clear), bool)
        weights = (self.sides.max(axis=1) * self.strengths**2)[written]
        usual = _weighted_median(self.strengths[written], weights)
        # A dot is paler than a stroke of the same pen.
        return np.asarray(clear & (self.strengths > SHOW_THROUGH * usual))

    def usual_size(self, among: NDArray[np.bool_]) -> float:
        written = among & self._look_written()
        if not written.any():
            return 0.0
        heights = self.sides[written, 1]
        return _weighted_median(
            heights, np.sqrt(self.areas[written]) * self.strengths[written] ** 2
        )

    def _look_written(self) -> NDArray[np.bool_]:
        width, height = self.sides.T
        return np.asarray(
            (height >= SMALLEST_WRITING) & (height > 2.5 * self.thickness) & (width < 8 * height)
        )

    def _are_surroundings(self) -> NDArray[np.bool_]:
        """Slivers and blots along the picture's edge: the desk, a shadow, the edge of the sheet."""
        touches = (self.boxes[:, :2] <= 1) | (self.boxes[:, 2:] >= self.frame - 1)
        sliver = (
            touches
            & (self.sides < 0.06 * self.frame.min())
            & (self.sides[:, ::-1] > 2.5 * self.sides)
        )
        blot = self.sides.min(axis=1) < 2.5 * self.thickness
        return np.asarray(sliver.any(axis=1) | (touches.any(axis=1) & blot))


def _widest_stroke(grey: Grey) -> int:
    """A width that the strokes stay under, from a look at a small copy."""
    scale = min(1, 240 / max(grey.shape))
    small = resized(grey, scale)
    ink = darkness(small, max(small.shape) // 5)
    ink[[0, -1]] = ink[:, [0, -1]] = 0
    depth = cv2.distanceTransform((ink > 0.4 * ink.max()).astype(np.uint8), cv2.DIST_C, 3)
    usual = np.percentile(depth[depth > 0], 80) if depth.any() else 1
    return round(min(5 * usual + 1, max(small.shape) / 5) / scale) + 3


def _paper_and_floor(ink: Ink, grey: Grey) -> tuple[Ink, Ink]:
    """Bare paper's darkness, and how far above that ink begins. Both rise where it is grainy."""
    height, width = ink.shape
    tiles = max(1, min(8, height // 48)), max(1, min(8, width // 48))
    sample = cv2.resize(ink, (tiles[1] * 32, tiles[0] * 32), interpolation=cv2.INTER_NEAREST)
    by_tile = sample.reshape(tiles[0], 32, tiles[1], 32).swapaxes(1, 2).reshape(*tiles, -1)
    low, middle = np.percentile(by_tile, [8, 40], axis=2).astype(np.float32)
    floor = np.maximum(FAINTEST_INK, GRAIN_FACTOR * (middle - low))
    return cv2.resize(middle, (width, height)), cv2.resize(floor, (width, height))


def _rules(mask: NDArray[np.bool_], ink: Ink, floor: Ink) -> NDArray[np.bool_]:
    """Lines far longer than the writing is high. That height shows once the longest are gone."""
    lengths = long_lines(mask)
    longest = lengths > max(mask.shape) / 8
    if not lengths.max() > SHORTEST_RULE * SMALLEST_WRITING:
        return np.zeros_like(mask)
    rest = _Patches(_without(longest, mask, ink), ink)
    size = rest.usual_size(rest.worth_reading(floor))
    return np.asarray(lengths > (SHORTEST_RULE * size if size else 0.9 * min(mask.shape)))


def _without(rules: NDArray[np.bool_], mask: NDArray[np.bool_], ink: Ink) -> NDArray[np.bool_]:
    """The mask less its rules, but with the strokes that cross them or are darker."""
    if not rules.any():
        return mask
    darker = ink > 1.8 * np.median(ink[rules])
    strokes = (mask & (~rules | darker)).astype(np.uint8)
    thickness = 2 * np.percentile(
        cv2.distanceTransform(rules.astype(np.uint8), cv2.DIST_C, 3)[rules], 90
    )
    bridged = cv2.morphologyEx(
        strokes, cv2.MORPH_CLOSE, np.ones((round(thickness) + 3 | 1,) * 2, np.uint8)
    )
    return np.asarray(mask & (bridged > 0))


def _weighted_median(values: NDArray[Any], weights: NDArray[Any]) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
