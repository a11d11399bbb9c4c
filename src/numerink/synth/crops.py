"""Crops to train the recogniser on: from made-up pages, written alone, or real and varied."""

import cv2
import numpy as np

from numerink.nn import Array
from numerink.numbers import has_digits
from numerink.synth import strokes
from numerink.synth.clutter import pattern
from numerink.synth.entries import EntryPool, Kind, new_entry
from numerink.synth.legibility import is_roomy, points_in, shows_points
from numerink.synth.materials import Materials
from numerink.synth.pages import SynthPage, synth_page
from numerink.synth.rng import Rng
from numerink.vision.boxes import (
    ANGLE,
    HEIGHT,
    WIDTH,
    axes,
    bounds,
    corners,
    grown,
    overlapping,
    room_around,
)
from numerink.vision.crops import crop, framed
from numerink.vision.ink import Grey, darkness, resized

HEIGHTS = {(10, 16): 1, (16, 36): 7}
CRISP_SHARE = 0.7
WALLS_FOUND = 0.75
PAGE_SIDE = 19  # In heights of the writing.
LONE_KINDS = {
    Kind.NUMBER: 80, Kind.PRINTED_NUMBER: 7, Kind.WORD: 4, Kind.QUANTITY: 2, Kind.PRINTED_WORDS: 1,
    Kind.SPACED_NUMBER: 2, Kind.STRUCK: 1, Kind.GRADE: 1, Kind.DASH: 1, Kind.UNUSED: 1.5,
}  # fmt: skip
LONE_LENGTHS = {1: 9, 2: 19, 3: 19, 4: 19, 5: 16, 6: 11, 7: 4, 8: 2, 11: 1}


def page_crops(pool: EntryPool, rng: Rng) -> list[tuple[Grey, str]]:
    """Make up a page, and cut out its entries."""
    size = rng.scale(*rng.weighted(HEIGHTS))
    page = synth_page(pool, 8 * round(PAGE_SIDE * size / 8), size, rng, 0, rng.happens(CRISP_SHARE))
    return crops_of(page, rng)


def crops_of(page: SynthPage, rng: Rng) -> list[tuple[Grey, str]]:
    """Cut out a page's entries: mostly as reading does, and some loosely or tightly."""
    boxes, count = page.boxes.copy(), len(page.boxes)
    boxes[:, ANGLE] += rng.arrays.normal(0, 0.02, count) * np.minimum(
        1, 3 * boxes[:, 3] / boxes[:, 2]
    )
    found = grown(boxes, rng.arrays.normal(0, [0.09, 0.06, 0.09, 0.06], (count, 4)))
    frames = framed(found, _cells_of(found, page) if rng.happens(WALLS_FOUND) else None)
    most = np.clip(room_around(boxes, 1.5) + np.array([0, 0.2, 0, 0.2]), 0.05, [1.4, 0.9, 1.4, 0.9])
    loose = grown(
        boxes, most * rng.arrays.random((count, 4)) * rng.arrays.choice([0.3, 1], (count, 1))
    )
    tight = grown(boxes, rng.arrays.uniform(0, 0.18, (count, 4)))
    cuts = rng.arrays.choice(3, count, p=[0.72, 0.18, 0.1])
    frames = np.stack([frames, loose, tight])[cuts, np.arange(count)]
    outline = corners(page.boxes)
    is_whole = (outline.min(axis=(1, 2)) > 0) & (outline.max(axis=(1, 2)) < len(page.picture))
    crops = [(crop(page.picture, frame), "") for frame in _bare_frames(page, rng)]
    for place in np.flatnonzero(is_whole & (page.boxes[:, HEIGHT] > 7)):
        box, (text, is_handwritten, is_light, _, points) = page.boxes[place], page.labels[place]
        # A page has room for many more short entries than long ones, which are harder.
        share = min(1, 0.1 + 0.22 * len(text)) * (
            1 if is_handwritten else 0.7 if has_digits(text) else 0.4
        )
        if not (rng.happens(share) and is_roomy(box, text)):
            continue
        if not points or shows_points(page.picture, box, np.array(points), is_light):
            crops.append((crop(page.picture, frames[place], is_light), text))
    return crops


