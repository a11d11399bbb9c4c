"""Finding the scale and the turn at which the detector sees a picture's writing best.

A survey at a few coarse scales tells how large the writing is and how it lies. One more look, at
that scale and upright, then finds it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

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
from numerink.vision.ink import Array, halvings_of
from numerink.vision.vectorising import boxes_in, levelness, rules_in
from numerink.vision.views import View

SURVEY_PIXELS, MOST_PIXELS = 400_000, 24_000_000
SMALL_PICTURE, FINDS_PER_SURE = 1_000_000, 8
COARSER, FINER, MOST_ZOOM = 3, 2.4, 2.5
# Heights in pixels.
WORKING_HEIGHT, LOWEST_PRINT = 18, 8.5
LOWEST, TALLEST = 6.5, 48  # Between these, the detector is to be trusted.
SURE, LONELINESS = 0.78, 0.2
SLIGHT_TILT = 4  # Degrees. Dewarping takes this much out without the picture being turned.
PLAINLY_LEVEL, CLEARLY_MORE_LEVEL, CLEARLY_UPSIDE_DOWN = 0.75, 0.1, 0.6
LEAST_LENGTH = 3  # In heights. Less writing does not show how it lies.
OTHER_TURNS = 90, 35, -35


class _Look(NamedTuple):
    view: View
    maps: Array
    boxes: Array

    @property
    def sure(self) -> Array:
        return np.asarray(self.boxes[self.boxes[:, CONFIDENCE] > SURE])


def detection_of(
    picture: Array,
    maps_of: Callable[[Array], Array],
    uprightness_of: Callable[[Array], float],
    turn: int | None,
) -> Detection:
    """Find a picture's writing. `uprightness_of` judges boxes in the picture, from −1 to 1."""
    (height, width, _), halvings = picture.shape, halvings_of(picture)

    def look_at(scale: float, rotation: float = 0) -> _Look:
        view = View((width, height), scale, rotation)
        maps = maps_of(view.of(picture, halvings))
        return _Look(view, maps, boxes_in(maps))

    survey = _survey(look_at, width * height)
    found = np.vstack([_trusted(look, survey) for look in survey])
    scale = _working_scale(found) if len(found) else survey[0].view.scale
    scale = min(scale, math.sqrt(MOST_PIXELS / (width * height)))
    look = min(survey, key=lambda look: abs(math.log(look.view.scale / scale)))
    if turn is None:
        look = _most_level(look, look_at)
    rotation = (look.view.rotation if turn is None else turn) + _tilt(look.sure)
    if rotation != look.view.rotation or not 0.85 < look.view.scale / scale < 1.3:
        look = look_at(scale, rotation)
    if rotation % 90 and (rest := _tilt(look.sure)):  # A steep tilt is judged too slight at first.
        rotation += rest
        look = look_at(scale, rotation)
    uprightness = 1 if turn is not None else uprightness_of(moved(look.sure, look.view.to_picture))
    # Upright is the default, but a page on its side is as likely to lie one way as the other.
    if uprightness < (-CLEARLY_UPSIDE_DOWN if abs(rotation) < 60 else 0):
        look, uprightness = look_at(scale, rotation + 180), -uprightness
    size = typical_height(look.boxes) if len(look.boxes) else WORKING_HEIGHT
    found = moved(found, look.view.from_picture)
    found[:, ANGLE] = (found[:, ANGLE] + np.pi / 2) % np.pi - np.pi / 2
    boxes = _with_odd_sizes(look.boxes, found)
    # Where nothing is plainly writing, a faint find is the likelier to be a speck.
    boxes[:, CONFIDENCE] -= LONELINESS * (boxes[:, CONFIDENCE] < SURE).all()
    return Detection(look.view, boxes, *rules_in(look.maps, 1.2 * size), size, uprightness)


