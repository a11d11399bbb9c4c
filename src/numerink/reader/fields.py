"""A picture that is the crop of one number.

Taken whole, it shows the recogniser every faint stroke, and its borders as borders.
"""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import likeliest_of
from numerink.doubts import Doubt, Flag
from numerink.nn import Array
from numerink.numbers import is_well_formed
from numerink.page import Cell, Line, Page, Writing, outline_of
from numerink.reader.model import Reader
from numerink.vision.boxes import CONFIDENCE, GAPPED, HEIGHT, LIGHT, X, Y, bounds, moved
from numerink.vision.crops import crop_of_whole
from numerink.vision.detection import Detection
from numerink.vision.strips import has_a_space, strip_of

# A picture this low, and at most so many heights wide, has no room for two numbers.
LOWEST_PAGE, WIDEST_CELL = 44, 3
TALLEST_CELL = 160  # Pixels. In a lower picture, the recogniser sees more than the detector does.
FILLING = 0.3  # Writing that takes this much of a taller picture's height is all that there is.
SURE = 0.7
CLOSE, NEAR = 0.45, 1.2  # In heights. Pieces this close are one number, and this near may be.
LEVEL = 0.5  # Nor are they further above or below each other than this.
PLAUSIBLE, CLEAR = 0.5, 0.7
FEW = 3
WIDE = 0.4  # A gap of this much of a strip's height parts numbers even in a crop.
DOUBT = (Flag(Doubt.ONE_OR_SEVERAL),)


def is_too_small_for_more(picture: Array) -> bool:
    height, width, _ = picture.shape
    return bool(height <= LOWEST_PAGE and width <= WIDEST_CELL * height)


def field_page(picture: Array, reader: Reader, turn: int = 0, flags: tuple[Flag, ...] = ()) -> Page:
    """Read all of a picture as one number."""
    upright = np.ascontiguousarray(np.rot90(picture, turn // 90))
    (candidates,) = reader.recognise([crop_of_whole(upright)])
    height, width, _ = picture.shape
    frame = width / 2, height / 2, upright.shape[1], len(upright), float(np.radians(turn))
    writings = (Writing(frame, tuple(candidates)),)
    cell = Cell(outline_of((0, 0, width, height), turn), writings=writings, flags=flags)
    return Page("", 1, (Line((cell,)),), turn)


def or_one_number(page: Page, others: Iterable[Page]) -> Page:
    """For a page with no clear number, take the first other reading of it that is just one."""
    cells = [cell for cell in page.cells if cell.writings]
    if len(cells) > FEW or any(_chance_of_number(cell) > PLAUSIBLE for cell in cells):
        return page
    for other in others:
        first, *more = other.cells
        if not more and _chance_of_number(first) > CLEAR:
            return other
    return page


def _chance_of_number(cell: Cell) -> float:
    text, probability = likeliest_of(cell)
    return probability if text and is_well_formed(text) else 0


def field_page_if_one(picture: Array, detection: Detection, reader: Reader) -> Page | None:
    """Read a picture as one upright number, unless the detector has found otherwise."""
    height, is_low = len(picture), len(picture) <= TALLEST_CELL
    boxes = moved(detection.boxes[detection.boxes[:, CONFIDENCE] > SURE], detection.view.to_picture)
    if not len(boxes):
        return field_page(picture, reader) if is_low else None
    tallest = boxes[:, HEIGHT].max()
    is_turned = (
        np.cos(np.radians(detection.view.rotation)) < 0.9 and detection.uprightness > PLAUSIBLE
    )
    # Light writing may stand on a dark panel, which the whole picture does not show.
    if is_turned or (boxes[:, LIGHT] > 0.5).all() or tallest < FILLING * height / (1 + is_low):
        return None
    # Scraps of the neighbours lie along the edges.
    is_scrap = (boxes[:, HEIGHT] < tallest / 2) | (np.abs(boxes[:, Y] / height - 0.5) > 0.38)
    if np.count_nonzero(~is_scrap) < 2:
        if not is_low and len(boxes) > 1:
            return None
        page = field_page(picture, reader)
        if likeliest_of(next(page.cells)).text.isdigit() and (
            boxes[~is_scrap, GAPPED].any() or has_a_space(strip_of(crop_of_whole(picture)), WIDE)
        ):
            return page.with_cells(lambda cell: replace(cell, flags=DOUBT))
        return page
    pieces = boxes[~is_scrap]
    left, _, right, _ = bounds(pieces[np.argsort(pieces[:, X])]).T
    gap = (left[1:] - right[:-1]).max() / tallest
    drop = np.ptp(pieces[:, Y]) / tallest
    # Two lines do not overlap, as a number and its underline may in a small crop.
    if gap > NEAR or drop > (1 if is_low else LEVEL):
        return None
    may_be_several = gap > CLOSE or drop > LEVEL
    page = field_page(picture, reader, flags=DOUBT if may_be_several else ())
    return page if _chance_of_number(next(page.cells)) > PLAUSIBLE * may_be_several else None
