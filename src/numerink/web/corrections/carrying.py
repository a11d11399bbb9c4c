"""Moving edits to a scan that has been changed: turned, cropped, brightened or saved again."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

import cv2
import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike
from PIL import Image

from numerink.errors import InputError
from numerink.nn import Array
from numerink.page import Outline, box_of, outline_of
from numerink.vision.boxes import cut, from_corners, grown
from numerink.web.corrections.edits import Correction, Edits
from numerink.web.mending.mends import Mends
from numerink.web.mending.meshes import Mesh, turn_of

Move: TypeAlias = Callable[[ArrayLike], Array]
"""Takes points from the earlier picture to the present one."""

THUMBNAIL_SIDE = 1400
FEATURES, DISTINCT, FEWEST_MATCHES = 3000, 0.75, 12
SAME_INK = 0.85  # The correlation of a place in the two pictures.
SAME_SHEET = 0.7  # Where fewer of the places are alike, it is another copy of one form.


def thumbnail_of(picture: Image.Image) -> Image.Image:
    small = picture.convert("L")
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    return small


def carried_over(
    former: Edits, thumbnail: Image.Image | None, edits: Edits, picture: Image.Image
) -> Edits:
    """Add to a picture's `edits` those of a `former` one, of which only the `thumbnail` is left.

    A correction goes only if its writing is still there, and nothing goes to another sheet.
    """
    total = len(former.corrections) + (former.mends != Mends())
    nothing = replace(edits, carried=(0, total))
    if not (thumbnail and former.width):
        return nothing
    before, now = np.asarray(thumbnail), np.asarray(thumbnail_of(picture))
    if (matrix := _homography(before, now)) is None:
        return nothing
    restored = cv2.warpPerspective(
        now, matrix, thumbnail.size, flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    )
    shrunk, enlarged = thumbnail.width / former.width, picture.width / now.shape[1]

    def move(points: ArrayLike) -> Array:
        moved = cv2.perspectiveTransform(shrunk * np.reshape(points, (1, -1, 2)), matrix)
        return np.asarray(enlarged * moved).reshape(np.shape(points))

    outlines = {one: np.array(one.outline or outline_of(one.box)) for one in former.corrections}
    middles = {one: move(outline.mean(axis=0)) for one, outline in outlines.items()}
    in_sight = [one for one, at in middles.items() if ((at > 0) & (at < picture.size)).all()]
    alike = [one for one in in_sight if _are_alike(before, restored, shrunk * outlines[one])]
    if len(alike) < SAME_SHEET * len(in_sight):
        return nothing
    new = [
        _moved(one, move(outlines[one]))
        for one in alike
        if not any(_says(own, one.text, middles[one]) for own in edits.corrections)
    ]
    mends = edits.mends
    with suppress(InputError):  # Too little of its crop may be left.
        mends = _mends_moved(former.mends, move) if mends == Mends() else mends
    counts = len(alike) + (former.mends != Mends() != mends), total
    return replace(edits, corrections=(*new, *edits.corrections), mends=mends, carried=counts)


def _says(correction: Correction, text: str | None, point: Array) -> bool:
    start, end = np.reshape(correction.box, (2, 2))
    return correction.text == text and bool(((start <= point) & (point <= end)).all())


def _moved(correction: Correction, corners: Array) -> Correction:
    outline = _on_picture(corners)
    box = box_of(outline)
    return replace(correction, box=box, outline=correction.outline and outline, is_carried=True)


def _mends_moved(mends: Mends, move: Move) -> Mends:
    unit = outline_of((0, 0, 100, 100), mends.turn or 0)
    return Mends(
        None if mends.turn is None else turn_of(move(unit)),
        mends.crop and box_of(_on_picture(move(outline_of(mends.crop)))),
        tuple(Mesh(move(points)).rounded() for points in mends.grids),
        mends.fields_at and Mesh(move(mends.fields_at)).rounded(),
    )


def _on_picture(corners: Array) -> Outline:
    return tuple((x, y) for x, y in np.rint(corners).clip(0).astype(int).tolist())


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