def _survey(look_at: Callable[[float], _Look], pixels: int) -> list[_Look]:
    """Look at a pyramid of the picture, finest first, and closer if its writing is too small."""
    looks = [look_at(min(1.0, math.sqrt(SURVEY_PIXELS / pixels)))]
    while min(looks[-1].view.size) > TALLEST:
        looks.append(look_at(looks[-1].view.scale / COARSER))
    while (scale := looks[0].view.scale) < 0.7 and pixels * (FINER * scale) ** 2 < MOST_PIXELS:
        sure = np.vstack([moved(look.sure, look.view.to_picture) for look in looks])
        if len(sure) and typical_height(sure) * scale > LOWEST:
            break
        looks.insert(0, look_at(min(1, FINER * scale)))
    finest = looks[0]
    # Many finds and hardly a sure one may be writing of a few pixels.
    if len(finest.boxes) > FINDS_PER_SURE * (1 + len(finest.sure)) and pixels < SMALL_PICTURE:
        looks.insert(0, look_at(MOST_ZOOM))
    return looks


def _trusted(look: _Look, survey: list[_Look]) -> Array:
    """Return, in the picture's pixels, the boxes of a size that no other scale shows better."""
    heights = look.sure[:, HEIGHT]
    is_tall_enough = (heights > TALLEST / (1.3 * COARSER)) | (look is survey[0])
    is_low_enough = (heights < TALLEST) | (look is survey[-1])
    return moved(look.sure[is_tall_enough & is_low_enough], look.view.to_picture)


def _working_scale(boxes: Array) -> float:
    """Suit the handwriting, but keep the print legible if that can be done too."""
    scale = WORKING_HEIGHT / typical_height(boxes)
    printed = boxes[boxes[:, HANDWRITTEN] < 0.5]
    if len(printed) > 2:
        scale = float(np.clip(LOWEST_PRINT / np.median(printed[:, HEIGHT]), scale, 1.7 * scale))
    # Enlarging shows nothing new, and makes specks look like strokes.
    return min(scale, max(1, 0.8 * scale), MOST_ZOOM)


def _most_level(look: _Look, look_at: Callable[[float, float], _Look]) -> _Look:
    """Try other turns until the writing is plainly level. The detector knows only slight tilts."""
    level = levelness(look.maps)
    for rotation in OTHER_TURNS:
        if level > PLAINLY_LEVEL:
            break
        other = look_at(look.view.scale, rotation)
        length = (other.sure[:, WIDTH] / other.sure[:, HEIGHT]).sum()
        if length > LEAST_LENGTH and levelness(other.maps) > level + CLEARLY_MORE_LEVEL:
            look, level = other, levelness(other.maps)
    return look


def _tilt(boxes: Array) -> float:
    lengths = boxes[:, WIDTH] / boxes[:, HEIGHT]
    tilts = (np.degrees(boxes[:, ANGLE]) + 45) % 90 - 45
    tilt = weighted_median(tilts, lengths**2) if lengths.sum() > 2 * LEAST_LENGTH else 0
    return tilt if abs(tilt) > SLIGHT_TILT else 0


def _with_odd_sizes(boxes: Array, surveyed: Array) -> Array:
    """Add what the survey found that is too large or too small for the last look.

    Over sure writing it is an illusion. Otherwise the unsure boxes there are its fragments.
    """
    odd = surveyed[(surveyed[:, HEIGHT] > TALLEST) | (surveyed[:, HEIGHT] < LOWEST)]
    together = np.vstack([boxes, odd[np.argsort(-odd[:, CONFIDENCE])]])
    own, other = overlapping(bounds(together))
    is_kept = np.ones(len(together), bool)
    is_kept[own[(own >= len(boxes)) & (other < own) & (together[other, CONFIDENCE] > SURE)]] = False
    is_kept[own[(own < len(boxes)) & (other >= len(boxes)) & is_kept[other]]] = False
    return np.asarray(together[is_kept])
