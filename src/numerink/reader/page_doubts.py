"""Doubts about a page as a whole: which way is up, and whether it could be seen and laid out."""

from msgspec.structs import replace

from numerink.checks.candidates import likeliest_of
from numerink.doubts import Doubt, Flag
from numerink.numbers import ONE_WAY_UP, digits_of, has_digits
from numerink.page import Cell, Line, Page, outline_of
from numerink.reader.cells import WORDS
from numerink.vision.boxes import CONFIDENCE
from numerink.vision.detection import Detection
from numerink.vision.survey import SURE

TURNED_OVER = str.maketrans("69", "96")
PLAINLY_UPRIGHT = 0.4
CLEAR = 0.9
MOST_SCRAPS, SCRAP_SHARE = 20, 0.8
LOWEST_WRITING, FEWEST_PIECES = 5.5, 5  # The first is in the picture's pixels.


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
    flags = (Flag(Doubt.WAY_UP),)
    return page.with_cells(
        lambda cell: replace(cell, flags=cell.flags + flags) if cell.writings else cell
    )


def with_size_doubted(page: Page, detection: Detection) -> Page:
    """Ask a person once to look at a page whose writing is too small to be all found."""
    height = detection.size / detection.view.scale
    if height > LOWEST_WRITING or (detection.boxes[:, CONFIDENCE] > SURE).sum() < FEWEST_PIECES:
        return page
    whole = 0, 0, *detection.view.original_size
    return _with_notice(page, whole, Flag(Doubt.TOO_SMALL, f"{height:.0f}"))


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


def _with_notice(page: Page, area: tuple[int, int, int, int], flag: Flag) -> Page:
    notice = Line((Cell(outline_of(area), flags=(flag,)),))
    return replace(page, blocks=(*page.blocks, notice))
