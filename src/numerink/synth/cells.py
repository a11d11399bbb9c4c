"""What goes into one cell of a table or one field of a form."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from numerink.synth.entries import Entry, Kind
from numerink.synth.sheet import Area, Label, Pen, RuleStyle, Sheet

KINDS = {
    Kind.NUMBER: 62, Kind.WORD: 8, Kind.PRINTED_NUMBER: 10, Kind.PRINTED_WORDS: 10, Kind.GRADE: 1.5,
    Kind.SCRIBBLE: 2, Kind.SIGN: 2.5, Kind.QUANTITY: 1.5, Kind.SPACED_NUMBER: 2, Kind.DIGIT: 5,
}  # fmt: skip
LENGTHS = {1: 15, 2: 21, 3: 22, 4: 17, 5: 12, 6: 8, 7: 3, 8: 2, 10: 1}
INTRUDERS = {
    Kind.DASH: 5, Kind.STRUCK: 2.5, Kind.DITTO: 0.8, Kind.GRADE: 1, Kind.WORD: 1, Kind.UNUSED: 0.6,
    Kind.SIGN: 0.5, Kind.QUANTITY: 1,
}  # fmt: skip
PRINTED = Kind.PRINTED_NUMBER, Kind.PRINTED_WORDS
WORDY = Kind.WORD, Kind.PRINTED_WORDS, Kind.SCRIBBLE


@dataclass(frozen=True)
class Column:
    """The habits of a run of cells. The kind DIGIT stands for a row of digit boxes."""

    kind: Kind
    length: int
    width: float
    alignment: float
    """From 0 at the left to 1 at the right."""
    filled: float
    intruders: float
    pen: Pen | None
    box_style: RuleStyle
    box_gap: float

    @classmethod
    def any(cls, sheet: Sheet, roominess: float, is_walled: bool) -> "Column":
        """Choose a column's style. Only within walls can far-apart digits be one number."""
        rng = sheet.rng
        kind, length = rng.weighted(KINDS), rng.weighted(LENGTHS)
        kind = Kind.NUMBER if kind is Kind.SPACED_NUMBER and not is_walled else kind
        width = (0.72 * length + 0.5) * sheet.size * roominess * rng.uniform(0.9, 1.25)
        box_gap = rng.choice([0, 0, rng.uniform(0.05, 0.12)])
        if kind in WORDY:
            length = rng.choice([3, 4, 6, 8, 12, 16])
            size = sheet.print_size if kind in PRINTED else sheet.size * 0.75
            width = size * (0.8 * length + 1) * rng.uniform(0.9, 1.4)
        elif kind in (Kind.DIGIT, Kind.SPACED_NUMBER):
            length = rng.choice([2, 3, 3, 3, 4, 4, 6, 7])
            width = length * sheet.size * rng.scale(1.05, 2.8 if box_gap else 2.1)
        return cls(
            kind,
            length,
            width,
            alignment=rng.choice([0.5, 0.5, 0.1, 0.9]),
            filled=rng.choice([1, 1, 1, 0.9, 0.6, 0.25, 0]),
            intruders=rng.choice([0, 0.04, 0.1, 0.4]),
            pen=sheet.any_pen() if kind not in PRINTED and rng.happens(0.15) else None,
            box_style=sheet.any_rule_style(),
            box_gap=box_gap,
        )


def fill_cell(sheet: Sheet, cell: Area, column: Column, margin: float, sinking: float = 0) -> None:
    """Write in a cell, `margin` heights clear of its sides and `sinking` of the way to its foot."""
    rng = sheet.rng
    if not cell.meets(sheet.extent):
        return
    if column.kind is Kind.DIGIT:
        _fill_boxes(sheet, cell, column)
    elif rng.happens(column.filled):
        kind: Kind = column.kind
        length = column.length
        if kind not in PRINTED and rng.happens(column.intruders):
            kind, length = rng.weighted(INTRUDERS), min(length, 4)
        elif length > 1 and rng.happens(0.2):
            length -= 1
        entry = sheet.draw_entry(kind, length)
        area = fitted(sheet, entry, cell, column.alignment, margin, sinking)
        if area:
            angle = rng.gauss(0, 0.1) if entry.is_handwritten and rng.happens(0.12) else 0
            sheet.write(entry, area, column.pen, angle / max(1, entry.aspect / 3))
    elif rng.happens(0.1):
        slack = max(0, cell.height - sheet.size) / 2
        blank = Area(cell.left + 3, cell.top + slack, cell.right - 3, cell.bottom - slack)
        sheet.label(blank, Label("", True, False))


