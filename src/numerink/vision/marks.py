"""Finding the marks of a pen on a page, and leaving out its rules, edges and grain."""

from dataclasses import dataclass

import cv2
import numpy as np

from numerink.vision.ink import (
    FAINTEST_INK,
    GRAIN_FACTOR,
    Array,
    Grey,
    Ink,
    darkness,
    inner_darkness,
    resized,
)
from numerink.vision.patches import SMALLEST_WRITING, Mask, Patches
from numerink.vision.rules import long_lines

DIM = 0.5  # Below this share of the sheet's light, marks count for less.
SHORTEST_RULE = 2.6  # In heights of the writing.


@dataclass(frozen=True)
class Marks:
    """Connected patches of ink. Mark n is where `labels` is n + 1."""

    ink: Ink
    labels: Array
    rules: Mask
    boxes: Array
    """(count, 4): left, top, right, bottom."""
    look_written: Mask
    """Which are shaped like a character or a joined word."""
    size: float
    """The usual height of the writing."""

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def sides(self) -> Array:
        """(count, 2): width and height."""
        return np.asarray(self.boxes[:, 2:] - self.boxes[:, :2])

    @property
    def centres(self) -> Array:
        return np.asarray((self.boxes[:, 2:] + self.boxes[:, :2]) / 2)


def find_marks(grey: Grey, ignored: Mask | None = None) -> Marks:
    """The marks of a picture with dark ink, except those centred where `ignored` is set."""
    widest = _widest_stroke(grey)
    ink = darkness(grey, widest)
    soft = cv2.GaussianBlur(ink, (3, 3), 0.7)
    paper, floor = _paper_and_floor(soft, widest)
    ink, soft = np.maximum(ink - paper, 0), (soft - paper) * _on_the_sheet(grey, widest)
    nearby = cv2.dilate(soft, np.ones((widest | 1, widest | 1), np.uint8))
    mask = (soft > 0.6 * floor) & (soft > 0.35 * nearby)

    patches, rules = _without_rules(mask, soft, floor)
    kept = patches.worth_reading()
    if rules.any():  # What is left of a rule, its edges or a faint piece, is no mark.
        beside = patches.shares_in(cv2.dilate(rules.view(np.uint8), np.ones((3, 3), np.uint8)) > 0)
        is_faint = patches.strengths < 0.75 * patches.usual_strength(kept)
        kept &= (beside < 0.75) & ~((beside > 0) & patches.are_lines & is_faint)
    if ignored is not None:
        kept &= ~patches.at_centres(ignored)
    labels = np.concatenate([[0], np.cumsum(kept) * kept]).astype(np.int32).take(patches.labels)
    return Marks(
        ink,
        labels,
        rules,
        patches.boxes[kept],
        patches.look_written[kept],
        patches.usual_size(kept),
    )


def _widest_stroke(grey: Grey) -> int:
    """A width that the strokes stay under, from a look at a small copy."""
    scale = min(1, 240 / max(grey.shape))
    small = resized(grey, scale)
    ink = inner_darkness(small, max(small.shape) // 5)
    ink[[0, -1]] = ink[:, [0, -1]] = 0
    depth = cv2.distanceTransform((ink > 0.4 * ink.max()).astype(np.uint8), cv2.DIST_C, 3)
    usual = np.percentile(depth[depth > 0], 80) if depth.any() else 1
    return round(min(5 * usual + 1, max(small.shape) / 5) / scale) + 3


def _on_the_sheet(grey: Grey, widest_stroke: int) -> Ink:
    """1 on the paper, less in deep shadow, and little on a dark desk, whose grain is no writing."""
    scale = min(1, 4 / widest_stroke)
    light = cv2.morphologyEx(resized(grey, scale), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    share = np.minimum(light / max(DIM * np.percentile(light, 90), 1), 1).astype(np.float32)
    return cv2.resize(share**1.5, grey.shape[::-1])


def _paper_and_floor(ink: Ink, widest_stroke: int) -> tuple[Ink, Ink]:
    """Bare paper's darkness, and how far above that ink begins. Both rise where it is grainy."""
    height, width = ink.shape
    tiles = [max(1, min(8, side // max(48, 5 * widest_stroke))) for side in ink.shape]
    sample = cv2.resize(ink, (tiles[1] * 32, tiles[0] * 32), interpolation=cv2.INTER_NEAREST)
    by_tile = sample.reshape(tiles[0], 32, tiles[1], 32).swapaxes(1, 2).reshape(*tiles, -1)
    low, middle = np.percentile(by_tile, [8, 40], axis=2).astype(np.float32)
    # Large writing can fill a tile, so none may stray far from the rest.
    middle, grain = (np.minimum(level, 2.5 * np.median(level)) for level in (middle, middle - low))
    floor = np.maximum(FAINTEST_INK, GRAIN_FACTOR * grain)
    # Nor may grain hide what is as dark as the writing, where that stands well out of the paper.
    darkest = float(np.percentile(by_tile - middle[..., None], 99.8))
    if darkest > GRAIN_FACTOR * np.median(grain):
        floor = np.minimum(floor, max(0.5 * darkest, FAINTEST_INK))
    return cv2.resize(middle, (width, height)), cv2.resize(floor, (width, height))


def _without_rules(mask: Mask, ink: Ink, floor: Ink) -> tuple[Patches, Mask]:
    """Rules are far longer than the writing is high, which shows once the longest are gone."""
    patches = Patches(mask, ink, floor)
    longer = patches.sides.max(axis=1, initial=0)
    is_odd = (
        ~patches.look_written
        | patches.are_lines
        | (longer > SHORTEST_RULE * patches.usual_size(patches.are_clear))
    )
    suspects = is_odd & (longer > SHORTEST_RULE * SMALLEST_WRITING)
    if not suspects.any():
        return patches, np.zeros_like(mask)
    lengths = long_lines(patches.pixels_of(suspects))
    longest = lengths > max(mask.shape) / 8
    rest = Patches(_without(longest, mask, ink), ink, floor) if longest.any() else patches
    size = rest.usual_size(rest.worth_reading() & rest.look_written)
    rules = lengths > (SHORTEST_RULE * size if size else 0.9 * min(mask.shape))
    return Patches(_without(rules, mask, ink), ink, floor) if rules.any() else patches, rules


def _without(rules: Mask, mask: Mask, ink: Ink) -> Mask:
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
