"""What a page holds besides tables. Each block fills an area from the top, and returns its end."""

from dataclasses import replace

import numpy as np

from numerink.synth import strokes
from numerink.synth.cells import LENGTHS, PRINTED, Column, fill_cell
from numerink.synth.entries import Entry, Kind
from numerink.synth.sheet import Area, Sheet

NOTES = {
    Kind.NUMBER: 10, Kind.WORD: 6, Kind.QUANTITY: 1, Kind.STRUCK: 0.4, Kind.SCRIBBLE: 0.5,
    Kind.GRADE: 0.3, Kind.SIGN: 0.3, Kind.SPACED_NUMBER: 0.5,
}  # fmt: skip


def form_lines(sheet: Sheet, area: Area) -> float:
    """Print labels, each followed by a line, a box or digit boxes to write in."""
    rng, top = sheet.rng, area.top
    pitch, style = sheet.size * rng.uniform(1.5, 3.5), sheet.any_rule_style()
    field = rng.weighted({"line": 3, "dots": 3, "box": 3, "digit boxes": 2.5, "bare": 1})
    for _ in range(min(rng.randint(1, 8), int(area.height / pitch))):
        left, bottom = area.left, top + pitch
        while left < min(area.right, sheet.extent.right) and bottom > 0:
            label = sheet.draw_entry(Kind.PRINTED_WORDS, rng.choice([2, 4, 6, 8, 12, 16]))
            column = Column.any(sheet, rng.scale(1.1, 3), field == "box")
            if field == "digit boxes":
                length = rng.randint(2, 8)
                width = length * sheet.size * rng.uniform(1.05, 1.9)
                column = replace(column, kind=Kind.DIGIT, length=length, width=width)
            start = left + label.aspect * sheet.print_size + sheet.size * rng.scale(0.2, 2)
            if start + column.width > area.right:
                break
            height = min(0.92 * pitch, sheet.size * rng.uniform(1.3, 2.2))
            cell = Area(start, bottom - height, start + column.width, bottom)
            is_boxed = field == "box" or column.kind is Kind.DIGIT
            _put(
                sheet,
                label,
                left,
                bottom - is_boxed * (height - sheet.print_size) / 2,
                sheet.print_size,
            )
            if is_boxed and not (column.kind is Kind.DIGIT and column.box_gap):
                for edge in (0, 2):
                    sheet.rule((cell[edge], cell.top), (cell[edge], bottom), style)
                    sheet.rule((start, cell[edge + 1]), (cell.right, cell[edge + 1]), style)
            elif field in ("line", "dots") and not is_boxed:
                line = sheet.dotted(style) if field == "dots" else style
                sheet.rule((start, bottom), (cell.right, bottom), line)
            column = replace(column, filled=max(0.7, column.filled))
            fill_cell(sheet, cell, column, 0.15, 0 if is_boxed else rng.uniform(0.5, 1.4))
            left = cell.right + sheet.size * rng.scale(0.6, 8)
        top = bottom
    return top


def notes(sheet: Sheet, area: Area) -> float:
    """Write lines of loose handwriting, dense or sparse."""
    rng, top = sheet.rng, area.top
    kinds: dict[Kind, float] = rng.choice(
        [
            NOTES,
            NOTES,
            {Kind.NUMBER: 1},
            {Kind.NUMBER: 1},
            {Kind.DIGIT: 1},
            {Kind.DIGIT: 1},
            {Kind.WORD: 1},
        ]
    )
    size = sheet.size * (rng.scale(1.5, 4) if rng.happens(0.15) else 1)
    unevenness = rng.choice([1, 1, 2.2])
    spacing, pitch = rng.scale(0.6, 5), size * rng.scale(1.25 + 0.1 * unevenness**2, 4)
    slope, length = rng.gauss(0, 0.06) * rng.happens(0.3), rng.weighted(LENGTHS)
    for _ in range(min(rng.randint(1, 10), int(area.height / pitch))):
        left, gap_before = area.left + rng.uniform(0, 2) * sheet.size, 0.0
        end = area.right if rng.happens(0.6) else rng.uniform(area.left, area.right)
        while left < sheet.extent.right and top + pitch > 0:
            kind = rng.weighted(kinds)
            count = length if rng.happens(0.5) else rng.weighted(LENGTHS)
            entry = sheet.draw_entry(kind, rng.choice([3, 4, 6, 8]) if kind is Kind.WORD else count)
            height = size * rng.around_one(0.1 * unevenness)
            clear = 1.5 * max(gap_before, entry.widest_gap) + 0.25
            left += height * max(clear, spacing * rng.around_one(0.25))
            if left + entry.aspect * height > end:
                break
            middle = left + entry.aspect * height / 2 - sheet.extent.right / 2
            bottom = top + pitch + slope * middle + rng.gauss(0, 0.08 * unevenness) * height
            left, gap_before = _put(sheet, entry, left, bottom, height, slope), entry.widest_gap
        top += pitch
    if top > area.top and rng.happens(0.15):
        _brace(sheet, area.left, area.top, top)
    return top + abs(slope) * sheet.extent.right / 2


def prose(sheet: Sheet, area: Area) -> float:
    """Print a title, or a paragraph."""
    rng, top, is_title = sheet.rng, area.top, sheet.rng.happens(0.4)
    size = max(4.5, sheet.print_size * (rng.scale(1, 2.4) if is_title else rng.uniform(0.7, 1)))
    pitch = size * rng.uniform(1.4, 2)
    for _ in range(min(1 if is_title else rng.randint(1, 6), int(area.height / pitch))):
        left = area.left + is_title * rng.uniform(0, 0.4) * area.width
        top += pitch
        while left < sheet.extent.right and top > 0:
            kind = rng.choices(PRINTED, [1, 8])[0]
            length = rng.randint(1, 6) if kind is Kind.PRINTED_NUMBER else rng.choice([12, 24, 48])
            entry = sheet.draw_entry(kind, length)
            if left + entry.aspect * size > area.right:
                break
            left = _put(sheet, entry, left, top, size) + size * rng.uniform(1.6, 8)
    return top


def _put(
    sheet: Sheet, entry: Entry, left: float, bottom: float, height: float, angle: float = 0
) -> float:
    right = left + entry.aspect * height
    sheet.write(entry, Area(left, bottom - height, right, bottom), angle=angle)
    return right


def _brace(sheet: Sheet, x: float, top: float, bottom: float) -> None:
    """Draw a bracket or brace down the side of several lines, which is no writing."""
    bulges: list[float] = sheet.rng.choice(
        [[1, 0, 0, 0, 0, 1], [1, 0.2, 0, 0, 0.2, 1], [1, 0, 0, -1, 0, 0, 1]]
    )
    points = np.c_[x + 0.5 * sheet.size * np.array(bulges), np.linspace(top, bottom, len(bulges))]
    sheet.stroke([strokes.curve(points)], sheet.pen, sheet.size * 0.09)
