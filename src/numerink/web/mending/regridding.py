"""Tables whose lines a person has put right."""

from collections import defaultdict
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from numerink.nn import Array
from numerink.page import Cell, Line, Outline, Page, Table
from numerink.reader.cells import recognised
from numerink.reader.model import Reader
from numerink.vision.boxes import COLUMNS, NUMERIC, WIDTH, X, Y, bounds, moved
from numerink.vision.detection import Detection
from numerink.vision.layout import Block, FlatPage, Slot
from numerink.vision.layout.cells import filled
from numerink.vision.layout.dewarp import Dewarp
from numerink.vision.layout.grids import bands_of, crossings, grid_of
from numerink.vision.layout.ruling import END, LEVEL, START, straight_rules
from numerink.web.mending.meshes import Mesh, Points

INSIDE, LEFT, ABOVE, RIGHT, BELOW = range(5)
AROUND = LEFT, ABOVE, RIGHT, BELOW
THROUGH = 0.4  # A ruling line that spans this much of an area parts it.


def mesh_of_outline(outline: Outline) -> Mesh:
    first, second, third, fourth = outline
    return Mesh(np.array([[first, second], [fourth, third]], float))


def proposed_mesh(outline: Outline, detection: Detection) -> Mesh:
    """Return the rows and columns that the writing and the ruling lines in an area suggest."""
    area, view, size = mesh_of_outline(outline), detection.view, detection.size
    boxes = detection.boxes[area.holds(view.to_picture(detection.boxes[:, :2]))]
    if len(boxes) < 2:
        return area
    across, down = (
        [kept for path in paths if len(kept := path[area.holds(view.to_picture(path))]) > 1]
        for paths in (detection.across, detection.down)
    )
    dewarp = Dewarp.fitted(boxes, across, down, size)
    boxes = moved(boxes, dewarp.flattened)
    down, across = ([dewarp.flattened(path) for path in paths] for paths in (down, across))
    rules = straight_rules(down, X, size), straight_rules(across, Y, size)
    corners = np.sort(dewarp.flattened(view.from_picture(np.array(outline, float))), axis=0)
    low = np.minimum(corners[1], boxes[:, :2].min(axis=0) - size / 2)
    high = np.maximum(corners[2], boxes[:, :2].max(axis=0) + size / 2)

    def levels(axis: int) -> Array:
        lines = rules[axis]
        is_long = lines[:, END] - lines[:, START] > THROUGH * (high - low)[1 - axis]
        inner = lines[is_long, LEVEL]
        return np.unique(np.r_[low[axis], inner.clip(low[axis], high[axis]), high[axis]])

    xs, ys = grid_of((levels(X), levels(Y)), boxes, rules, size).edges
    return Mesh(view.to_picture(dewarp.restored(np.stack(np.meshgrid(xs, ys), axis=-1))))


def table_in(mesh: Mesh, detection: Detection, picture: Array, reader: Reader) -> Table:
    """Read every cell of a mesh. A number that lies across one of its lines is cut there."""
    boxes = moved(detection.boxes, detection.view.to_picture)
    boxes = moved(boxes[mesh.holds(boxes[:, :2])], mesh.from_picture)
    xs, ys = mesh.edges
    pieces: dict[tuple[int, int], list[Array]] = defaultdict(list)
    doubtful = set()
    for box, row in zip(boxes, bands_of(boxes, ys, Y).tolist(), strict=True):
        parts = _cut_at(xs[1:-1], box)
        for part, column in zip(parts, bands_of(parts, xs, X).tolist(), strict=True):
            pieces[row, column].append(part)
            if len(parts) == 2:  # It may only run over.
                doubtful.add((row, column))

    def slot_at(row: int, column: int) -> Slot:
        area = np.array([xs[column], ys[row], xs[column + 1], ys[row + 1]])
        slot = filled(
            Slot(area, boxes, row, column), np.reshape(pieces[row, column], (-1, COLUMNS))
        )
        return changed(slot, may_be_several=True) if (row, column) in doubtful else slot

    slots = [slot_at(row, column) for row, column in np.ndindex(len(ys) - 1, len(xs) - 1)]
    (table,) = recognised(FlatPage([Block(slots, (xs, ys))], mesh.to_picture), picture, reader)
    return Table(table.cells)


