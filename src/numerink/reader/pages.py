"""One picture to its page: detect, lay out, recognise."""

from dataclasses import dataclass, field

import numpy as np

from numerink.nn import Array
from numerink.page import Cell, Line, Page, Writing
from numerink.reader.cells import recognised
from numerink.reader.detector import Detector, load_detector
from numerink.reader.model import Reader, load_reader
from numerink.reader.page_doubts import with_scraps_gathered, with_way_up_doubted
from numerink.records import Layout
from numerink.vision.boxes import CONFIDENCE, HEIGHT, bounds
from numerink.vision.crops import crop_of_whole
from numerink.vision.detection import Detection
from numerink.vision.layout import laid_out

# A picture this low, and at most so many heights wide, has no room for two numbers.
LOWEST_PAGE, WIDEST_CELL = 44, 3
TALLEST_CROP = 160  # Pixels. A lower picture in which no writing is found may hold a faint number.
CROP_SHARE = 0.2  # Writing that fills this much of a picture's height may be all there is.
SURE = 0.9


@dataclass(frozen=True)
class PageReader:
    reader: Reader = field(default_factory=load_reader)
    layout: Layout = Layout.AUTO
    turn: int | None = None
    """Degrees anticlockwise that make a picture upright, where the user knows."""
    detector: Detector = field(default_factory=load_detector)

    def read(self, picture: Array) -> Page:
        """Read a colour picture. The page has no name yet, and is not checked."""
        height, width, _ = picture.shape
        is_cell = height <= LOWEST_PAGE and width <= WIDEST_CELL * height
        if self.layout is Layout.FIELD or (self.layout is Layout.AUTO and is_cell):
            return self._as_one_field(picture)
        detection = self.detector.detect(picture, self.turn)
        if self.layout is Layout.AUTO and _is_one_field(detection):
            return self._as_one_field(picture)
        if not len(detection.boxes):
            return _one_cell(picture, ())
        flat = laid_out(detection, self.layout is not Layout.PAGE, self.layout is Layout.TABLE)
        if not (blocks := recognised(flat, picture, self.reader)):
            return _one_cell(picture, ())
        page = Page("", 1, tuple(blocks), round(detection.view.rotation) % 360)
        return with_scraps_gathered(with_way_up_doubted(page, detection.uprightness))

    def _as_one_field(self, picture: Array) -> Page:
        """Show the recogniser all of the picture, with every faint stroke and its borders as borders."""
        height, width, _ = picture.shape
        turn = self.turn or 0
        size = (height, width) if turn % 180 else (width, height)
        frame = width / 2, height / 2, *size, float(np.radians(turn))
        (candidates,) = self.reader.recognise(
            [crop_of_whole(np.ascontiguousarray(np.rot90(picture, turn // 90)))]
        )
        return _one_cell(picture, (Writing(frame, tuple(candidates)),), turn)


def _is_one_field(detection: Detection) -> bool:
    """Tell whether a picture is a crop of one number, perhaps with scraps of its neighbours."""
    _, height = detection.view.original_size
    sure = detection.boxes[(detection.boxes[:, CONFIDENCE] > SURE)]
    if not len(sure):
        return height <= TALLEST_CROP
    tallest = sure[sure[:, HEIGHT].argmax()]
    is_small = height <= TALLEST_CROP
    if tallest[HEIGHT] < CROP_SHARE * detection.view.size[1] or (
        detection.view.rotation % 360 >= 45
        and detection.view.rotation % 360 <= 315
        and not is_small
    ):
        return False
    left, top, right, bottom = bounds(sure).T
    is_whole = (
        (top > 0) & (bottom < detection.view.size[1]) & (sure[:, HEIGHT] > 0.5 * tallest[HEIGHT])
    )
    return bool(np.count_nonzero(is_whole) <= 1 and is_small)


def _one_cell(picture: Array, writings: tuple[Writing, ...], rotation: int = 0) -> Page:
    height, width, _ = picture.shape
    corners = (0, 0), (width, 0), (width, height), (0, height)
    outline = corners[rotation // 90 :] + corners[: rotation // 90]
    return Page("", 1, (Line((Cell(outline, writings=writings),)),), rotation)
