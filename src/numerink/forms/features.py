"""Finding a form in a photo, from any angle, by SIFT features of its print (Lowe, 2004)."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from numerink.vision.boxes import corners_of
from numerink.vision.ink import Array, Grey, darkness, resized

# The longer side at which features are found. A photo gets a closer look only if the first fails.
FORM_SIDES, PHOTO_SIDES = (600, 1100), (720, 1400)
MOST_FEATURES = 2500
FEWEST_MATCHES = 8
DISTINCT = 0.8  # A match must be this much nearer than the next, as a grid repeats itself.
TOLERANCE = 0.025  # Of the photo's longer side. Curl takes this much from a perspective.
TRIES = 2  # The most matches may be those of the desk, or of another sheet on it.


class Features(NamedTuple):
    points: Array
    descriptors: Array


class Guess(NamedTuple):
    perspective: Array
    points: Array
    seen: Array
    """Where the photo shows those points of the form."""


class Finder:
    def __init__(self, form: Grey, is_print: Array) -> None:
        self._size = form.shape[1], form.shape[0]
        self._features = [_features(form, side, is_print) for side in FORM_SIDES]

    @property
    def has_enough_print(self) -> bool:
        return len(self._features[-1].points) >= FEWEST_MATCHES

    def guesses(self, photo: Grey) -> Iterator[Guess]:
        """Yield the ways in which the form may lie in a photo, the cheapest to find first."""
        for own, side in zip(self._features, PHOTO_SIDES, strict=True):
            points, seen = _matches(own, _features(photo, side))
            for _ in range(TRIES):
                if len(points) < FEWEST_MATCHES:
                    break
                tolerance = TOLERANCE * max(photo.shape)
                perspective, mask = cv2.findHomography(points, seen, cv2.USAC_MAGSAC, tolerance)
                if perspective is None or (fits := mask.ravel() > 0).sum() < FEWEST_MATCHES:
                    break
                if self._is_possible(perspective, photo):
                    yield Guess(perspective, points[fits], seen[fits])
                points, seen = points[~fits], seen[~fits]

    def _is_possible(self, perspective: Array, photo: Grey) -> bool:
        """Tell whether a camera could see the form so."""
        corners = corners_of(0, 0, *self._size)
        outline = cv2.perspectiveTransform(corners[None], perspective).astype(np.float32)
        share = cv2.contourArea(outline, oriented=True) / photo.size
        return cv2.isContourConvex(outline) and 0.01 < share < 10


def _features(grey: Grey, side: int, mask: Array | None = None) -> Features:
    small = resized(grey, min(1, side / max(grey.shape)))
    ink = darkness(small, side // 50)
    # A root brings pale print nearer to black.
    ink = (255 * np.sqrt(np.maximum(ink - np.median(ink[::4, ::4]), 0) + 0.02)).clip(0, 255)
    if mask is not None:
        mask = cv2.resize(mask.view(np.uint8), small.shape[::-1], interpolation=cv2.INTER_NEAREST)
    found, descriptors = cv2.SIFT.create(MOST_FEATURES).detectAndCompute(ink.astype(np.uint8), mask)
    points = np.reshape([point.pt for point in found], (-1, 2)) + 0.5
    return Features(points * np.divide(grey.shape, small.shape)[::-1], descriptors)


def _matches(form: Features, photo: Features) -> tuple[Array, Array]:
    if min(len(form.points), len(photo.points)) < FEWEST_MATCHES:
        return form.points[:0], photo.points[:0]
    # RootSIFT (Arandjelović and Zisserman, 2012) has length 1, so a product gives all distances.
    own, seen = (np.sqrt(d / d.sum(axis=1, keepdims=True)) for _, d in (form, photo))
    squares, each = 1 - own @ seen.T, np.arange(len(own))
    nearest = squares.argmin(axis=1)
    least = squares[each, nearest]
    squares[each, nearest] = np.inf
    distinct = np.flatnonzero(least < DISTINCT**2 * squares.min(axis=1))
    # One match for each of the photo's points, or a fit could shrink the form onto one.
    kept = distinct[np.unique(nearest[distinct], return_index=True)[1]]
    return form.points[kept], photo.points[nearest[kept]]
