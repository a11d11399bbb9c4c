"""Doubts about a page as a whole: which way is up, and whether it could be seen and laid out."""

import numpy as np
from msgspec.structs import replace

from numerink.checks.candidates import likeliest_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import ONE_WAY_UP, digits_of, has_digits
from numerink.page import Cell, Line, Page, outline_of
from numerink.reader.writings import WORDS
from numerink.vision.boxes import CONFIDENCE
from numerink.vision.detection import Detection
from numerink.vision.survey import SURE

TURNED_OVER = str.maketrans("69", "96")
PLAINLY_UPRIGHT = 0.4
CLEAR = 0.9
MOST_SCRAPS, SCRAP_SHARE = 20, 0.8
LOWEST_WRITING = 7  # In the picture's pixels.
FEWEST_SURE, FEWEST_FINDS = 5, 30


def with_way_up_doubted(page: Page, uprightness: float) -> Page:
    """Doubt the numbers of a page that would read as well upside down, as 806 and 908 do."""
    if uprightness > PLAINLY_UPRIGHT:
        return page
    best = [likeliest_of(cell) for cell in page.cells]
    digits = "".join(digits_of(text) for text, _ in best)
    is_told = any(p > CLEAR and set(ONE_WAY_UP) & set(text) for text, p in best)
    if (is_told and uprightness > -PLAINLY_UPRIGHT) or digits == digits[::-1].translate(
        TURNED_OVER
    ):
        return page
    return _with_writing_flagged(page, Flag(Doubt.WAY_UP))


def with_size_doubted(page: Page, detection: Detection) -> Page:
    """Doubt numbers that are too small to show a point, and the page if some may be lost."""
    height, confidences = detection.size / detection.view.scale, detection.boxes[:, CONFIDENCE]
    if height >= LOWEST_WRITING or not len(confidences):
        return page
    flag = Flag(Doubt.TOO_SMALL, str(int(height)))
    page = _with_writing_flagged(page, flag)
    if np.count_nonzero(confidences > SURE) < FEWEST_SURE and len(confidences) < FEWEST_FINDS:
        return page  # The specks of a blank page are as small.
    return _with_notice(page, (0, 0, *detection.view.original_size), flag)


def with_scraps_gathered(page: Page) -> Page:
    """Where many loose pieces are hardly readable, ask a person once to look at them all."""
    loose = [cell for block in page.blocks if isinstance(block, Line) for cell in block.cells]
    best = {cell: likeliest_of(cell) for cell in loose}
    numbers = {cell: p for cell, (text, p) in best.items() if has_digits(text)}
    scraps = {cell for cell, probability in numbers.items() if probability < CLEAR}
    if len(scraps) <= max(MOST_SCRAPS, SCRAP_SHARE * len(numbers)):
        return page

    def silenced(cell: Cell) -> Cell:
        writings = tuple(replace(writing, candidates=WORDS) for writing in cell.writings)
        return replace(cell, writings=writings) if cell in scraps else cell

    lefts, tops, rights, bottoms = zip(*(cell.box for cell in scraps), strict=True)
    area = min(lefts), min(tops), max(rights), max(bottoms)
    return _with_notice(page.with_cells(silenced), area, Flag(Doubt.NO_LAYOUT, str(len(scraps))))


def _with_writing_flagged(page: Page, flag: Flag) -> Page:
    return page.with_cells(
        lambda cell: replace(cell, flags=(*cell.flags, flag)) if cell.writings else cell
    )


def _with_notice(page: Page, area: tuple[int, int, int, int], flag: Flag) -> Page:
    notice = Line((Cell(outline_of(area), flags=(flag,)),))
    return replace(page, blocks=(*page.blocks, notice))
