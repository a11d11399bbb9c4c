"""Finding rows of separate boxes for one digit each, outlined or shaded."""

from collections.abc import Iterator

import cv2
import numpy as np

from numerink.vision.ink import FAINTEST_INK, Array, Grey, resized
from numerink.vision.tables.courses import Rule
from numerink.vision.tables.grid import NARROWEST, Grid
from numerink.vision.tables.tracing import STEP, middles

SQUARENESS = 0.9  # The share of its rectangle that a box fills. A round 0 fills 0.79.
LETTER = 22  # Pixels. Up to this size, a thickened letter is as square as a box.
WIDEST_GAP = 0.7  # In widths of a box.


def find_boxes(grey: Grey) -> Iterator[Grid]:
    """Each row of boxes as a grid, with a rule in every gap."""
    largest = min(max(grey.shape) // 6, min(grey.shape))
    if largest <= NARROWEST:
        return
    lined = _lined(grey)
    # Mending the breaks in an outline also joins boxes that stand close, so both are tried.
    mended = cv2.dilate(lined, np.ones((3, 3), np.uint8))
    boxes, taken = [], np.zeros(grey.shape, bool)
    for mask, smallest in (_shaded(grey, largest), LETTER), (lined, NARROWEST), (mended, LETTER):
        for box in _rectangles(mask, largest):
            x, y, width, height = map(int, box)
            if min(width, height) > smallest and not taken[y, x]:
                taken[
                    max(0, y - height // 2) : y + height // 2,
                    max(0, x - width // 2) : x + width // 2,
                ] = True
                boxes.append(box)
    for row in _rows(np.reshape(sorted(boxes), (-1, 4))):
        yield _as_grid(row, grey.shape)


def _shaded(grey: Grey, largest: int) -> Grey:
    window = np.ones((largest // 4 | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(resized(grey, 1 / 4), cv2.MORPH_CLOSE, window)
    limit = cv2.resize(cv2.convertScaleAbs(paper, alpha=1 - FAINTEST_INK), grey.shape[::-1])
    return cv2.compare(cv2.blur(grey, (3, 3)), limit, cv2.CMP_LT)


def _lined(grey: Grey) -> Grey:
    """The cores of thin lines, so that blurred outlines stay apart."""
    ink = cv2.morphologyEx(cv2.blur(grey, (2, 2)), cv2.MORPH_BLACKHAT, np.ones((9, 9), np.uint8))
    nearby = cv2.dilate(ink, np.ones((3, 3), np.uint8))
    limit = cv2.max(nearby // 2, cv2.convertScaleAbs(grey, alpha=FAINTEST_INK / 1.5, beta=1))
    return cv2.compare(ink, limit, cv2.CMP_GT)


def _rectangles(mask: Grey, largest: int) -> Iterator[list[float]]:
    """The middle, width and height of the shapes that are rectangles once filled."""
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    filled = np.zeros_like(mask)
    for n, outline in enumerate(outlines):
        if family[0, n, 3] < 0 and NARROWEST < cv2.boundingRect(outline)[3] <= largest:
            cv2.fillPoly(filled, [outline], 255)
    # Strokes that stick out of a box, or join two, are thinner than any box.
    filled = np.asarray(cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8)))
    for outline in cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        middle, sides, angle = cv2.minAreaRect(outline)
        width, height = sides if abs(angle) < 45 else sides[::-1]
        is_square = cv2.contourArea(outline) > SQUARENESS * width * height
        if is_square and width > NARROWEST and 0.4 < width / height < 1.35:
            yield [*middle, width + 1, height + 1]


def _rows(boxes: Array) -> Iterator[Array]:
    free = np.ones(len(boxes), bool)
    for first in range(len(boxes)):
        row = [first]
        while free[row[-1]]:
            free[row[-1]] = False
            right, down, wider, taller = ((boxes - boxes[row[-1]]) / boxes[row[-1], 2]).T
            is_next = (abs(down) < 0.3) & (abs(wider) < 0.25) & (abs(taller) < 0.25)
            is_next &= free & (right > 0.9) & (right < 1 + WIDEST_GAP)
            row += np.flatnonzero(is_next)[:1].tolist()
        if len(row) > 1:
            yield boxes[row]


def _as_grid(row: Array, shape: tuple[int, ...]) -> Grid:
    x, y, widths, heights = row.T
    slope, start = np.polyfit(x, y, 1)
    along, down = (middles(np.arange(side // STEP)) for side in shape[::-1])
    edge, height = 0.06 * float(widths.mean()), float(np.median(heights))

    def rule(course: Array, level: float, half: float) -> Rule:
        return Rule(course, np.ones(len(course), bool), level, reach=(-half - edge, half + edge))

    unevenness = float(abs(y - start - slope * x).max() + abs(heights - height).max() / 2)
    lefts, rights = np.append(x - widths / 2, 0), np.append(0, x + widths / 2)
    lefts[-1], rights[0] = rights[-1], lefts[0]
    return Grid(
        [rule(start + slope * along + up, up, unevenness) for up in (-height / 2, height / 2)],
        [
            rule(middle - slope * (down - start - slope * middle), middle, half)
            for middle, half in zip((lefts + rights) / 2, abs(lefts - rights) / 2, strict=True)
        ],
    )
