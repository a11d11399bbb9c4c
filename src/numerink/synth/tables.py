"""Made-up tables, ruled in every way that people rule them."""

from dataclasses import replace
from itertools import accumulate, pairwise

from numerink.synth.cells import Column, fill_cell, fill_halves, fitted
from numerink.synth.entries import Kind
from numerink.synth.sheet import PRINTS, WHITE, Area, Pen, RuleStyle, Sheet

RULINGS = {"both": 60, "rows": 8, "columns": 12, "cross": 5, "none": 9, "row boxes": 6}


def table(sheet: Sheet, area: Area) -> float:
    """Draw a table from the top of `area`, and return where it ends."""
    rng, size = sheet.rng, sheet.size
    ruling = rng.weighted(RULINGS)
    is_walled = ruling in ("both", "columns", "row boxes")
    by_hand = rng.happens(0.6 if ruling == "cross" else 0.15)
    pitch = size * rng.weighted(
        {rng.uniform(1.05, 1.5): 3, rng.uniform(1.5, 2.4): 5, rng.uniform(2.4, 4): 1}
    )
    pitch = max(pitch, 1.3 * size * (ruling not in ("both", "rows")))
    columns = _columns(sheet, area.width, is_walled)
    xs = list(accumulate((column.width for column in columns), initial=area.left))
    heading = pitch * rng.choice([0, 1, 1, 1.5, 2.2])
    count = min(rng.choice([2, 4, 8, 40, 40, 40]), int((area.height - heading) / pitch))
    ys = [area.top + heading + pitch * row for row in range(max(0, count) + 1)]
    gap = pitch * rng.uniform(0.1, 0.35) * (ruling == "row boxes")
    rows = [(top + gap, bottom) for top, bottom in pairwise(ys)]

    _shade(sheet, xs, [area.top, *ys], by_hand)
    _rule(sheet, xs, area.top, rows, ruling, by_hand)
    margin = rng.choice([-0.06, 0.03, 0.08, 0.15]) if is_walled else rng.uniform(0.3, 0.5)
    halving = 0.7 * rng.happens(0.07)
    sinking = rng.choice([0, 0.3, 0.8, 1.15])
    for column, (left, right) in zip(columns, pairwise(xs), strict=True):
        if heading:
            _head(sheet, Area(left, area.top, right, ys[0]), by_hand, max(margin, 0.1))
        is_halved = ruling == "both" and column.kind is Kind.NUMBER and rng.happens(halving)
        for top, bottom in rows:
            cell = Area(left, top, right, bottom)
            if is_halved:
                fill_halves(sheet, cell, column)
            else:
                fill_cell(sheet, cell, column, margin, sinking)
    return ys[-1]


def _columns(sheet: Sheet, width: float, is_walled: bool) -> list[Column]:
    """Draw columns to fill `width`. Most tables repeat one column many times."""
    rng = sheet.rng
    roominess = rng.scale(0.85, 2.1) if is_walled else rng.scale(1.4, 2.6)
    repeating, columns = rng.choice([0, 0.5, 0.85, 0.95]), list[Column]()
    while True:
        column = Column.any(sheet, roominess, is_walled)
        if columns and columns[-1].kind is Kind.NUMBER and rng.happens(repeating):
            column = replace(columns[-1], pen=column.pen)
        elif columns and column.kind is Kind.DIGIT is columns[-1].kind:
            continue
        if column.width > width:
            return columns or [replace(column, width=width)]
        columns.append(column)
        width -= column.width