def fill_halves(sheet: Sheet, cell: Area, column: Column) -> None:
    """Part a cell by a printed diagonal, and write on either side of it if there is room."""
    style = column.box_style
    sheet.stroke(
        [np.array([(cell.left, cell.bottom), (cell.right, cell.top)])], style.pen, style.thickness
    )
    if cell.height > 1.7 * sheet.size and sheet.rng.happens(0.6):
        (_, middle), part = cell.centre, 0.7 * cell.width
        upper = Area(cell.left, cell.top, cell.left + part, middle)
        for half in upper, Area(cell.right - part, middle, cell.right, cell.bottom):
            fill_cell(sheet, half, replace(column, alignment=float(half is not upper)), 0.05)


def fitted(
    sheet: Sheet, entry: Entry, cell: Area, alignment: float, margin: float, sinking: float = 0
) -> Area | None:
    """Find where an entry lies in a cell, squeezed as people do. None if it cannot fit."""
    rng, unsteady = sheet.rng, entry.is_handwritten
    height = sheet.size * rng.around_one(0.1) if unsteady else sheet.print_size
    height = min(height, cell.height * (1.02 if unsteady else 0.8))
    if margin > 0.2:  # With no wall, only the space shows where one entry ends.
        margin = max(margin, 0.75 * entry.widest_gap + 0.1)
    room = cell.width - 2 * max(margin, 0 if unsteady else 0.15) * height
    width = entry.aspect * height * rng.around_one(0.08)
    if width > room:
        squeeze = room / width
        if squeeze < (0.5 if unsteady else 0.6):
            return None
        width, height = room, height * squeeze**0.35
    across = min(1, max(0, alignment + rng.gauss(0, 0.2) * unsteady))
    left = cell.left + (cell.width - room) / 2 + across * (room - width)
    slack = cell.height - height
    top = cell.top + slack * (0.5 + 0.5 * sinking * unsteady)
    top += unsteady * rng.gauss(0, 0.06 * height + 0.08 * max(0, slack))
    return Area(left, top, left + width, top + height)


def _fill_boxes(sheet: Sheet, cell: Area, column: Column) -> None:
    """Draw digit boxes or a comb, whose digits are one entry. Only whole walls are ruling lines."""
    rng, style, count = sheet.rng, column.box_style, column.length
    walls = np.linspace(cell.left, cell.right, count + 1).tolist()
    inset = column.box_gap * cell.width / count
    is_comb = not inset and round(column.width) % 4 == 0
    rim = min(inset, 0.08 * cell.height)
    boxes = [
        Area(a + inset, cell.top + rim, b - inset, cell.bottom - rim) for a, b in pairwise(walls)
    ]
    if inset:
        outlines = [np.array([b[:2], (b[2], b[1]), b[2:], (b[0], b[3]), b[:2]]) for b in boxes]
    else:
        top = cell.top + 0.65 * cell.height * is_comb
        outlines = [np.array([(x, top), (x, cell.bottom)]) for x in walls[1:-1]]
    sheet.stroke(outlines, style.pen, style.thickness)
    if is_ruled := not (inset or is_comb):
        sheet.rules += outlines
    if not rng.happens(max(0.6, column.filled)):
        return
    unused = rng.randint(0, count) if rng.happens(0.5) else 0
    is_crossed = column.intruders > 0.05
    is_printed = not (unused or is_ruled) and rng.happens(0.15)
    written: list[tuple[str, Area, bool]] = []
    for place, box in enumerate(boxes):
        if place >= unused or is_crossed:
            kind = (
                Kind.PRINTED_DIGIT if is_printed else Kind.DIGIT if place >= unused else Kind.UNUSED
            )
            entry = sheet.draw_entry(kind)
            area = fitted(sheet, entry, box, 0.5, 0.05) or box
            written.append((entry.text, area, bool(sheet.ink(entry, area, column.pen))))
    if written and not any(map(cell.meets, sheet.taken)):
        texts, areas, are_light = zip(*written, strict=True)
        _, top, _, bottom = np.mean(areas, axis=0)
        whole = Area(areas[0].left, top, areas[-1].right, bottom)
        ends = (np.array(areas)[:, ::2] - whole.left) / whole.width
        pieces = tuple((start, end) for start, end in ends.tolist())
        sheet.label(whole, Label("".join(texts), not is_printed, any(are_light), pieces))
