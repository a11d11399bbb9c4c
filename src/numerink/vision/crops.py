"""From a box on a colour picture to the grey crop that the recogniser is shown."""

import cv2
import numpy as np

from numerink.vision.boxes import HEIGHT, bounds, cut, grown, room_around
from numerink.vision.ink import Array, Grey, has_light_ink, luminance, resized
from numerink.vision.strips import WORKING_HEIGHT

MARGINS = np.array([0.5, 0.27, 0.5, 0.3])  # Left, top, right and bottom, in heights of the writing.
LEAST_MARGINS = np.array([0.08, 0.2, 0.08, 0.22])
SHARE_OF_GAP = 0.6
WIDEST_MARGIN, NEAR_WALL, CLEAR_OF_WALL = 0.8, 0.25, 0.1
FADED = 0.55  # Ink drops out of a channel in which it has less than this share of its darkness.
HIDDEN_SHARES = 0.15, 0.8


def framed(boxes: Array, cells: Array | None = None) -> Array:
    """Add the margins in which tails and faint points may lie, but stop short of neighbours.

    Given the bounds of their `cells`, level boxes may reach further sideways, up to the walls: the
    detector can miss a thin 1 at either end.
    """
    most = np.tile(MARGINS, (len(boxes), 1))
    if cells is not None:
        walls = (bounds(boxes) - cells)[:, ::2] * [1, -1] / boxes[:, HEIGHT, None]
        most[:, ::2] = np.clip(walls - CLEAR_OF_WALL, NEAR_WALL, WIDEST_MARGIN)
    room = room_around(boxes, WIDEST_MARGIN / SHARE_OF_GAP)
    return grown(boxes, np.clip(SHARE_OF_GAP * room, LEAST_MARGINS, most))


def crop(picture: Array, frame: Array, is_light: bool = False) -> Grey:
    """Cut out a frame, with dark ink on light paper. Nothing in it is erased."""
    colour = cut(picture, frame, WORKING_HEIGHT)
    return grey_of(255 - colour if is_light else colour)


def dropouts(picture: Array, frame: Array) -> list[Grey]:
    """Cut out a frame in each channel that hides one of two inks, such as a stamp or a red tick."""
    colour = cut(picture, frame, WORKING_HEIGHT)
    below = _below_paper(colour)
    darkest = below.max(axis=1)
    ink = below[darkest > darkest.max() / 2]
    hidden = (ink < FADED * ink.max(axis=1, keepdims=True)).sum(axis=0) / max(1, len(ink))
    least, most = HIDDEN_SHARES
    return [colour[..., n].copy() for n in np.flatnonzero((least < hidden) & (hidden < most))]


def crop_of_whole(picture: Array) -> Grey:
    """Take a whole colour picture for the crop of one upright number."""
    small = resized(picture, min(1, WORKING_HEIGHT / len(picture)))
    return grey_of(255 - small if has_light_ink(luminance(small)) else small)


def grey_of(colour: Array) -> Grey:
    """Mix the channels in which the ink is darker than its paper, so that blue on red shows."""
    below = _below_paper(colour)
    weights = (below * below * below).sum(axis=0) + 1e-9
    return np.asarray(cv2.transform(colour, (weights / weights.sum())[None]))


def _below_paper(colour: Array) -> Array:
    """Return the share of the paper's light that a sample of the pixels lacks, by channel."""
    pixels = colour[::2, ::2].reshape(-1, 3).astype(np.float32)
    paper = np.partition(pixels, len(pixels) // 2, axis=0)[len(pixels) // 2]
    return np.asarray(np.maximum(paper - pixels, 0) / (paper + 20))
