"""The cells of a flat grid: which are merged, and which strokes belong to each."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, product

import cv2
import numpy as np

from numerink.vision.ink import Array, Grey
from numerink.vision.tables.erasing import FAINTEST, without_diagonals, without_rules
from numerink.vision.tables.flat import Flat
from numerink.vision.tables.grid import Grid, usual

MISSING = 0.25  # A wall of which less is drawn may not be there.
SHARED = 0.3  # A stroke with this much of itself beyond a rule belongs to both cells.
SPECK = 0.3  # In heights of the writing.
FAINT = 0.22  # Of the usual darkness: a watermark, or the back of the sheet.


@dataclass
class Cell:
    """Counting starts at 0."""

    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    parts: list[Array] = field(default_factory=list)
    """The numbers of its strokes. A diagonal makes two sets of them."""
    is_strip: bool = False
    """Whether it is made of boxes for one digit each."""
    filled_boxes: int = 0
    doubt: str | None = None


@dataclass(frozen=True)
class Writing:
    """A flat grid's ink without its rules. Stroke n is where `labels` is n + 1."""

    ink: Grey
    labels: Array
    boxes: Array
    strengths: Array
    is_cut: Array
    """Whether a stroke is the part on one side of a rule of something larger."""
    size: float
    """The usual height of a character."""
    strength: float
    """Its usual darkness."""

    @cached_property
    def are_faint(self) -> Array:
        return self.strengths < FAINT * self.strength


