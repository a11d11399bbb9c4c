"""A page's tables and lines, in reading order."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from numerink.vision.boxes import (
    CONFIDENCE,
    GAPPED,
    NUMERIC,
    TOUCHING,
    X,
    Y,
    are_spaced_digits,
    bounds,
    chained,
    hull,
    is_one_digit,
    moved,
    next_on_line,
)
from numerink.vision.detection import Detection
from numerink.vision.ink import Array
from numerink.vision.layout.alignment import aligned_blocks, lines_of
from numerink.vision.layout.cells import CLOSE, FARTHEST_DIGITS, Slot, slots_of
from numerink.vision.layout.dewarp import Dewarp
from numerink.vision.layout.grids import SURE_ALONE, grid_of
from numerink.vision.layout.growing import extended, inside, joined_grids, raised, widened
from numerink.vision.layout.ruling import (
    Edges,
    Rules,
    coverage,
    levels_through,
    ruled_grids,
    straight_rules,
)

MOST_CELLS_PER_ENTRY = 200  # An emptier grid is the paper's own.


@dataclass(frozen=True)
class Block:
    """A table, or else a line."""

    slots: list[Slot]
    edges: Edges | None = None

    @property
    def bounds(self) -> Array:
        return hull(np.array([slot.bounds for slot in self.slots]))


@dataclass(frozen=True)
class FlatPage:
    blocks: list[Block]
    """In coordinates in which the page is upright and flat."""
    to_picture: Callable[[Array], Array]
    """Takes points from there to the picture's own pixels."""


def laid_out(detection: Detection, tables: bool = True, insist: bool = False) -> FlatPage:
    """Lay out a page that has some writing. To insist is to take any aligned lines for a table."""
    size = detection.size
    dewarp = Dewarp.fitted(detection.boxes, detection.across, detection.down, size)
    loose = moved(detection.boxes, dewarp.flattened)
    rules = (
        straight_rules([dewarp.flattened(path) for path in detection.down], X, size),
        straight_rules([dewarp.flattened(path) for path in detection.across], Y, size),
    )
    blocks: list[Block] = []
    if tables:
        grids = joined_grids(list(ruled_grids(rules, size)), loose, rules, size)
        grids = [grid for grid in grids if _is_a_table(grid, loose, rules, size)]
        ruled, loose = _ruled_tables(grids, loose, rules, size)
        unruled, loose = _unruled_tables(_touching_joined(loose), rules, size, insist)
        blocks = ruled + unruled
    loose = _spaced_digits_joined(_touching_joined(loose))
    for line in lines_of(loose):
        slots = [Slot(bounds(box), box[None], column=n) for n, box in enumerate(loose[line])]
        blocks.append(Block(slots))

    def to_picture(points: Array) -> Array:
        return detection.view.to_picture(dewarp.restored(points))

    return FlatPage(_in_reading_order(blocks), to_picture)


def _touching_joined(boxes: Array) -> Array:
    """Join the pieces of a loose number, where it was found in several that touch."""
    first, second, _ = next_on_line(boxes, TOUCHING)
    are_numbers = (boxes[[first, second], NUMERIC] > 0.5).all(axis=0)
    return chained(boxes, first[are_numbers], second[are_numbers])


def _spaced_digits_joined(boxes: Array) -> Array:
    """Join the loose digits that stand evenly along a line."""
    first, second, gaps = next_on_line(boxes, FARTHEST_DIGITS)
    are_digits = are_spaced_digits(boxes)
    is_number = boxes[:, NUMERIC] > 0.5
    has_digit = is_one_digit(boxes[first]) | is_one_digit(boxes[second])
    is_joined = (
        is_number[first]
        & is_number[second]
        & ((are_digits[first] & are_digits[second]) | (has_digit & (gaps < CLOSE)))
    )
    boxes = boxes.copy()
    # The detector, which has seen the spacing, would have joined them itself if that were plain.
    boxes[first[is_joined], GAPPED] += gaps[is_joined] > CLOSE
    return chained(boxes, first[is_joined], second[is_joined])


def _unruled_tables(
    boxes: Array, rules: Rules, size: float, insist: bool
) -> tuple[list[Block], Array]:
    """Return the tables that sure entries make by their alignment, and the entries outside them."""
    is_sure, is_loose = boxes[:, CONFIDENCE] > SURE_ALONE, np.ones(len(boxes), bool)
    tables, sure = [], np.flatnonzero(is_sure)
    for members in aligned_blocks(boxes[sure], insist):
        edges = _edges_around(boxes[sure[members]], rules, size)
        own = np.r_[sure[members], np.flatnonzero(is_loose & ~is_sure & inside(boxes, edges))]
        tables.append(_table(edges, boxes[own], rules, size))
        is_loose[own] = False
    return tables, boxes[is_loose]


