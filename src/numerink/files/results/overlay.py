"""A page with its cells and readings drawn on it."""

import math
from functools import lru_cache
from statistics import median

from PIL import Image, ImageDraw, ImageFont

from numerink.files.results.rows import has_words, shown
from numerink.numbers import HALF
from numerink.page import Cell, Page, Status, Table

# These differ for colour-blind eyes too, and a doubtful reading also ends in "?".
COLOURS = {
    Status.BLANK: "#A0A0A0",
    Status.OTHER: "#0072B2",
    Status.OK: "#00785A",
    Status.REVIEW: "#D55E00",
}
SIDES = 800, 2400  # The longer side is brought between these, unless the page is dense.
LONGEST_SIDE = 6000
ROOMY_CELL = 56  # Pixels of height in which a label hides little of the ink.
LABEL_SHARE = 0.26  # Of a cell's height.
SMALLEST_LABEL = 11  # Pixels.
LARGEST_LABEL = 1 / 48  # Of the longer side; more would hide the neighbours' ink.


def draw_overlay(picture: Image.Image, page: Page) -> Image.Image:
    cells = [(cell, isinstance(block, Table)) for block in page.blocks for cell in block.cells]
    labelled = [(cell, in_table) for cell, in_table in cells if _label_of(cell)]
    scale = _scale(max(picture.size), [_least_side(cell) for cell, _ in labelled])
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    overlay = picture.resize(size).convert("RGB")
    draw = ImageDraw.Draw(overlay)
    # Neighbouring cells share an edge, and the doubtful one's colour must be the one on top.
    for cell, _ in sorted(cells, key=lambda pair: list(COLOURS).index(pair[0].value.status)):
        corners = [(x * scale, y * scale) for x, y in cell.outline]
        width = {Status.BLANK: 1, Status.REVIEW: 3}.get(cell.value.status, 2)
        draw.line([*corners, corners[0]], COLOURS[cell.value.status], width)
    for cell, in_table in labelled:
        _draw_label(draw, cell, scale, in_table)
    return overlay


def _scale(side: int, cell_sides: list[float]) -> float:
    """Enlarge a page of small cells until their labels fit."""
    usual = min(max(side, SIDES[0]), SIDES[1]) / side
    roomy = ROOMY_CELL / max(1, median(cell_sides)) if cell_sides else 0
    return max(usual, min(roomy, LONGEST_SIDE / side))


def _least_side(cell: Cell) -> float:
    first, second, _, fourth = cell.outline
    return min(math.dist(first, second), math.dist(first, fourth))


def _label_of(cell: Cell) -> str:
    """Return a cell's label. Words get none: they hide much, and the font lacks many letters."""
    return "" if has_words(cell.value) else shown(cell.value).replace(HALF, " 1/2")


def _draw_label(draw: ImageDraw.ImageDraw, cell: Cell, scale: float, in_table: bool) -> None:
    """Draw a label at the upper left of a table's cell, or above a box that is tight on ink."""
    text = _label_of(cell)
    start, end = _top_edge(cell)
    size = min(LABEL_SHARE * scale * _least_side(cell), LARGEST_LABEL * max(draw.im.size))
    if in_table:  # A long reading must not cover its neighbour's.
        size = min(size, 1.6 * scale * math.dist(start, end) / len(text))
    size = round(max(size, SMALLEST_LABEL))
    font = _font(size)
    height, width = size + 2, font.getlength(text) + 6
    left = max(0, min(scale * start[0], draw.im.size[0] - width))
    top = max(0, scale * start[1] - (0 if in_table else height))
    draw.rectangle((left, top, left + width, top + height), COLOURS[cell.value.status])
    draw.text((left + 3, top + height / 2), text, "white", font, anchor="lm")


def _top_edge(cell: Cell) -> list[tuple[float, float]]:
    """Return its ends from left to right. A wide, tilted cell has a short side that lies higher."""
    edges = zip(cell.outline, [*cell.outline[1:], cell.outline[0]], strict=True)
    *_, start, end = min(
        (abs(y - y2) > abs(x - x2), y + y2, (x, y), (x2, y2)) for (x, y), (x2, y2) in edges
    )
    return sorted([start, end])


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
