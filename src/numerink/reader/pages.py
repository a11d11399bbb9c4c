"""One picture to its page: detect, lay out, recognise."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from numerink.checks.candidates import likeliest_of
from numerink.nn import Array
from numerink.numbers import NO_VALUE
from numerink.page import Cell, Line, Page, outline_of
from numerink.reader.cells import recognised
from numerink.reader.detector import Detector, load_detector
from numerink.reader.fields import (
    field_page,
    field_page_if_one,
    is_too_small_for_more,
    or_one_number,
)
from numerink.reader.model import Reader, shipped_reader
from numerink.reader.page_doubts import with_scraps_gathered, with_size_doubted, with_way_up_doubted
from numerink.records import Layout
from numerink.vision.detection import Detection
from numerink.vision.ink import emboldened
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
        page = self._page_of(detection, picture)
        if may_be_field:
            page = or_one_number(page, self._as_huge(picture, detection, page))
        return with_size_doubted(page, detection)

    def _as_huge(self, picture: Array, detection: Detection, page: Page) -> Iterator[Page]:
        """Read a picture in ways that keep a huge, thin digit, which fades as it is shrunk."""
        yield field_page(picture, self.reader)
        texts = {writing.candidates[0].text for cell in page.cells for writing in cell.writings}
        if len(detection.boxes) and texts <= {"", NO_VALUE}:  # They may be pieces of one.
            bold = emboldened(picture)
            yield self._page_of(self.detector.detect(bold, self.turn), bold)

    def _page_of(self, detection: Detection, picture: Array) -> Page:
        if not len(detection.boxes):
            return _blank_page(picture)
        flat = laid_out(detection, self.layout is not Layout.PAGE, self.layout is Layout.TABLE)
        blocks = recognised(flat, picture, self.reader)
        page = Page("", 1, tuple(blocks), round(detection.view.rotation) % 360)
        if not page.tables and not any(likeliest_of(cell).text for cell in page.cells):
            return _blank_page(picture)
        return with_scraps_gathered(with_way_up_doubted(page, detection.uprightness))


def _blank_page(picture: Array) -> Page:
    height, width, _ = picture.shape
    return Page("", 1, (Line((Cell(outline_of((0, 0, width, height), 0)),)),))