def _shade(sheet: Sheet, xs: list[float], ys: list[float], by_hand: bool) -> None:
    rng = sheet.rng
    if by_hand or not rng.happens(0.3):
        return
    colour = sheet.varied(rng.weighted(PRINTS | {(240, 200, 40): 2, (60, 160, 220): 2}))
    bands = [Area(xs[0], top, xs[-1], bottom) for top, bottom in pairwise(ys)]
    if rng.happens(0.3):
        bands = [Area(left, ys[0], right, ys[-1]) for left, right in pairwise(xs)]
    every = rng.choice([2, 2, 3, 5, 100])
    for band in bands[::every]:
        is_dark = rng.happens(0.5 if every > 2 else 0.1)
        sheet.fill(band, Pen(colour, rng.uniform(0.8, 1) if is_dark else rng.uniform(0.08, 0.35)))
        if is_dark:  # Its edges part rows as ruling lines do.
            unseen = RuleStyle(Pen(colour, 0))
            for edge in (0, 2):
                sheet.rule((band[edge], band.top), (band[edge], band.bottom), unseen)
                sheet.rule((band.left, band[edge + 1]), (band.right, band[edge + 1]), unseen)


def _rule(
    sheet: Sheet,
    xs: list[float],
    top: float,
    rows: list[tuple[float, float]],
    ruling: str,
    by_hand: bool,
) -> None:
    rng = sheet.rng
    if not rows or ruling == "none":
        return
    plain = sheet.any_rule_style(by_hand)
    strong = plain
    if not by_hand and rng.happens(0.4):
        is_double = rng.happens(0.3)
        strong = RuleStyle(
            Pen(plain.pen.colour), plain.thickness * (1 if is_double else 2), is_double=is_double
        )
    across = sheet.dotted(plain) if not by_hand and rng.happens(0.2) else plain
    down = sheet.dotted(plain) if not by_hand and rng.happens(0.04) else plain
    if sheet.picture[::16, ::16].mean() < 90:
        across = down = strong = replace(plain, pen=Pen(WHITE, max(0.5, plain.pen.opacity)))
    lost, is_framed = rng.choice([0, 0, 0, 0.1]), ruling != "cross" and rng.happens(0.85)
    first, bottom = rows[0][0], rows[-1][1]

    levels = {first: strong} | ({top: strong, bottom: strong} if is_framed else {})
    if ruling in ("both", "rows", "row boxes"):
        inner = {y: strong if rng.happens(0.06) else across for row in rows for y in row}
        levels = {y: style for y, style in inner.items() if not rng.happens(lost)} | levels
    for y, style in {round(y, 2): style for y, style in levels.items()}.items():
        sheet.rule((xs[0], y), (xs[-1], y), style)
    if ruling == "rows":
        return
    for x in xs if is_framed else xs[1:-1]:
        style = strong if x in (xs[0], xs[-1]) or rng.happens(0.12) else down
        # With no wall, neighbours would have to keep their distance, so only rows lose theirs.
        for start, end in rows if ruling == "row boxes" else [(top, bottom)]:
            sheet.rule((x, start), (x, end), style)


def _head(sheet: Sheet, cell: Area, by_hand: bool, margin: float) -> None:
    """Write a column's heading: on a line or two, or upwards in a tall cell."""
    rng = sheet.rng
    size = sheet.size if by_hand else sheet.print_size
    if not cell.meets(sheet.extent):
        return
    if cell.height > 1.4 * cell.width and not by_hand and cell.width > 1.2 * size:
        entry = sheet.draw_entry(Kind.PRINTED_WORDS, max(2, min(8, int(cell.height / size) - 1)))
        x, y = cell.centre
        half = min(entry.aspect * size, 0.9 * cell.height) / 2
        sheet.write(entry, Area(x - half, y - size / 2, x + half, y + size / 2), angle=-1.5708)
        return
    lines = rng.randint(1, max(1, min(3, int(cell.height / size / 1.4))))
    for line in range(lines):
        top = cell.top + cell.height * line / lines
        length = max(1, min(16, round(cell.width / size * rng.uniform(0.4, 1))))
        kind = Kind.WORD if by_hand else Kind.PRINTED_WORDS
        if length < 3 and not by_hand and rng.happens(0.6):
            kind = Kind.PRINTED_NUMBER
        entry = sheet.draw_entry(kind, length)
        part = cell._replace(top=top, bottom=top + cell.height / lines)
        if area := fitted(sheet, entry, part, 0.5, margin):
            sheet.write(entry, area)
