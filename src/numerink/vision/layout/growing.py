"""Ruled grids joined to each other, and grown over the writing that continues them."""

import numpy as np

from numerink.vision.boxes import NUMERIC, X, Y, bounds
from numerink.vision.ink import Array
from numerink.vision.layout.alignment import lines_of
from numerink.vision.layout.ruling import (
    NARROWEST_BAND,
    Edges,
    Rules,
    agreement,
    coverage,
    levels_through,
)

LEAST_AGREEMENT = 0.75
LEAST_FRAMED = 0.6
LEAST_RISE = 0.35  # Of a heading's height.
FEW_LINES = 6
# In heights of the writing, by axis:
WIDEST_GAP = 4, 2.5


def inside(boxes: Array, edges: Edges, margin: float = 0) -> Array:
    """Tell which entries have their centre within a grid."""
    (left, right), (top, bottom) = (levels[[0, -1]] + (-margin, margin) for levels in edges)
    x, y = boxes[:, X], boxes[:, Y]
    return np.asarray((left < x) & (x < right) & (top < y) & (y < bottom))


def joined_grids(grids: list[Edges], boxes: Array, rules: Rules, size: float) -> list[Edges]:
    """Join grids that lie close and have the same columns, and then those with the same rows."""
    for axis in (Y, X, Y):
        joined: list[Edges] = []
        for grid in sorted(grids, key=lambda grid: grid[axis][0]):
            place = next(
                (n for n, other in enumerate(joined) if _continues(other, grid, axis, boxes, size)),
                None,
            )
            if place is None:
                joined.append(grid)
            else:
                first, second = (
                    _united(a, b, size) for a, b in zip(joined[place], grid, strict=True)
                )
                joined[place] = first, second
        grids = joined
    return _joined_along_frames(grids, rules, size)


def _joined_along_frames(grids: list[Edges], rules: Rules, size: float) -> list[Edges]:
    """Join grids of the same columns between which framed boxes of that width carry on."""
    joined: list[Edges] = []
    for xs, ys in sorted(grids, key=lambda grid: grid[Y][0]):
        for place, (walls, above) in enumerate(joined):
            gap = np.array([above[-1], ys[0]])
            is_alike = len(walls) == len(xs) > 2 and agreement(walls, xs, size) == 1
            if is_alike and coverage(rules[X], xs[[0, -1]], gap, size).min() > LEAST_FRAMED:
                between = levels_through(rules[Y], (xs[0], xs[-1]), (above[-1], ys[0]))
                joined[place] = walls, _united(np.r_[above, ys], between, size)
                break
        else:
            joined.append((xs, ys))
    return joined


def _continues(before: Edges, after: Edges, axis: int, boxes: Array, size: float) -> bool:
    gap = after[axis][0] - before[axis][-1]
    # Grids that share a wall have been cut apart, for their rows.
    if not (0 if axis == X else -size) < gap < WIDEST_GAP[axis] * size:
        return False
    own, other = before[1 - axis], after[1 - axis]
    spans = np.array([own[[0, -1]], other[[0, -1]]])
    common = (spans[:, 1].min() - spans[:, 0].max()) / np.diff(spans).max()
    if common < 0.6 or (len(own) > 2) != (len(other) > 2):
        return False
    # Where no rows are ruled, walls end where the hand stopped.
    if (axis == Y or len(own) > 2) and agreement(own, other, size) < LEAST_AGREEMENT:
        return False
    between = np.array([before[axis][-1], after[axis][0]])
    # Words between two grids are the title of the second.
    return axis == X or not (boxes[inside(boxes, (own, between)), NUMERIC] < 0.5).any()


def _united(some: Array, others: Array, size: float) -> Array:
    is_new = np.abs(others[:, None] - some).min(axis=1) > NARROWEST_BAND * size
    return np.sort(np.r_[some, others[is_new]])