def _ruled_tables(
    grids: list[Edges], boxes: Array, rules: Rules, size: float
) -> tuple[list[Block], Array]:
    """Return the tables, and the entries that none of them takes."""
    # A small grid within a large one takes its entries first.
    grids.sort(key=lambda grid: np.ptp(grid[X]) * np.ptp(grid[Y]))
    owners = np.full(len(boxes), -1)
    for number, grid in enumerate(grids):
        owners[(owners < 0) & inside(boxes, grid, 0.1 * size)] = number
    tables, released = [], []
    for number, grid in sorted(enumerate(grids), key=lambda pair: -_cell_count(pair[1])):
        sure = np.count_nonzero(boxes[owners == number, CONFIDENCE] > SURE_ALONE)
        if sure * MOST_CELLS_PER_ENTRY < _cell_count(grid):
            owners[owners == number] = -1
            continue
        loose = boxes[(owners < 0) & (boxes[:, CONFIDENCE] > SURE_ALONE)]
        own = boxes[owners == number]
        grid = widened(raised(grid, loose, rules, size), own, loose, rules, size)
        grid = extended(grid, own, loose, size)
        owners[(owners < 0) & inside(boxes, grid)] = number
        table = _table(grid, boxes[owners == number], rules, size)
        released += [slot.boxes for slot in table.slots if slot.is_panel]
        slots = [
            replace(slot, boxes=slot.boxes[:0]) if slot.is_panel else slot for slot in table.slots
        ]
        if len(slots) > 1 and any(len(slot.boxes) for slot in slots):
            tables.append(replace(table, slots=slots))
        else:
            released += [slot.boxes for slot in slots]
    return tables, np.vstack([boxes[owners < 0], *released])


def _is_a_table(edges: Edges, boxes: Array, rules: Rules, size: float) -> bool:
    # One wall needs writing on both sides, or it may be a margin that a fold or a line crosses.
    xs, ys = edges
    own = boxes[inside(boxes, edges)]
    if len(ys) == 2 and (are_spaced_digits(own) & (own[:, NUMERIC] > 0.5)).all():
        return False  # It is a row of digit boxes.
    if coverage(rules[X], xs, ys[[0, -1]], size).sum() > 1.5:
        return _cell_count(edges) > 1
    sure = boxes[inside(boxes, edges, 2 * size) & (boxes[:, CONFIDENCE] > SURE_ALONE)]
    return any(min(np.sum(sure[:, X] < x), np.sum(sure[:, X] > x)) > 1 for x in xs[1:-1])


def _cell_count(edges: Edges) -> int:
    return (len(edges[X]) - 1) * (len(edges[Y]) - 1)


def _edges_around(boxes: Array, rules: Rules, size: float) -> Edges:
    """Frame aligned writing. Lines that run right across it part its rows, empty ones too."""
    left, top, right, bottom = hull(bounds(boxes)) + size * np.array([-1, -0.3, 1, 0.3])
    levels = levels_through(rules[Y], (left, right), (top + size / 2, bottom - size / 2))
    return np.array([left, right]), np.sort(np.r_[top, levels, bottom])


def _table(edges: Edges, boxes: Array, rules: Rules, size: float) -> Block:
    grid = grid_of(edges, boxes, rules, size)
    return Block(slots_of(grid, rules, size), grid.edges)


def _in_reading_order(blocks: list[Block]) -> list[Block]:
    """Sort blocks from the top down, and from left to right where tables stand side by side."""
    ordered: list[Block] = []
    for block in sorted(
        blocks, key=lambda block: block.bounds[1] if block.edges else block.bounds[1::2].mean()
    ):
        place = len(ordered)
        while (
            place
            and block.edges
            and ordered[place - 1].edges
            and _is_left_of(block.bounds, ordered[place - 1].bounds)
        ):
            place -= 1
        ordered.insert(place, block)
    return ordered


def _is_left_of(own: Array, other: Array) -> bool:
    shared = min(own[3], other[3]) - max(own[1], other[1])
    return bool(own[0] < other[0] and shared > min(own[3] - own[1], other[3] - other[1]) / 2)
