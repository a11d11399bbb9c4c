"""Tables whose lines a person has put right."""

from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from numerink.nn import Array
from numerink.page import Cell, Line, Outline, Page, Table
from numerink.reader.cells import recognised
from numerink.reader.meshes import Mesh, Points
from numerink.reader.model import Reader
from numerink.vision.boxes import X, Y, moved
from numerink.vision.detection import Detection
from numerink.vision.layout import Block, FlatPage, Slot
from numerink.vision.layout.cells import slots_of
from numerink.vision.layout.dewarp import Dewarp
from numerink.vision.layout.grids import Grid, bands_of, grid_of
from numerink.vision.layout.ruling import END, LEVEL, START, straight_rules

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
    slots = [
        Slot(np.array([xs[column], ys[row], xs[column + 1], ys[row + 1]]), boxes, row, column)
        for row, column in np.ndindex(len(ys) - 1, len(xs) - 1)
    ]
    if len(boxes):
        places = np.c_[bands_of(boxes, xs, X), bands_of(boxes, ys, Y)]
        walls, floors = (np.c_[a, 0 * a, 0 * a + b[-1]] for a, b in ((xs, ys), (ys, xs)))
        size = detection.size / detection.view.scale
        slots = slots_of(Grid((xs, ys), boxes, places), (walls, floors), size)
        slots = [
            changed(slot, may_be_several=len(slot.boxes) > 1 and slot.may_be_several)
            for slot in slots
        ]
    (table,) = recognised(FlatPage([Block(slots, (xs, ys))], mesh.to_picture), picture, reader)
    return Table(table.cells)


def with_table(page: Page, table: Table, mesh: Mesh) -> Page:
    """Put a table in place of all that was read inside its mesh. Writing outside it stays."""
    blocks: list[Table | Line] = []
    place = None
    for block in page.blocks:
        rest = _outside(block, mesh)
        if place is None and (rest is not block or _starts_below(block, mesh)):
            place = len(blocks) + bool(rest and not _starts_below(rest, mesh))
        blocks += [rest] if rest else []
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


def _starts_below(block: Table | Line, mesh: Mesh) -> bool:
    return bool(mesh.from_picture(np.mean(block.cells[0].outline, axis=0))[Y] > 0)


def _outside(block: Table | Line, mesh: Mesh) -> Table | Line | None:
    """Return what a mesh leaves of a block: of a table, the part round its other writing."""
    centres = [writing.frame[:2] for cell in block.cells for writing in cell.writings]
    taken = mesh.holds(np.reshape(centres, (-1, 2)))
    if len(taken) and not taken.any():
        return block
    is_taken = iter(taken.tolist())
    cells = [
        replace(cell, writings=tuple(one for one in cell.writings if not next(is_taken)))
        for cell in block.cells
    ]
    if not (written := [cell for cell in cells if cell.writings]):
        return None
    if isinstance(block, Line):
        return Line(tuple(replace(cell, column=n) for n, cell in enumerate(written, start=1)))
    return Table(tuple(_part_round(written, cells)))


def _part_round(written: list[Cell], cells: list[Cell]) -> list[Cell]:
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
    return sorted(part, key=lambda cell: (cell.row, cell.column))