def raised(edges: Edges, loose: Array, rules: Rules, size: float) -> Edges:
    """Add the heading of a table that is drawn as a cross: its walls rise above its top line."""
    xs, ys = edges
    above = loose[inside(loose, (xs, ys[0] - size * np.array([WIDEST_GAP[Y], 0])))]
    line = above[lines_of(above)[-1]] if len(above) else above
    if len(set(np.searchsorted(xs, line[:, X]))) < max(2, LEAST_AGREEMENT * (len(xs) - 1)):
        return edges
    top = bounds(line)[:, 1].min() - 0.15 * size
    rises = coverage(rules[X], xs[1:-1], np.array([top, ys[0]]), size).mean() > LEAST_RISE
    return (xs, np.r_[top, ys]) if rises else edges


def widened(edges: Edges, own: Array, loose: Array, rules: Rules, size: float) -> Edges:
    """Move out the sides that are not drawn, over the writing of the outer columns."""
    (xs, ys), (left, _, right, _) = edges, bounds(loose).T
    is_open = coverage(rules[X], xs[[0, -1]], ys[[0, -1]], size)[:, 0] < 0.5
    is_level = (loose[:, Y] > ys[0]) & (loose[:, Y] < ys[-1])
    is_empty = np.array([np.sum(own[:, X] < xs[1]), np.sum(own[:, X] > xs[-2])]) < 3
    before, after = size * np.where(is_empty, WIDEST_GAP[X], 1)
    is_on = is_level & (right > xs[0] - before) & (left < xs[-1] + after)
    ends = left[is_on].min(initial=xs[0]), right[is_on].max(initial=xs[-1])
    first, last = np.where(is_open, ends, xs[[0, -1]])
    return np.r_[first, xs[1:-1], last], ys


def extended(edges: Edges, own: Array, loose: Array, size: float) -> Edges:
    """Add the rows and columns of loose writing that continue a grid, such as day labels."""

    def onwards(levels: Array, crossing: Array, axis: int, side: int) -> Array:
        while (edge := _next_edge(levels, crossing, loose, axis, side, size)) is not None:
            levels = np.sort(np.append(levels, edge))
        return levels

    xs, ys = edges
    ys = onwards(ys, xs, Y, 1)
    rows = _with_unruled_rows(ys, own)
    for side in -1, 1:
        xs = onwards(xs, rows, X, side)
    return xs, onwards(ys, xs, Y, -1)


def _with_unruled_rows(ys: Array, own: Array) -> Array:
    """Where few rows are ruled, take them from the lines of writing."""
    lines = lines_of(own) if len(ys) <= FEW_LINES else []
    if len(lines) <= 2 * (len(ys) - 1):
        return ys
    middles = np.array([np.median(own[line, Y]) for line in lines])
    return np.asarray(np.r_[ys[0], (middles[1:] + middles[:-1]) / 2, ys[-1]])


def _next_edge(
    own: Array, crossing: Array, loose: Array, axis: int, side: int, size: float
) -> float | None:
    """Return the far edge of the next band on one side, if its entries keep to the grid."""
    rectangles, edge = bounds(loose), own[-1 if side > 0 else 0]
    near, far = np.sort(side * (rectangles[:, axis::2] - edge), axis=1).T
    start, end = rectangles[:, 1 - axis :: 2].T
    is_beside = (near + far > 0) & (end > crossing[0]) & (start < crossing[-1])
    if not is_beside.any():
        return None
    first = np.flatnonzero(is_beside)[(near + far)[is_beside].argmin()]
    is_member = is_beside & (near < far[first] - 0.2 * size)
    if near[first] > max(WIDEST_GAP[axis] * size, np.median(np.diff(own)) * (axis == X)):
        return None
    slack = np.minimum(0.3 * (end - start), size)[is_member]
    firsts, lasts = (
        np.searchsorted(crossing, ends)
        for ends in (start[is_member] + slack, end[is_member] - slack)
    )
    filled = len(set(firsts[firsts == lasts].tolist()))
    is_numbers = loose[is_member, NUMERIC].mean() > 0.5
    needed = 2 if is_numbers and axis == Y else max(2, 0.45 * (len(crossing) - 1))
    if filled < max(needed, 0.75 * is_member.sum()) or (axis == Y and side > 0 and not is_numbers):
        return None
    return float(edge + side * (np.quantile(far[is_member], 0.9) + 0.15 * size))