def cells_of(flat: Flat, grid: Grid) -> tuple[list[Cell], Writing]:
    ink = without_rules(flat, grid)
    floor = _floor(flat.ink)
    mask = _inked(ink, floor, flat.pitch)
    cells = _merged(grid, flat, mask, floor)
    boxes = np.array([box_of(cell, flat) for cell in cells])
    ink, diagonals = without_diagonals(ink, boxes, flat.pitch)
    if diagonals:
        mask = _inked(ink, floor, flat.pitch)

    # Cell n has compartments 2n + 2 and, beyond a diagonal, 2n + 3. Outside the grid is 0.
    compartments = np.zeros(ink.shape, np.int32)
    for n, (left, top, right, bottom) in enumerate(boxes):
        area = compartments[top:bottom, left:right]
        area[:] = 2 * n + 2
        if n in diagonals:
            (x0, y0), (x1, y1) = diagonals[n]
            y, x = np.ogrid[top:bottom, left:right]
            area += y > y0 + (x - x0) * (y1 - y0) / (x1 - x0)

    writing, owners = _strokes(ink, mask, compartments, floor, flat.pitch)
    owners[_are_remains(writing, grid, flat)] = 0
    order = np.argsort(owners, kind="stable")
    found, starts = np.unique(owners[order], return_index=True)
    sides = (writing.boxes[:, 2:] - writing.boxes[:, :2]) / writing.size
    is_writing = np.where(writing.are_faint, sides[:, 1] > 2 * SPECK, sides.max(axis=1) > SPECK)
    for owner, strokes in zip(found, np.split(order, starts)[1:], strict=True):
        if owner and is_writing[strokes].any():
            cells[owner // 2 - 1].parts.append(strokes)
    return cells, writing


def box_of(cell: Cell, flat: Flat) -> Array:
    right, bottom = flat.xs[cell.column + cell.column_span], flat.ys[cell.row + cell.row_span]
    return np.array([flat.xs[cell.column], flat.ys[cell.row], right, bottom])


def _are_remains(writing: Writing, grid: Grid, flat: Flat) -> Array:
    """Slivers that lie along a rule. Dots and commas may lie there too, but are shorter."""
    remains = np.zeros(len(writing.boxes), bool)
    sides = (writing.boxes[:, 2:] - writing.boxes[:, :2]) / writing.size
    for axis, rules, places, slack in (
        (1, grid.across, flat.ys, 0.08),
        (0, grid.down, flat.xs, 0.06),
    ):
        bands = places[:, None] + flat.scale * np.array([rule.reach for rule in rules])
        starts, ends = (bands + slack * flat.pitch * np.array([-1, 1])).T
        middles = writing.boxes[:, axis::2].mean(axis=1, keepdims=True)
        is_on = (middles >= starts) & (middles <= ends)
        thickness, length = sides[:, axis], sides[:, 1 - axis]
        is_sliver = (thickness < 0.25) & (length > np.maximum(2 * thickness, 0 if axis else 0.5))
        remains |= is_sliver & is_on[:, [rule.seen.any() for rule in rules]].any(axis=1)
    return remains


def _floor(ink: Grey) -> float:
    """The darkness from which on a mark is not the paper's grain."""
    low, middle = np.percentile(cv2.blur(ink, (3, 3))[::5, ::5], [10, 50])
    return float(middle + max(FAINTEST, 4 * (middle - low)))


def _inked(ink: Grey, floor: float, pitch: float) -> Grey:
    soft = cv2.GaussianBlur(ink, (3, 3), 0.7)
    nearby = cv2.dilate(soft, np.ones((round(pitch / 6) | 1,) * 2, np.uint8))
    return np.asarray((soft > round(0.7 * floor)) & (soft > nearby // 3) & (nearby > round(floor)))


def _merged(grid: Grid, flat: Flat, mask: Grey, floor: float) -> list[Cell]:
    """The cells in reading order. A missing wall is a break, unless the writing ignores it too."""
    open_below, open_right = grid.walls[1:] < MISSING, grid.transposed.walls[1:].T < MISSING
    open_below[-1] = open_right[:, -1] = False
    taken, cells = np.zeros(open_below.shape, bool), []
    for row, column in product(*map(range, taken.shape)):
        if taken[row, column]:
            continue
        right, bottom = column + 1, row + 1
        while open_right[row, right - 1] and not taken[row, right]:
            right += 1
        while (
            open_below[bottom - 1, column:right].all()
            and open_right[bottom, column : right - 1].all()
        ):
            bottom += 1
        ys, xs = flat.ys[row : bottom + 1], flat.xs[column : right + 1]
        if len(ys) + len(xs) == 4 or not _is_one_cell(flat, mask, floor, ys, xs):
            right, bottom = column + 1, row + 1
        taken[row:bottom, column:right] = True
        cells.append(Cell(row, column, bottom - row, right - column))
    return cells


def _is_one_cell(flat: Flat, mask: Grey, floor: float, ys: Array, xs: Array) -> bool:
    near = round(flat.pitch / 8)

    def holds_ink(area: Grey) -> bool:
        return bool(np.count_nonzero(area) > near)

    def walls(picture: Grey, inset: int) -> list[Grey]:
        top, bottom, left, right = ys[0] + inset, ys[-1] - inset, xs[0] + inset, xs[-1] - inset
        across = [picture[y - near : y + near, left:right] for y in ys[1:-1]]
        return across + [picture[top:bottom, x - near : x + near].T for x in xs[1:-1]]

    # A darker line beside a rule can hide it from the tracing.
    if any(np.quantile(wall, 0.2, axis=1).max() > floor for wall in walls(flat.ink, 0)):
        return False
    if any(holds_ink(wall[:near]) and holds_ink(wall[near:]) for wall in walls(mask, near)):
        return True
    inked = [
        holds_ink(mask[top + near : bottom - near, left + near : right - near])
        for (top, bottom), (left, right) in product(pairwise(ys), pairwise(xs))
    ]
    return len(inked) > 2 and sum(inked) <= 1


def _strokes(
    ink: Grey, mask: Grey, compartments: Array, floor: float, pitch: float
) -> tuple[Writing, Array]:
    """Patches of ink, each given whole to the compartment that holds most of it, or else cut."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    places = np.flatnonzero(mask)
    patch_of = labels.ravel()[places]
    keys = compartments.ravel()[places].astype(np.int64) * count + patch_of
    keys, share_of, areas = np.unique(keys, return_inverse=True, return_counts=True)
    owners, patches = np.divmod(keys, count)
    totals = np.bincount(patches, areas, count)

    largest = np.zeros(count, int)
    largest[patches[np.argsort(areas)]] = np.argsort(areas)
    character = usual(totals) if len(places) else 0
    stands_alone = (areas > SHARED * totals[patches]) | (areas > 0.7 * character)
    kept = np.where(stands_alone, np.arange(len(keys)), largest[patches])
    kept, stroke_of = np.unique(kept, return_inverse=True)
    stroke_of = stroke_of[share_of]
    labels.ravel()[places] = stroke_of + 1

    order = np.argsort(stroke_of, kind="stable")
    starts = np.searchsorted(stroke_of[order], np.arange(len(kept)))
    points = np.column_stack(np.divmod(places[order], mask.shape[1])[::-1])
    boxes = np.hstack(
        [np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts) + 1]
    )
    strengths = np.maximum.reduceat(ink.ravel()[places[order]], starts).astype(float)
    is_cut = np.bincount(patches[kept], minlength=count)[patches[kept]] > 1
    owners = owners[kept] * (strengths > floor)

    heights = boxes[:, 3] - boxes[:, 1]
    tall = (owners > 0) & (heights > max(5, pitch / 12))
    size, strength = pitch / 2, 0.0
    if tall.any():
        weights = (heights * strengths)[tall]
        size, strength = usual(heights[tall], weights), usual(strengths[tall], weights)
    # A comma hangs from its line of writing, and may do so through a rule.
    is_comma = (owners > 0) & (heights < 0.6 * size) & (heights > boxes[:, 2] - boxes[:, 0])
    above = compartments[(boxes[:, 1] - round(0.12 * size)).clip(0), boxes[:, ::2].sum(axis=1) // 2]
    owners = np.where(is_comma & (above > 0), above, owners)
    return Writing(ink, labels, boxes, strengths, is_cut, size, strength), owners
