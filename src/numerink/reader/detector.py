"""The detector: a network that finds writing and ruling lines, at the scale of the writing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from numerink import nn
from numerink.files.models import Model, load_model, save_model
from numerink.files.opening import StrPath
from numerink.nn import Array
from numerink.vision import maps
from numerink.vision.boxes import (
    ANGLE,
    CONFIDENCE,
    HANDWRITTEN,
    HEIGHT,
    WIDTH,
    bounds,
    moved,
    overlapping,
)
from numerink.vision.detection import Detection, typical_height, weighted_median
from numerink.vision.vectorising import boxes_in, direction_votes, rules_in
from numerink.vision.views import View

SHIPPED = Path(__file__).parent.parent / "data" / "detector.safetensors"
INPUT = {"kind": "contrast"}
MULTIPLE = 32  # The network halves a picture five times.
TILE, OVERLAP = 1024, 64

SURVEY_PIXELS = 400_000
MOST_PIXELS = 24_000_000
PYRAMID_STEP = 4
# Heights in pixels.
WORKING_HEIGHT, LOWEST_PRINT = 17, 8
TRUSTED_HEIGHTS = 6.5, 48
SURE = 0.8
SLIGHT_TILT = 4  # Degrees. Dewarping takes this much out without the picture being turned.
# Agreement on a way up goes from 0 to 1.
CLEARLY_TURNED = 0.35


class _Look(NamedTuple):
    view: View
    maps: Array
    boxes: Array


@dataclass(frozen=True)
class Detector:
    net: nn.NeuralNet

    def detect(self, picture: Array, turn: int | None = None) -> Detection:
        """Find the writing in a colour picture, as seen upright.

        A survey at a few coarse scales tells how large the writing is and how it lies. `turn`
        overrules which way is up.
        """
        survey = list(self._survey(picture))
        found = np.vstack(
            [_trusted(look, look is survey[0], look is survey[-1]) for look in survey]
        )
        if not len(found):
            return (
                _detection(survey[0]._replace(view=survey[0].view), [], 1)
                if not turn
                else _detection(self._look(picture, replace(survey[0].view, rotation=turn)), [], 1)
            )
        scale = min(_working_scale(found), math.sqrt(MOST_PIXELS / math.prod(picture.shape[:2])))
        nearest = min(survey, key=lambda look: abs(math.log(look.view.scale / scale)))
        rotation, agreement = _rotation(nearest, turn)
        if rotation or not 0.85 < nearest.view.scale / scale < 1.3:
            nearest = self._look(picture, View(nearest.view.original_size, scale, rotation))
        return _detection(nearest, [found], agreement)

    def save(self, path: StrPath) -> None:
        save_model(Model(self.net, "detector", {"input": INPUT}), path, half_precision=True)

    def _survey(self, picture: Array) -> Iterator[_Look]:
        """Look at a pyramid of the picture, finest first, and closer if its writing is too small."""
        height, width, _ = picture.shape
        scale = min(1.0, math.sqrt(SURVEY_PIXELS / (width * height)))
        looks = [self._look(picture, View((width, height), scale))]
        while min(looks[-1].view.size) > TRUSTED_HEIGHTS[1]:
            looks.append(
                self._look(picture, View((width, height), looks[-1].view.scale / PYRAMID_STEP))
            )
        while looks[0].view.scale < 0.7 and math.prod(looks[0].view.size) < MOST_PIXELS / 6:
            sure = [look.boxes[look.boxes[:, CONFIDENCE] > SURE] for look in looks]
            if any(len(boxes) and typical_height(boxes) > TRUSTED_HEIGHTS[0] for boxes in sure):
                break
            looks.insert(
                0, self._look(picture, View((width, height), min(1, 2.4 * looks[0].view.scale)))
            )
        yield from looks

    def _look(self, picture: Array, view: View) -> _Look:
        answer = self.maps_of(view.of(picture))
        return _Look(view, answer, boxes_in(answer))

    def maps_of(self, picture: Array) -> Array:
        """Run the network on overlapping tiles, so that memory does not grow with the picture."""
        height, width, _ = picture.shape
        answer = np.empty(
            (-(-height // maps.STRIDE), -(-width // maps.STRIDE), maps.MAPS), np.float32
        )
        for rows, own_rows in _tiles(height):
            for columns, own_columns in _tiles(width):
                tile = maps.contrast(picture[rows, columns])
                padding = [(0, -side % MULTIPLE) for side in tile.shape[:2]]
                tile_maps = self.net.predict(np.pad(tile, [*padding, (0, 0)])[None])[0]
                part = answer[rows.start // maps.STRIDE :, columns.start // maps.STRIDE :]
                part[own_rows, own_columns] = tile_maps[own_rows, own_columns]
        return answer


@cache
def load_detector() -> Detector:
    return Detector(load_model(SHIPPED).net)


def _tiles(length: int) -> Iterator[tuple[slice, slice]]:
    """Yield each tile's pixels along one side, and the cells of its maps that are its own."""
    count = math.ceil(max(1, length - 2 * OVERLAP) / (TILE - 2 * OVERLAP))
    step = MULTIPLE * math.ceil(length / count / MULTIPLE)
    for start in range(0, length, step):
        first, end = max(0, start - OVERLAP), min(length, start + step)
        own = slice((start - first) // maps.STRIDE, -(-(end - first) // maps.STRIDE))
        yield slice(first, end + OVERLAP), own


def _trusted(look: _Look, is_finest: bool, is_coarsest: bool) -> Array:
    """Return, in the picture's pixels, the boxes of a size that this scale shows well."""
    lowest, tallest = TRUSTED_HEIGHTS
    heights = look.boxes[:, HEIGHT]
    fits = ((heights > 1.5 * lowest) | is_finest) & ((heights < tallest) | is_coarsest)
    return moved(look.boxes[fits & (look.boxes[:, CONFIDENCE] > SURE)], look.view.to_picture)


def _working_scale(boxes: Array) -> float:
    """Suit the handwriting, but keep the print legible if that can be done too."""
    scale = WORKING_HEIGHT / typical_height(boxes)
    printed = boxes[boxes[:, HANDWRITTEN] < 0.5]
    if len(printed) > 2:
        scale = float(np.clip(LOWEST_PRINT / np.median(printed[:, HEIGHT]), scale, 1.7 * scale))
    return min(scale, 2.5)


def _rotation(look: _Look, turn: int | None) -> tuple[float, float]:
    """Return the degrees that make the writing level, and how plainly it is then upright."""
    votes = direction_votes(look.maps)
    if not len(votes):
        return turn or 0, 1
    mean = votes.mean()
    quarters = round(np.angle(mean) / (np.pi / 2)) % 4
    is_given = turn is not None
    if turn is None:
        turn = 90 * quarters if abs(mean) > CLEARLY_TURNED else 0
    lengths = look.boxes[:, WIDTH] / look.boxes[:, HEIGHT]
    tilts = (np.degrees(look.boxes[:, ANGLE]) + 45) % 90 - 45
    tilt = weighted_median(tilts, lengths**2) if lengths.sum() > 8 else 0
    agreement = 1 if is_given else float((mean * np.exp(-1j * np.radians(turn + tilt))).real)
    return turn + (tilt if abs(tilt) > SLIGHT_TILT else 0), agreement


def _detection(look: _Look, surveyed: list[Array], agreement: float) -> Detection:
    """Take a look's boxes, and from the survey any writing that was too large for it."""
    boxes = look.boxes
    large = moved(np.vstack([boxes[:0], *surveyed]), look.view.from_picture)
    large = large[large[:, HEIGHT] > 1.2 * TRUSTED_HEIGHTS[1]]
    if len(large):
        together = np.vstack([large, boxes])
        first, second = overlapping(bounds(together))
        is_kept = np.ones(len(together), bool)
        is_kept[second[(first < len(large)) & (second > first)]] = False
        covers = np.bincount(first, together[second, CONFIDENCE] > SURE, len(together))
        # Over several clear smaller entries, a large one is an illusion.
        boxes = np.vstack([boxes, large[covers[: len(large)] == 0]])
    size = typical_height(boxes) if len(boxes) else WORKING_HEIGHT
    return Detection(look.view, boxes, *rules_in(look.maps, 1.2 * size), size, agreement)
