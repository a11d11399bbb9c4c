"""A made-up photo of part of a page, with the truth about it. Both networks learn from these."""

from dataclasses import dataclass
from itertools import compress

import cv2
import numpy as np

from numerink.nn import Array
from numerink.synth import blocks, clutter, tables
from numerink.synth.camera import View, exposed
from numerink.synth.entries import EntryPool
from numerink.synth.rng import Rng
from numerink.synth.sheet import Area, Label, Pen, Sheet
from numerink.vision.boxes import corners, from_corners
from numerink.vision.ink import resized

BLOCKS = {tables.table: 50, blocks.form_lines: 18, blocks.notes: 25, blocks.prose: 12}


@dataclass(frozen=True)
class SynthPage:
    picture: Array
    """Red, green and blue bytes."""
    boxes: Array
    labels: list[Label]
    rules: list[Array]
    """The points of each ruling line."""

    def part(
        self, left: int, top: int, side: int, new_side: int, at: tuple[int, int] = (0, 0)
    ) -> "SynthPage":
        """Cut out a square and resize it. Its boxes and rules are moved to start `at` a point."""
        scale = new_side / side
        picture = resized(self.picture[top : top + side, left : left + side], scale)
        boxes = np.c_[
            (self.boxes[:, :2] - (left, top)) * scale + at, self.boxes[:, 2:] * (scale, scale, 1)
        ]
        rules = [(rule - (left, top)) * scale for rule in self.rules]
        if scale > 1:
            return SynthPage(picture, boxes, self.labels, rules)
        # What lay beyond the edge would now lie over another picture.
        is_inside = np.abs(self.boxes[:, :2] - side / 2).max(axis=1) < side / 2
        rules = [
            rule.clip(0, new_side) + at
            for rule in rules
            if 0 < rule.mean(axis=0).min() < rule.mean(axis=0).max() < new_side
        ]
        return SynthPage(picture, boxes[is_inside], list(compress(self.labels, is_inside)), rules)

    def turned(self, quarters: int) -> "SynthPage":
        """Turn the page anticlockwise."""
        if not quarters:
            return self
        width = self.picture.shape[1]

        def moved(points: Array) -> Array:
            return np.column_stack([points[:, 1], width - points[:, 0]])

        boxes = np.c_[moved(self.boxes), self.boxes[:, 2:] - [0, 0, np.pi / 2]]
        picture = cv2.rotate(self.picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
        return SynthPage(picture, boxes, self.labels, list(map(moved, self.rules))).turned(
            quarters - 1
        )


def synth_page(
    pool: EntryPool, side: int, size: float, rng: Rng, desks: float = 0.25, is_crisp: bool = False
) -> SynthPage:
    """Make a square picture with handwriting `size` high. A share show the `desks` round the paper.

    A crisp one has a good pen and a good camera, so that even its points can be seen.
    """
    view = View.any(side, rng)
    height, width = shape = view.sheet_shape
    beyond = [rng.uniform(2, 14) * size for _ in range(4)]
    paper = Area(-beyond[0], -beyond[1], width + beyond[2], height + beyond[3])
    picture = np.zeros((*shape, 3), np.uint8)
    if rng.happens(desks):
        picture, paper = clutter.desk(shape, pool.materials, rng), _on_a_desk(paper, shape, rng)
    sheet = Sheet(picture, size, pool, rng)
    if is_crisp:
        sheet.pressure **= 0.5
        sheet.pen = sheet.pen._replace(opacity=max(0.75, sheet.pen.opacity))
    sheet.fill(paper, Pen(sheet.varied(rng.weighted(clutter.PAPERS))))
    if paper.meets(sheet.extent):
        clutter.mark_paper(sheet, paper)
        clutter.add_objects(sheet)
        if rng.happens(0.96):
            _lay_out(sheet, paper)
        clutter.wear(sheet)
    boxes = from_corners(view.to_picture(corners(np.reshape(sheet.boxes, (-1, 5)))))
    points = view.to_picture(np.vstack([np.empty((0, 2)), *sheet.rules]))
    rules = np.split(points, np.cumsum([len(rule) for rule in sheet.rules], dtype=int))[:-1]
    return SynthPage(
        exposed(view.of(picture, rng), size, sheet.pen.opacity, is_crisp, rng),
        boxes,
        sheet.labels,
        rules,
    )


def _on_a_desk(paper: Area, shape: tuple[int, int], rng: Rng) -> Area:
    """Bring an edge or two of the paper into view, or take it out of view altogether."""
    if rng.happens(0.2):
        return Area(-2, -2, -1, -1)
    edges = list(paper)
    for edge in rng.sample(range(4), rng.choice([1, 1, 2, 2, 4])):
        inset = rng.uniform(0.02, 0.4)
        edges[edge] = shape[1 - edge % 2] * (inset if edge < 2 else 1 - inset)
    return Area(*edges)


def _lay_out(sheet: Sheet, paper: Area) -> None:
    """Fill the paper with blocks, from the top down."""
    rng = sheet.rng
    top, bottom = paper.top + rng.uniform(0.3, 2) * sheet.size, paper.bottom - 0.3 * sheet.size
    while top < min(bottom, sheet.extent.bottom):
        left, right = (
            paper.left + sheet.size * rng.scale(0.3, 3),
            paper.right - sheet.size * rng.scale(0.3, 3),
        )
        if rng.happens(0.3):
            left = max(left, rng.uniform(0, 0.4) * sheet.extent.right)
        if right - left > 2 * sheet.size:
            top = rng.weighted(BLOCKS)(sheet, Area(left, top, right, bottom))
        top += sheet.size * rng.scale(0.4, 5)
