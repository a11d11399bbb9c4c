"""Laying a photo of a sheet over a picture of the same print.

SIFT features give the perspective, from any angle. Then patches of print are each looked for
close to where that puts them, and their offsets give the curl of the paper.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from numerink.vision.fields import corners_of
from numerink.vision.ink import Array, Grey, darkness, resized

# The longer side at which features are found. A photo shows the desk too.
FORM_SIDE, PHOTO_SIDE = 900, 1200
MOST_FEATURES = 3000
FEWEST_MATCHES = 8
DISTINCT = 0.8  # A match must be this much nearer than the next, as a grid repeats itself.
WIDEST_STROKE = 25  # In pixels of the form, as are the next two.
PATCH = 20
REACHES = 24, 16, 8, 4  # Under half a row, so that a patch cannot find the next rule.
LIKE = 0.55
CURL_LENGTH = 0.3  # Paper bends alike over this share of the sheet.
MOST_CURL = 0.02
MESH = 32


@dataclass(frozen=True)
class Placement:
    """Where the points of a form lie in a photo."""

    perspective: Array
    anchors: Array
    weights: Array
    """The curl is a sum of bumps, one on each anchor, with these heights."""
    side: float

    def __call__(self, points: Array) -> Array:
        curled = points + _bumps(points, self.anchors, self.side) @ self.weights
        return np.asarray(cv2.perspectiveTransform(curled[None], self.perspective)[0])

    @property
    def rotation(self) -> float:
        """Degrees anticlockwise that make the photo upright."""
        left, right = self(self.side * np.array([[0.2, 0.3], [0.4, 0.3]]))
        return float(np.degrees(np.arctan2(*(right - left)[::-1])) % 360)

    def flattened(self, photo: Grey, shape: tuple[int, ...], scale: Array) -> Grey:
        """The form's part of a copy of the photo that is `scale` times as wide and high."""
        # One more cell on each side, since resizing does not extrapolate.
        axes = [(np.arange(-(-side // MESH) + 2) - 0.5) * MESH for side in shape[::-1]]
        mesh = np.dstack(np.meshgrid(*axes))
        places = (self(mesh.reshape(-1, 2)) * scale - 0.5).reshape(mesh.shape).astype(np.float32)
        places = cv2.resize(places, None, fx=MESH, fy=MESH)[MESH:, MESH:][: shape[0], : shape[1]]
        return cv2.remap(photo, places[..., 0], places[..., 1], cv2.INTER_CUBIC)


def ink_of(grey: Grey) -> Grey:
    """Darkness as bytes, with bare paper at 0."""
    ink = darkness(grey, WIDEST_STROKE)
    return np.asarray(255 * np.maximum(ink - np.median(ink[::4, ::4]), 0), np.uint8)


class Aligner:
    def __init__(self, printed: Grey) -> None:
        """`printed` is the ink that every copy has."""
        self._printed = _evened(printed)
        self._points, self._descriptors = _features(printed, FORM_SIDE)
        corners = cv2.goodFeaturesToTrack(self._printed, 300, 0.02, 1.2 * PATCH, blockSize=7)
        self._anchors = np.reshape([] if corners is None else corners, (-1, 2)).astype(int)

    @property
    def has_enough_print(self) -> bool:
        return min(len(self._points), len(self._anchors)) >= FEWEST_MATCHES

    def align(self, photo: Grey) -> tuple[Grey, Placement] | None:
        """The photo's ink in the form's pixels. It is a best fit, which may yet be another form."""
        shape = self._printed.shape
        perspective = self._perspective(photo)
        if perspective is None or not (area := _area_seen(perspective, shape, photo.shape)):
            return None
        ink = ink_of(resized(photo, min(1, np.sqrt(self._printed.size / area))))
        scale, evened = np.divide(ink.shape, photo.shape)[::-1], _evened(ink)
        placement = Placement(perspective, np.zeros((0, 2)), np.zeros((0, 2)), max(shape))
        for reach in REACHES:
            anchors, found = self._look_near(placement.flattened(evened, shape, scale), reach)
            if len(anchors) < FEWEST_MATCHES:
                return None
            seen = placement(found)
            perspective = _fitted(anchors, seen, MOST_CURL * np.sqrt(area))
            if perspective is None or not _area_seen(perspective, shape, photo.shape):
                return None
            placement = _curled(perspective, anchors, seen, max(shape), reach)
        return placement.flattened(ink, shape, scale), placement

    def _perspective(self, photo: Grey) -> Array | None:
        small = resized(photo, min(1, PHOTO_SIDE / max(photo.shape)))
        points, descriptors = _features(ink_of(small), PHOTO_SIDE)
        if len(points) < FEWEST_MATCHES:
            return None
        pairs = cv2.BFMatcher().knnMatch(self._descriptors, descriptors, k=2)
        # One match for each of the photo's points, or a fit could shrink the form onto one.
        matches = {a.trainIdx: a.queryIdx for a, b in pairs if a.distance < DISTINCT * b.distance}
        seen = points[list(matches)] * max(photo.shape) / max(small.shape)
        return _fitted(self._points[list(matches.values())], seen, 0.008 * max(photo.shape))

    def _look_near(self, flat: Grey, reach: int) -> tuple[Array, Array]:
        """The anchors whose patches are within reach, and where each of them is."""
        printed, flat = np.pad(self._printed, PATCH), np.pad(flat, PATCH + reach)
        side, found = 2 * PATCH + 1, []
        for x, y in self._anchors:
            around = flat[y : y + side + 2 * reach, x : x + side + 2 * reach]
            likeness, offset = best_match(around, printed[y : y + side, x : x + side])
            if likeness > LIKE:
                found.append([(x, y), np.add((x, y), offset) - reach])
        places = np.reshape(found, (-1, 2, 2)) + 0.5
        return places[:, 0], places[:, 1]


def best_match(around: Grey, patch: Grey) -> tuple[float, tuple[int, ...]]:
    """The highest correlation of a patch with a part of a larger picture, and where that is."""
    _, likeness, _, corner = cv2.minMaxLoc(cv2.matchTemplate(around, patch, cv2.TM_CCOEFF_NORMED))
    return likeness, tuple(corner)


def _evened(ink: Grey) -> Grey:
    """Faint rules count nearly as much as a dark pen beside them, and noise does not."""
    curve = 255 * np.tanh(np.maximum(np.arange(256) - 4, 0) / 60)
    return cv2.LUT(cv2.GaussianBlur(ink, (0, 0), 1), curve.astype(np.uint8))


def _features(ink: Grey, side: int) -> tuple[Array, Array]:
    scale = min(1, side / max(ink.shape))
    small = cv2.normalize(resized(ink, scale), np.empty(0), 0, 255, cv2.NORM_MINMAX)
    points, descriptors = cv2.SIFT.create(MOST_FEATURES).detectAndCompute(small, None)
    return (np.reshape([point.pt for point in points], (-1, 2)) + 0.5) / scale, descriptors


def _fitted(points: Array, seen: Array, tolerance: float) -> Array | None:
    if len(points) < FEWEST_MATCHES:
        return None
    perspective, fits = cv2.findHomography(points, seen, cv2.USAC_MAGSAC, tolerance)
    return perspective if perspective is not None and fits.sum() >= FEWEST_MATCHES else None


def _area_seen(perspective: Array, shape: tuple[int, ...], photo_shape: tuple[int, ...]) -> float:
    """The form's area in the photo, or 0 if no camera could see it so."""
    outline = cv2.perspectiveTransform(corners_of(0, 0, *shape[::-1])[None], perspective)
    outline = outline.astype(np.float32)
    area = cv2.contourArea(outline, oriented=True)
    return area if cv2.isContourConvex(outline) and 0.01 < area / np.prod(photo_shape) < 10 else 0


def _curled(perspective: Array, anchors: Array, seen: Array, side: float, reach: int) -> Placement:
    """The smooth curl that explains what the perspective does not (a Gaussian process)."""
    left = cv2.perspectiveTransform(seen[None], np.linalg.inv(perspective))[0] - anchors
    bumps, misses = _bumps(anchors, anchors, side), np.hypot(*left.T)
    for _ in range(4):  # An anchor that disagrees with its neighbours is trusted less each time.
        weights = np.linalg.solve(bumps + np.diag(0.003 * reach * (1 + misses**2)), left)
        misses = np.hypot(*(left - bumps @ weights).T)
    return Placement(perspective, anchors, weights, side)


def _bumps(points: Array, anchors: Array, side: float) -> Array:
    squares = np.square(points[:, None] - anchors).sum(axis=2)
    return np.asarray(np.exp(-squares / (2 * (CURL_LENGTH * side) ** 2)))