def lone_crop(materials: Materials, rng: Rng) -> tuple[Grey, str]:
    """Write one entry with nothing round it, and cut it close, as people cut out a number.

    Pages alone would teach that any stroke from the top of a crop to its foot is a ruling line.
    """
    kind, length = rng.weighted(LONE_KINDS), rng.weighted(LONE_LENGTHS)
    entry = new_entry(kind, length, materials, rng).trimmed()
    _, top, _, bottom = entry.body
    margins = rng.arrays.uniform(0.03, [[0.2], [0.45]], (2, 2)) * (bottom - top)
    margins[0] += max(0, bottom - top - len(entry.ink)) / 2
    grey = resized(255 - np.pad(entry.ink, margins.round().astype(int)), 1.35)
    return on_other_paper(grey, rng), entry.text


def _crossings(boxes: Array, page: SynthPage) -> Array:
    """Return how far along each box's line each segment of a ruling line crosses it, or NaN."""
    segments = np.vstack([np.empty((0, 4)), *(np.c_[rule[:-1], rule[1:]] for rule in page.rules)])
    ends = segments.reshape(-1, 2, 2) - boxes[:, None, None, :2]
    x, y = (np.einsum("bsed,bd->bse", ends, axis) for axis in axes(boxes))
    crosses = (y.prod(axis=2) < 0) & (np.ptp(y, axis=2) > np.ptp(x, axis=2))
    return np.where(crosses, x.mean(axis=2), np.nan)


def _cells_of(boxes: Array, page: SynthPage) -> Array:
    """Widen each box's bounds to its walls. Reading stops short of those, so seldom shows one."""
    crossings, half = _crossings(boxes, page), boxes[:, WIDTH, None] / 2
    cells = bounds(boxes)
    for side, sign in (0, -1), (2, 1):
        gaps = sign * crossings - half
        is_wall = gaps > -0.15 * boxes[:, HEIGHT, None]
        cells[:, side] += sign * gaps.min(axis=1, where=is_wall, initial=len(page.picture))
    return cells


def _bare_frames(page: SynthPage, rng: Rng) -> Array:
    """Draw a frame with no writing in it, such as the detector gives for specks and watermarks."""
    height = len(page.picture) / PAGE_SIDE * rng.uniform(1, 1.8)
    centre = rng.arrays.uniform(2 * height, len(page.picture) - 2 * height, 2)
    frame = np.array([[*centre, height * rng.scale(0.9, 2.5), height, 0]])
    own, _ = overlapping(bounds(np.vstack([frame, grown(page.boxes, np.full(4, 0.3))])))
    # It seldom takes a wall for writing, and a bare 1 looks the same.
    is_walled = (np.abs(_crossings(frame, page)) < frame[0, WIDTH] / 4).any()
    return frame[: int(0 not in own and (not is_walled or rng.happens(0.2)))]


