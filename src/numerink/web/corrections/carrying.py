"""Moving corrections to a scan that has been edited: turned, cropped, brightened or saved again."""

from collections.abc import Sequence

import cv2
import numpy as np
from msgspec.structs import replace
from PIL import Image

from numerink.nn import Array
from numerink.page import Cell, Outline, outline_of
from numerink.vision.boxes import cut, from_corners, grown
from numerink.web.corrections.edits import Correction

THUMBNAIL_SIDE = 1400
FEATURES, DISTINCT, FEWEST_MATCHES = 3000, 0.75, 12
SAME_INK = 0.85  # The correlation of a place in the two pictures.
SAME_SHEET = 0.7  # Where fewer of the places are alike, it is another copy of one form.


def thumbnail_of(picture: Image.Image) -> Image.Image:
    small = picture.convert("L")
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return small


def carried(
    corrections: Sequence[Correction], thumbnail: Image.Image, width: int, picture: Image.Image
) -> list[Correction]:
    """Return, in their places on `picture`, the corrections whose writing is still there.

    They were made on a picture of that `width`, of which only the `thumbnail` is left.
    """
    before, now = np.asarray(thumbnail), np.asarray(thumbnail_of(picture))
    if (matrix := _homography(before, now)) is None:
        return []
    restored = cv2.warpPerspective(
        now, matrix, thumbnail.size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    )
    kept, looked_for = [], 0
    for correction in corrections:
        old = np.multiply(
            correction.outline or outline_of(correction.box, 0), thumbnail.width / width
        )
        new = cv2.perspectiveTransform(old[None], matrix)[0] * picture.width / now.shape[1]
        if ((new.mean(axis=0) > 0) & (new.mean(axis=0) < picture.size)).all():
            looked_for += 1
            if _are_alike(before, restored, old):
                outline: Outline = tuple(
                    (x, y) for x, y in np.rint(new).clip(0).astype(int).tolist()
                )
                kept.append(
                    replace(
                        correction, box=Cell(outline).box, outline=correction.outline and outline
                    )
                )
    return kept if len(kept) >= SAME_SHEET * looked_for else []


def _homography(before: Array, now: Array) -> Array | None:
    """Match SIFT features by Lowe's ratio test, and fit them by RANSAC."""
    sift = cv2.SIFT.create(FEATURES)
    (old, old_looks), (new, new_looks) = (
        sift.detectAndCompute(p, np.ones_like(p)) for p in (before, now)
    )
    if min(len(old), len(new)) < FEWEST_MATCHES:
        return None
    pairs = cv2.BFMatcher().knnMatch(old_looks, new_looks, 2)
    matches = [best for best, second in pairs if best.distance < DISTINCT * second.distance]
    if len(matches) < FEWEST_MATCHES:
        return None
    points = np.array([(old[match.queryIdx].pt, new[match.trainIdx].pt) for match in matches])
    matrix, inliers = cv2.findHomography(points[:, 0], points[:, 1], cv2.RANSAC, 2)
    return matrix if np.count_nonzero(inliers) >= FEWEST_MATCHES else None


def _are_alike(before: Array, now: Array, outline: Array) -> bool:
    """Compare a place without its edges, where a cell's ruling lines would always agree."""
    inner = grown(from_corners(outline), np.full(4, -0.1))
    first, second = (cv2.GaussianBlur(cut(p, inner, 32), (0, 0), 1) for p in (before, now))
    is_bare = max(first.std(), second.std()) < 4
    return bool(is_bare or cv2.matchTemplate(first, second, cv2.TM_CCOEFF_NORMED)[0, 0] > SAME_INK)