def _cut_at(walls: Array, box: Array) -> Array:
    """Return the parts of a number between the walls that it lies across. Words stay whole."""
    crossed = walls[crossings(box[None], walls, X)[0] & (box[NUMERIC] > 0.5)]
    if not len(crossed):
        return np.asarray(box[None])
    left, _, right, _ = bounds(box)
    edges = np.r_[left, crossed, right]
    parts = np.tile(box, (len(crossed) + 1, 1))
    parts[:, X], parts[:, WIDTH] = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
    return parts


def with_table(page: Page, table: Table, mesh: Mesh) -> Page:
    """Put a table in place of all that was read inside its mesh. Writing outside it stays."""
    blocks: list[Table | Line] = []
    place = None
    for block in page.blocks:
        rests = _outside(block, mesh)
        if place is None and (rests != [block] or _follows(block, mesh)):
            place = len(blocks) + sum(not _follows(rest, mesh) for rest in rests)
        blocks += rests
    blocks.insert(len(blocks) if place is None else place, table)
    return replace(page, blocks=tuple(blocks))


def without_covered(grids: tuple[Points, ...]) -> tuple[Points, ...]:
    """Drop each grid that a later one lies on, as that is the same table with other lines."""
    meshes = [Mesh(np.array(points, float)) for points in grids]
    return tuple(
        points
        for n, points in enumerate(grids)
        if not any(
            later.holds(meshes[n].middle) and meshes[n].holds(later.middle)
            for later in meshes[n + 1 :]
        )
    )


def _follows(block: Table | Line, mesh: Mesh) -> bool:
    """Tell whether a block comes after a mesh in reading order."""
    ends = np.mean([block.cells[0].outline, block.cells[-1].outline], axis=1)
    ((x, y), (_, last_y)), (width, height) = mesh.from_picture(ends), mesh.size
    is_beside = isinstance(block, Table) and x > width and last_y > 0
    return bool(y > height or (y > 0 and x > 0) or is_beside)


def _outside(block: Table | Line, mesh: Mesh) -> list[Table | Line]:
    """Return what a mesh leaves of a block. A table leaves one on each side that has writing."""
    centres = [writing.frame[:2] for cell in block.cells for writing in cell.writings]
    if not centres:  # An empty table, a doubt about a whole area, or the one cell of a blank page.
        is_covered = mesh.holds(np.mean([cell.outline for cell in block.cells], axis=1)).any()
        is_blank = isinstance(block, Line) and not block.cells[0].flags
        return [] if is_covered or is_blank else [block]
    (x, y), (width, height) = mesh.from_picture(np.array(centres)).T, mesh.size
    sides = np.select([x < 0, x > width, y < 0, y > height], [LEFT, RIGHT, ABOVE, BELOW], INSIDE)
    if INSIDE not in sides:
        return [block]
    kept = [sides != INSIDE] if isinstance(block, Line) else [sides == side for side in AROUND]
    return [_with_only(block, own) for own in kept if own.any()]


def _with_only(block: Table | Line, kept: Array) -> Table | Line:
    """Return the part of a block that holds some of its writings."""
    is_kept = iter(kept.tolist())
    cells = [
        replace(cell, writings=tuple(one for one in cell.writings if next(is_kept)))
        for cell in block.cells
    ]
    written = [cell for cell in cells if cell.writings]
    return Line.of(written) if isinstance(block, Line) else Table(_part_round(written, cells))


def _part_round(written: list[Cell], cells: list[Cell]) -> tuple[Cell, ...]:
    """Return the smallest rectangle of cells that holds those `written`, counted from 1 again."""
    top, left = min(cell.row for cell in written), min(cell.column for cell in written)
    bottom = max(cell.row + cell.row_span for cell in written)
    right = max(cell.column + cell.column_span for cell in written)
    part = []
    for cell in cells:
        row, column = max(cell.row, top), max(cell.column, left)
        rows = min(cell.row + cell.row_span, bottom) - row
        columns = min(cell.column + cell.column_span, right) - column
        if rows > 0 and columns > 0:
            place = {"row": row - top + 1, "column": column - left + 1}
            part.append(replace(cell, **place, row_span=rows, column_span=columns))
    return tuple(sorted(part, key=lambda cell: (cell.row, cell.column)))