def rewritten(grey: Grey, rng: Rng) -> Grey:
    """Make a real crop look written again by the same hand."""
    height, width = grey.shape
    scale = min(48 / height, 1.5)
    rows, columns = 5, max(3, round(4 * width / height))
    x = ((np.arange(columns) + 0.5)[None] / columns - 0.5) * width
    y = ((np.arange(rows) + 0.5)[:, None] / rows - 0.5) * height
    slant, tilt = rng.gauss(0, 0.13), rng.gauss(0, 0.06 * height / width)
    origins = np.dstack([x + slant * y + (width - 1) / 2, y + tilt * x + (height - 1) / 2])
    origins += rng.arrays.normal(0, height * rng.uniform(0.002, 0.028), origins.shape)
    size = max(4, round(width * scale * rng.around_one(0.1))), round(height * scale)
    fine = cv2.resize(origins.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    warped = cv2.remap(
        grey, fine[..., 0], fine[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    if rng.happens(0.3):
        warped = rng.choice([cv2.erode, cv2.dilate])(warped, np.ones((2, 2), np.uint8))
    return np.asarray(warped)


def on_other_paper(grey: Grey, rng: Rng) -> Grey:
    """Blur or sharpen a crop, and perhaps give it margins, a pattern, lines and grain."""
    if rng.happens(0.35):
        soft = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.6, 1.2))
        grey = np.asarray(soft if rng.happens(0.5) else cv2.addWeighted(grey, 2.5, soft, -1.5, 0))
    if rng.happens(0.3):
        return grey

    ink: Array = darkness(grey, len(grey) // 2)
    ink = np.maximum(ink - np.median(ink[::3, ::3]), 0)
    contrast = max(0.05, float(ink.max()))
    if rng.happens(0.3):
        ink *= 1 - 0.5 * rng.clouds(ink.shape, 8)
    # A margin round a wall would make it look like a 1.
    has_walls = ink[[0, -1]].max(axis=1).min() > 0.4 * contrast
    if not has_walls and rng.happens(0.25):
        ink = _in_a_cell(ink, contrast, rng)
    elif not has_walls and rng.happens(0.3):
        ink = np.pad(ink, (rng.arrays.uniform(0, [[0.2], [0.5]], (2, 2)) * len(ink)).astype(int))
    points = points_in(ink > 0.3 * contrast, 0.7 * len(grey))
    if rng.happens(0.15):
        ink += contrast * rng.scale(0.08, 0.35) * pattern(ink.shape, len(ink) / 2, rng)
    for _ in range(rng.choice([0, 0, 1, 2])):
        level = rng.choice([rng.uniform(0, 0.15), rng.uniform(0.68, 0.97)])
        # People put a point where the line does not hide it.
        if not (np.abs(points[:, 1] / len(ink) - level) < 0.06).any():
            line = _line_across(ink.shape, level, rng)
            ink = np.maximum(ink, contrast * rng.scale(0.2, 1.2) * line)
    ink += rng.arrays.standard_normal(ink.shape, np.float32) * contrast * rng.scale(0.003, 0.06)
    if rng.happens(0.17):  # Black and white, with ragged edges.
        least = rng.uniform(0.14, 0.3) + 0.15 * rng.clouds(ink.shape, 2)
        ink = np.float32(0.9) * (ink > contrast * least)
    return np.asarray(cv2.convertScaleAbs(np.clip(1 - ink, 0, 1.1), alpha=225))


def _in_a_cell(ink: Array, contrast: float, rng: Rng) -> Array:
    """Give writing a wall or two, and perhaps a diagonal or the tips of the row below."""
    height = len(ink)
    margins = (rng.arrays.uniform(0.07, [[0.25], [0.45]], (2, 2)) * height).astype(int) + 1
    cell = np.pad(ink, margins)
    (_, below), (left, right) = margins
    if rng.happens(0.3):
        first = int(np.argmax(ink.max(axis=1) > contrast / 2))
        tips = ink[first : first + rng.randint(1, below), ::-1]
        cell[-len(tips) :, left:-right] = tips
    walls = np.zeros(cell.shape, np.uint8)
    lean = rng.gauss(0, 0.025 * height)
    sides = rng.uniform(0, left), len(cell.T) - rng.uniform(0, right)
    paths = [np.array([(x - lean, 0), (x + lean, len(cell))]) for x in sides]
    paths = rng.sample(paths, rng.randint(1, 2))
    if rng.happens(0.12):
        paths.append(_diagonal(cell > contrast / 2, rng))
    strokes.draw(walls, paths, height * rng.scale(0.02, 0.08))
    return np.asarray(np.maximum(cell, walls * np.float32(contrast * rng.scale(0.3, 1.2) / 255)))


def _diagonal(is_inked: Array, rng: Rng) -> Array:
    """Return the line that halves a cell, as it passes just before or just after the writing."""
    rows, columns = np.nonzero(is_inked)
    height, run = len(is_inked), rng.uniform(0.8, 1.6)
    reach, room = columns + run * rows, height * rng.uniform(-0.08, 0.2)
    top = rng.choice([reach.min(initial=len(is_inked.T)) - room, reach.max(initial=0) + room])
    return np.array([(top, 0), (top - run * height, height)])


def _line_across(shape: tuple[int, ...], level: float, rng: Rng) -> Array:
    """Draw a solid or a dotted ruling line, `level` of the way down a crop."""
    height, width = shape
    line = np.zeros(shape, np.uint8)
    ends = np.c_[(0, width), level * height + rng.arrays.normal(0, 0.7, 2)]
    pen, paths = height * rng.scale(0.02, 0.06), [ends]
    if rng.happens(0.4):
        pitch = max(3.5, pen * rng.uniform(1.8, 4))
        dots = np.linspace(ends[0], ends[1], max(2, round(width / pitch)))
        paths = [dot + np.eye(2) / 4 for dot in dots]
        pen += 0.6
    strokes.draw(line, paths, pen)
    return np.asarray(line * np.float32(1 / 255))
