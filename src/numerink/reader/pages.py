"""One picture to its page: detect, lay out, recognise."""

from dataclasses import dataclass, field

from numerink.nn import Array
from numerink.page import Cell, Line, Page, outline_of
from numerink.reader.cells import recognised
from numerink.reader.detector import Detector, load_detector
from numerink.reader.fields import (
    field_page,
    field_page_if_better,
    field_page_if_one,
    is_too_small_for_more,
)
from numerink.reader.model import Reader, shipped_reader
from numerink.reader.page_doubts import with_scraps_gathered, with_way_up_doubted
from numerink.records import Layout
from numerink.vision.detection import Detection
from numerink.vision.layout import laid_out


@dataclass(frozen=True)
class PageReader:
    reader: Reader = field(default_factory=shipped_reader)
    layout: Layout = Layout.AUTO
    turn: int | None = None
    """Degrees anticlockwise that make a picture upright, where the user knows."""
    detector: Detector = field(default_factory=load_detector)

    def read(self, picture: Array) -> Page:
        """Read a colour picture. The page has no name yet, and is not checked."""
        is_auto = self.layout is Layout.AUTO
        if self.layout is Layout.FIELD or (is_auto and is_too_small_for_more(picture)):
            return field_page(picture, self.reader, self.turn or 0)
        detection = self.detector.detect(picture, self.turn)
        may_be_field = is_auto and not self.turn
        if may_be_field and (page := field_page_if_one(picture, detection, self.reader)):
            return page
        page = self._page_of(detection, picture) if len(detection.boxes) else _blank_page(picture)
        return field_page_if_better(picture, page, self.reader) if may_be_field else page

    def _page_of(self, detection: Detection, picture: Array) -> Page:
        flat = laid_out(detection, self.layout is not Layout.PAGE, self.layout is Layout.TABLE)
        if not (blocks := recognised(flat, picture, self.reader)):
            return _blank_page(picture)
        page = Page("", 1, tuple(blocks), round(detection.view.rotation) % 360)
        return with_scraps_gathered(with_way_up_doubted(page, detection.uprightness))


def _blank_page(picture: Array) -> Page:
    height, width, _ = picture.shape
    return Page("", 1, (Line((Cell(outline_of((0, 0, width, height), 0)),)),))
